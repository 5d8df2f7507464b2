// Shows an item that is not a question: a thought, an agent or a plugin's record.
import type { VNode } from "preact";
import type { ItemDetail, Reference } from "../../../lib/server/protocol.ts";
import { Markdown } from "../../markdown.tsx";
import { InlineText, PlainText } from "../../text.tsx";
import { authorName } from "../author_name.ts";
import { linkTo } from "../client/route.ts";
import { RecordPane } from "../decisions/lazy.tsx";
import { StandingNoteActions } from "../decisions/standing_note.tsx";

function References(
  { heading, references = [] }: { heading: string; references?: Reference[] },
): VNode | null {
  return references.length === 0 ? null : (
    <section class="references">
      <h3>{heading}</h3>
      <ul>
        {references.map(({ id, title }) => (
          <li key={id}>
            <a {...linkTo({ id })} dir="auto">
              <InlineText text={title} />
            </a>
          </li>
        ))}
      </ul>
    </section>
  );
}

export function ItemPane({ item }: { item: ItemDetail }): VNode {
  const { kind, title, text, askedBy, awaits, claims, page } = item;
  if (page !== undefined) return <RecordPane item={item} page={page} />;
  return (
    <article>
      <h2 class="title" dir="auto">{kind === "thought" ? "A thought" : <InlineText text={title} />}</h2>
      {authorName(askedBy) && (
        <p class="byline">
          {kind === "agent" ? "Works for" : "From"} <b>{authorName(askedBy)}</b>
        </p>
      )}
      {text && (kind === "thought" ? <PlainText text={text} /> : <Markdown text={text} />)}
      <StandingNoteActions item={item} />
      <References heading="Waits for an answer to" references={awaits} />
      <References heading="Has claimed" references={claims} />
      {awaits?.length === 0 && claims?.length === 0 && (
        <p class="history">It waits for no question, and holds no claim.</p>
      )}
    </article>
  );
}
