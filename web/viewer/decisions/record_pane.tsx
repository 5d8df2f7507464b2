// A plugin's record with its own sections and links, and a standing note.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ItemDetail, RecordPage } from "../../../lib/server/protocol.ts";
import { Markdown } from "../../markdown.tsx";
import { useDraft } from "../../storage.ts";
import { Line } from "../../text.tsx";
import { personalKey } from "../question/drafts.ts";
import { Button, Problem } from "../parts.tsx";
import { linkTo } from "../client/route.ts";
import { act, type Trouble } from "../client/server.ts";
import { confirmDone, say } from "../toast.tsx";

/** Runs one action at a time, and keeps why it failed. */
function useAction(): {
  isSaving: boolean;
  problem?: Trouble;
  run(action: () => Promise<void>): Promise<void>;
} {
  const [state, setState] = useState<{ isSaving: boolean; problem?: Trouble }>({ isSaving: false });
  async function run(action: () => Promise<void>) {
    setState({ isSaving: true });
    setState({ isSaving: false, problem: await action().then(() => undefined, (trouble) => trouble) });
  }
  return { ...state, run };
}

function Ruling({ id, choices }: { id: string; choices: RecordPage["choices"] }): VNode | null {
  const [note = "", setNote] = useDraft<string>(personalKey(`ruling ${id}`));
  const { isSaving, problem, run } = useAction();
  const rule = (choice: string) =>
    run(async () => {
      const done = await act("rule", { id, choice, note });
      setNote(undefined);
      done.accepted ? confirmDone("Recorded", done) : say("Somebody else ruled first. See Conflicts.");
    });
  // If someone else rules first, a note that is being written stays until its author discards it.
  if (choices === undefined && note === "") return null;
  return (
    <fieldset class="ruling" disabled={isSaving}>
      <textarea
        dir="auto"
        aria-label="Note"
        placeholder="A note for the agents, if you like"
        value={note}
        onInput={(event) => setNote(event.currentTarget.value || undefined)}
      />
      {!choices && !isSaving && <p class="callout">This has been ruled on. Your note has not been sent.</p>}
      <div class="actions">
        {!choices && <Button onClick={() => setNote(undefined)}>Discard mine</Button>}
        {Object.entries(choices ?? {}).map(([key, label], at) => (
          <button
            key={key}
            type="button"
            class={at === 0 ? "button primary" : "button"}
            onClick={() => rule(key)}
          >
            {label}
          </button>
        ))}
      </div>
      <Problem problem={problem} />
    </fieldset>
  );
}

export function RecordPane({ item, page }: { item: ItemDetail; page: RecordPage }): VNode {
  const { facts, sections, links, choices } = page;
  return (
    <article class="record">
      <h2 class="title" dir="auto">
        <Line text={item.title} />
      </h2>
      <p class="byline">{item.recordId}</p>
      <dl class="facts">
        {facts.map(([label, text]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd dir="auto">
              <Line text={text} />
            </dd>
          </div>
        ))}
        {links.map(({ label, id, name, title = "" }) => (
          <div key={`${label} ${id ?? name}`}>
            <dt>{label}</dt>
            <dd dir="auto">
              {id === undefined ? name : (
                <a {...linkTo({ id })}>
                  <Line text={name ? `${name}: ${title}` : title} />
                </a>
              )}
            </dd>
          </div>
        ))}
      </dl>
      {sections.map(({ heading, text }, at) => (
        <section key={at}>
          {heading && <h3>{heading}</h3>}
          <Markdown text={text} />
        </section>
      ))}
      {!item.isReadOnly && <Ruling id={item.id} choices={choices} />}
    </article>
  );
}

export function NoteEnding({ item: { id, standing, isReadOnly } }: { item: ItemDetail }): VNode | null {
  const { isSaving, problem, run } = useAction();
  if (!standing) return null;
  const withdraw = () => run(async () => confirmDone("Note withdrawn", await act("withdraw", { id })));
  return (
    <fieldset disabled={isSaving}>
      <p class="history">Every agent is told this once, until it is withdrawn.</p>
      {!isReadOnly && (
        <div class="actions">
          <button type="button" class="button" onClick={withdraw}>Withdraw</button>
        </div>
      )}
      <Problem problem={problem} />
    </fieldset>
  );
}
