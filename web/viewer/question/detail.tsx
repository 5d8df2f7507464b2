// The reading pane: a question, a thought, an agent or a plugin's record.
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Markdown } from "../../markdown.tsx";
import { Line, Prose, When } from "../../text.tsx";
import { flushTypedAhead, KEYS } from "../keys.ts";
import { Badges, Details, Empty, Icon, Keys, nameOf } from "../parts.tsx";
import type { ItemDetail, Reference } from "../../../lib/server/protocol.ts";
import { QuestionGroup } from "./question_group.tsx";
import { NoteEnding, RecordPane } from "../decisions/record_pane.tsx";
import { currentRoute, linkTo } from "../client/route.ts";
import type { Sheet } from "./sheet.ts";

interface DetailProps {
  sheet: Sheet;
  now: number;
  onDone(resultId: string): void;
}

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
              <Line text={title} />
            </a>
          </li>
        ))}
      </ul>
    </section>
  );
}

function OtherPane({ item }: { item: ItemDetail }): VNode {
  const { kind, title, text, askedBy, awaits, claims, page } = item;
  if (page !== undefined) return <RecordPane item={item} page={page} />;
  return (
    <article>
      <h2 class="title" dir="auto">{kind === "thought" ? "A thought" : <Line text={title} />}</h2>
      {nameOf(askedBy) && (
        <p class="byline">
          {kind === "agent" ? "Works for" : "From"} <b>{nameOf(askedBy)}</b>
        </p>
      )}
      {text && (kind === "thought" ? <Prose text={text} /> : <Markdown text={text} />)}
      <NoteEnding item={item} />
      <References heading="Waits for an answer to" references={awaits} />
      <References heading="Has claimed" references={claims} />
      {awaits?.length === 0 && claims?.length === 0 && (
        <p class="history">It waits for no question, and holds no claim.</p>
      )}
    </article>
  );
}

interface Hint {
  keys: string[];
  action: string;
}

function hintsFor(item: ItemDetail | undefined): Hint[] {
  const hints = [{ keys: [KEYS.nextItem, KEYS.previousItem], action: "move" }];
  const question = item?.isReadOnly ? undefined : item?.question;
  if (question?.state === "open") {
    if (question.kind === "one") hints.push({ keys: [KEYS.down, KEYS.up], action: "choose" });
    if (question.kind === "many") hints.push({ keys: [KEYS.down, KEYS.up, "Space"], action: "choose" });
    hints.push({ keys: [], action: question.kind === "text" ? "type to answer" : "type to add a note" });
  }
  return [...hints, { keys: [KEYS.help], action: "all keys" }];
}

/** Gives the selected item the focus, so that the keys scroll it and Tab reaches its controls. */
function focusSelected(reading: HTMLElement): void {
  const article = reading.querySelector<HTMLElement>(".current") ?? reading.querySelector("article");
  const focused = document.activeElement!;
  if (article === null || article.contains(focused)) return;
  if (article.previousElementSibling?.matches("article")) article.scrollIntoView();
  else reading.scrollTop = 0;
  // A person who is in the search field or a menu stays there.
  if (!focused.matches("body, a, .reading, .reading *")) return;
  article.tabIndex = -1;
  article.focus({ preventScroll: true });
}

export function Detail({ sheet, now, onDone }: DetailProps): VNode {
  const { item, isLeaving, trouble } = sheet;
  const time = item?.question?.createdAt ?? item?.time;
  const reading = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (isLeaving) return;
    focusSelected(reading.current!);
    flushTypedAhead();
  }, [sheet.key, currentRoute().id, isLeaving]);
  return (
    <main class="detail">
      {/* Whatever changes by itself is in this one line, so that the options below never move. */}
      <header class="bar">
        <a class="back" aria-label="Back to the list" {...linkTo({ id: undefined })}>
          <Icon name="back" />
        </a>
        {item && <Badges row={item} withState />}
        <span class="waiters">{item?.waiting?.join(", ")}</span>
        {time && (
          <span class="age">
            {item?.question && "Asked "}
            <When time={time} now={now} />
          </span>
        )}
        {item?.question && <code title={item.id}>{item.id.slice(0, 8)}</code>}
      </header>
      <div
        class={item?.isReadOnly ? "reading read-only" : "reading"}
        ref={reading}
        key={sheet.key}
        inert={isLeaving}
        tabIndex={item && 0}
      >
        {item?.repo && (
          <p class="place">
            {item.repo} {item.isReadOnly && <span class="badge">Read-only</span>}
          </p>
        )}
        {item?.question
          ? <QuestionGroup sheet={sheet} item={item} now={now} onDone={onDone} />
          : item && <OtherPane item={item} />}
        {!item && trouble && (
          <Empty icon="search" heading={trouble.message} text={trouble.hint}>
            <Details text={trouble.details} />
          </Empty>
        )}
      </div>
      <p class="hints" aria-hidden="true">
        {hintsFor(item).map(({ keys, action }) => (
          <span key={action}>{keys.map((key) => <Keys key={key}>{key}</Keys>)} {action}</span>
        ))}
      </p>
    </main>
  );
}
