// A question's comments, and the two ways in which a person adds one.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { agentName } from "../../lib/model/offers.ts";
import type { QuestionReport } from "../../lib/model/report.ts";
import { Markdown } from "../markdown.tsx";
import { useDraft } from "../storage.ts";
import { When } from "../text.tsx";
import { SUBMIT_KEYS } from "./keys.ts";
import { closeDialog, Dialog, Keys, Problem } from "./parts.tsx";
import { act, own, type Trouble } from "./server.ts";
import { confirmDone } from "./toast.tsx";

export function Thread({ question, now }: { question: QuestionReport; now: number }): VNode | null {
  return question.comments === undefined ? null : (
    <section class="thread" aria-label="Comments">
      {question.comments.map(({ id, from, by, to, text, time }) => (
        <div key={id} class={`comment from-${from}`}>
          <p class="byline">
            <b>{from === "agent" ? agentName(by) : by.user ?? "Someone"}</b>
            {to !== undefined && (
              <>
                {" handed this to "}
                <b>{to}</b>
              </>
            )} · <When time={time} now={now} />
          </p>
          {text !== "" && <Markdown text={text} />}
        </div>
      ))}
      {question.askedBack && <p class="history">The agent has not replied yet. You can still answer.</p>}
    </section>
  );
}

interface Written {
  text: string;
  to: string;
  /** When it was first sent. The same words with the same time are one comment, so a second try adds none. */
  at?: string;
}

interface CommentProps {
  id: string;
  handsOver: boolean;
  /** What the person has written as a note, which may have been meant as this comment. */
  note: string;
  /** Names to suggest. */
  people: readonly string[];
  onSent(text: string): void;
  onClose(): void;
}

export function CommentDialog({ id, handsOver, note, people, onSent, onClose }: CommentProps): VNode {
  const [written = { text: note, to: "" }, setWritten] = useDraft<Written>(own(`comment ${id}`));
  const [isSaving, setSaving] = useState(false);
  const [problem, setProblem] = useState<string | Trouble>();
  const { text, to } = written;
  const edit = (change: Partial<Written>) => (setWritten({ text, to, ...change }), setProblem(undefined));
  const send = async () => {
    if (isSaving) return;
    if ((handsOver ? to : text).trim() === "") {
      return setProblem(handsOver ? "Say to whom." : "Write your question first.");
    }
    const { at = new Date().toISOString() } = written;
    edit({ at });
    setSaving(true);
    try {
      const done = await act("comment", { id, text, at, to: handsOver ? to : undefined });
      confirmDone(handsOver ? `Handed over to ${to.trim()}` : "Asked back", done);
      setWritten(undefined);
      closeDialog();
      onSent(text);
    } catch (trouble) {
      setProblem(trouble as Trouble);
    }
    setSaving(false);
  };
  const sendOnKeys = ({ key, ctrlKey, metaKey, isComposing }: KeyboardEvent) =>
    key === "Enter" && (ctrlKey || metaKey) && !isComposing && send();
  return (
    <Dialog title={handsOver ? "Hand over" : "Ask back"} onClose={onClose}>
      <div onKeyDown={sendOnKeys}>
        <p>
          The question stays open, and {handsOver ? "anyone can still answer it" : "the agent replies here"}.
        </p>
        {handsOver && (
          <>
            <label class="field-label" for="comment-to">To</label>
            <input
              id="comment-to"
              class="field"
              list="people"
              maxLength={100}
              readOnly={isSaving}
              value={to}
              onInput={(event) => edit({ to: event.currentTarget.value })}
            />
            <datalist id="people">{people.map((name) => <option key={name} value={name} />)}</datalist>
          </>
        )}
        <label class="field-label" for="comment-text">
          {handsOver
            ? (
              <>
                Comment <span class="quiet">optional</span>
              </>
            )
            : "Your question"}
        </label>
        <textarea
          id="comment-text"
          dir="auto"
          rows={3}
          readOnly={isSaving}
          value={text}
          onInput={(event) => edit({ text: event.currentTarget.value })}
        />
        <Problem problem={problem} />
        <div class="actions">
          <button type="button" class="button apart" onClick={closeDialog}>Cancel</button>
          <button type="button" class="button primary" onClick={send}>
            {isSaving ? "Sending…" : "Send"} <Keys>{SUBMIT_KEYS}</Keys>
          </button>
        </div>
      </div>
    </Dialog>
  );
}
