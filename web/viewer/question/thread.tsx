// Shows a question's comments, and the dialog in which a person adds one: to ask the agent something back, or to hand
// the question over to somebody else.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { agentName } from "../../../lib/model/operations/offers.ts";
import type { QuestionReport } from "../../../lib/model/records/report.ts";
import { Markdown } from "../../markdown.tsx";
import { Timestamp } from "../../text.tsx";
import { postAction, type RequestError } from "../client/requests.ts";
import { Button, KeyHint } from "../components/button.tsx";
import { closeDialog, Dialog } from "../components/dialog.tsx";
import { Problem } from "../components/problem.tsx";
import { showSavedToast } from "../components/toast.tsx";
import { KEYS } from "../keys.ts";
import type { CommentDraft, CommentKind, Draft } from "./drafts.ts";

interface ThreadProps {
  question: QuestionReport;
  now: number;
  /** Puts a person's comment into the answer form. It is absent where there is no form to fill in. */
  onUse?(text: string): void;
}

export function Thread({ question, now, onUse }: ThreadProps): VNode | null {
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
            )} · <Timestamp time={time} now={now} />
          </p>
          {text !== "" && <Markdown text={text} />}
          {onUse && from === "person" && text !== "" && (
            <Button onClick={() => onUse(text)}>Use as answer</Button>
          )}
        </div>
      ))}
      {question.askedBack && <p class="history">The agent has not replied yet. You can still answer.</p>}
    </section>
  );
}

interface CommentProps {
  id: string;
  kind: CommentKind;
  /** The question's draft, which keeps each kind of comment apart. */
  draft: Draft;
  /** Names to suggest. */
  people: readonly string[];
  onEdit(changes: Partial<Draft>): void;
}

export function CommentDialog({ id, kind, draft, people, onEdit }: CommentProps): VNode {
  const handsOver = kind === "handOver";
  // A note that goes with no choice may have been meant as a question to the agent.
  const suggestion = !handsOver && draft.choice === "" ? draft.note : "";
  const written = draft[kind] ?? { text: suggestion, to: "" };
  const [isSaving, setSaving] = useState(false);
  const [problem, setProblem] = useState<string | RequestError>();
  const { text, to } = written;
  const edit = (changes: Partial<CommentDraft>) => {
    onEdit({ [kind]: { text, to, ...changes } });
    setProblem(undefined);
  };
  const send = async () => {
    if (isSaving) return;
    if ((handsOver ? to : text).trim() === "") {
      return setProblem(handsOver ? "Say to whom." : "Write your question first.");
    }
    const { at = new Date().toISOString() } = written;
    edit({ at });
    setSaving(true);
    try {
      const done = await postAction("comment", { id, text, at, to: handsOver ? to : undefined });
      showSavedToast(handsOver ? `Handed over to ${to.trim()}` : "Asked back", done);
      closeDialog();
      onEdit({ [kind]: undefined, dialog: undefined, ...text === draft.note && { note: "" } });
    } catch (error) {
      setProblem(error as RequestError);
    }
    setSaving(false);
  };
  return (
    <Dialog title={handsOver ? "Hand over" : "Ask back"} onClose={() => onEdit({ dialog: undefined })}>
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
          {isSaving ? "Sending…" : "Send"} <KeyHint>{KEYS.submit}</KeyHint>
        </button>
      </div>
    </Dialog>
  );
}
