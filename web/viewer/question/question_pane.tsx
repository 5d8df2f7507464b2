// Shows one question: its text and comments, and either its answer form or what became of it.
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { QuestionReport } from "../../../lib/model/records/report.ts";
import type { Verdict } from "../../../lib/model/records/types.ts";
import type { ItemDetail } from "../../../lib/server/protocol.ts";
import { AnswerFields } from "../../answer_fields.tsx";
import { joinTexts, NO_VERDICT, withChoice, withValue } from "../../answer_form.ts";
import { Images } from "../../images.tsx";
import { Body, StateBadge } from "../../question_text.tsx";
import { Note } from "../../recorded_answer.tsx";
import { InlineText } from "../../text.tsx";
import { authorName } from "../author_name.ts";
import { loadImage } from "../client/requests.ts";
import { navigate } from "../client/route.ts";
import { Button, KeyHint } from "../components/button.tsx";
import { closeDialog, Dialog } from "../components/dialog.tsx";
import { DecisionActions } from "../decisions/lazy.tsx";
import { KEYS, useKeys } from "../keys.ts";
import type { Answering, Form } from "./answering.ts";
import { type Draft, recordedAnswers } from "./drafts.ts";
import { Answers, Outcome } from "./outcome.tsx";
import { EarlierDraft, OvertakenCallout } from "./overtaken.tsx";
import { CommentDialog, Thread } from "./thread.tsx";

interface PaneProps {
  item: ItemDetail;
  form: Form;
  answering: Answering;
  /** Whether the address names this question. The keyboard works on that one. */
  isCurrent: boolean;
  /** Such as "2 of 3", where the sheet has several questions. */
  position: string | undefined;
  now: number;
}

const CHANGE_LABELS = {
  answered: "Change",
  conflict: "Settle with another answer",
  withdrawn: "Answer anyway",
};

function WithdrawDialog(
  { note, onWithdraw, onClose }: { note: string; onWithdraw(): void; onClose(): void },
): VNode {
  const withdraw = () => {
    closeDialog();
    onWithdraw();
  };
  return (
    <Dialog title="Withdraw this question?" onClose={onClose}>
      <p>
        It stays on record, unanswered. An agent that waits for it wakes, and learns that no answer is coming.
        {" "}
        {note.trim() === ""
          ? "To say why, write a note first."
          : "Your note goes to the agent as the reason:"}
      </p>
      <Note text={note.trim()} />
      <div class="actions">
        <button type="button" class="button apart" onClick={closeDialog}>Keep it</button>
        <button type="button" class="button primary" onClick={withdraw}>
          Withdraw question <KeyHint>{KEYS.submit}</KeyHint>
        </button>
      </div>
    </Dialog>
  );
}

function Byline({ question: { askedBy, to } }: { question: QuestionReport }): VNode | null {
  const asker = authorName(askedBy);
  const branch = askedBy?.branch;
  if (!asker && !branch && !to) return null;
  const clause = (lead: string, name: string | undefined) =>
    name && (
      <>
        {lead}
        <b>{name}</b>
      </>
    );
  return <p class="byline">Asked{clause(" by ", asker)}{clause(" on ", branch)}{clause(", for ", to)}</p>;
}

export function QuestionPane({ item, form, answering, isCurrent, position, now }: PaneProps): VNode {
  const { question, draft, isShown, isOvertaken } = form;
  const { id, state } = question;
  const paths = item.id === id && item.decision ? item.decision.paths : question.paths;
  const article = useRef<HTMLElement>(null);
  const [isWithdrawing, setWithdrawing] = useState(false);
  const [changesBegun, setChangesBegun] = useState(0);
  const edit = (changes: Partial<Draft>) => answering.edit(form, changes);

  /** Opens the form of a question that is no longer open, filled with this verdict. */
  const beginChange = ({ choice, note, value }: Verdict) => {
    edit({
      choice,
      note,
      value,
      copiedNote: note,
      change: true,
      saw: recordedAnswers(question),
      sent: undefined,
    });
    setChangesBegun(changesBegun + 1);
  };
  useLayoutEffect(() => {
    if (changesBegun === 0) return;
    const fields = article.current!.querySelector("fieldset")!;
    const chosenOption = fields.querySelector<HTMLElement>(":checked");
    const firstField = fields.querySelector<HTMLElement>("input, textarea")!;
    (chosenOption ?? firstField).focus();
  }, [changesBegun]);
  const canChange = !isShown && !item.isReadOnly && state !== "superseded" && state !== "open";
  const change = () => beginChange(state === "answered" ? question.answer! : NO_VERDICT);
  useKeys((shortcut) => shortcut === "change" && isCurrent && canChange && change);

  /** Adds a comment's words to what the person has written. It chooses no option, and sends nothing. */
  const answerWith = (comment: string) => {
    const added = (text = "") => text.includes(comment) ? text : joinTexts(text, comment);
    const isText = question.kind === "text";
    edit(isText ? withValue(draft, added(draft.value)) : { note: added(draft.note) });
    document.getElementById(`${isText ? "value" : "note"}-${id}`)!.focus();
  };

  // These stay when an event overtakes the form, because one of them may have the focus.
  const openActions = (
    <div class="actions asides">
      <Button isPlain onClick={() => edit({ dialog: "askBack" })}>Ask back</Button>
      <Button isPlain onClick={() => edit({ dialog: "handOver" })}>Hand over</Button>
      <Button isPlain onClick={() => setWithdrawing(true)}>Withdraw</Button>
      {draft.choice !== "" && (
        <Button isPlain onClick={() => edit(withChoice(question, draft, ""))}>Clear choice</Button>
      )}
    </div>
  );
  const wasOpen = useRef(false);
  wasOpen.current ||= state === "open";
  const wasDecision = useRef(false);
  wasDecision.current = item.id === id && (wasDecision.current || item.decision !== undefined);
  const isChanging = isShown && !isOvertaken && state !== "open";
  const isSettling = state === "conflict" && (!isShown || isChanging);

  return (
    <article
      ref={article}
      aria-labelledby={`title-${id}`}
      class={isCurrent ? "current" : undefined}
      tabIndex={-1}
      onFocusIn={() => isCurrent || navigate({ id }, { replace: true })}
    >
      {position && <p class="position quiet">{position} {state !== "open" && <StateBadge state={state} />}
      </p>}
      <h2 class="title" id={`title-${id}`} dir="auto">
        <InlineText text={question.title} />
      </h2>
      <Byline question={question} />
      <Body question={question} />
      <Images images={question.attachments} load={(image) => loadImage(id, image, item.repo)} />
      {paths && (
        <p class="history">
          Governs {paths.map((path) => (
            <>
              <code>{path}</code>
              {" "}
            </>
          ))}
        </p>
      )}
      <Thread question={question} now={now} onUse={isShown && !item.isReadOnly ? answerWith : undefined} />
      <EarlierDraft form={form} answering={answering} />
      {isSettling && (
        <>
          <p class="history">
            People answered differently. Agents see both answers until one of you settles it.
          </p>
          <Answers question={question} now={now} onPick={answering.isSaving ? undefined : beginChange} />
        </>
      )}
      {isShown
        ? (
          <fieldset disabled={item.isReadOnly}>
            <AnswerFields question={question} form={draft} onChange={edit} />
          </fieldset>
        )
        : state !== "conflict" && <Outcome question={question} now={now} isReadOnly={item.isReadOnly} />}
      <div role="status">
        {isShown && <OvertakenCallout form={form} answering={answering} />}
        {isChanging && form.isUnfinished && state !== "withdrawn" && (
          <p class="history">The earlier answer stays on record, and the agents get yours as a correction.</p>
        )}
        {item.unpublished && item.id === id && state === "answered" && (
          <p class="callout">
            This answer has not reached the remote. A waiting agent wakes only when it has, as another answer
            could still come first.
          </p>
        )}
      </div>
      {isShown && !isSettling && (state === "answered" || state === "conflict") && (
        <Answers question={question} now={now} />
      )}
      {isShown && !isChanging && wasOpen.current && openActions}
      {isChanging && (
        <div class="actions asides">
          <Button isPlain onClick={() => answering.discard(form)}>Cancel</Button>
        </div>
      )}
      {canChange && (
        <div class="actions beside">
          <Button onClick={change}>
            {CHANGE_LABELS[state]} <KeyHint>{KEYS.change}</KeyHint>
          </Button>
        </div>
      )}
      {wasDecision.current && !isShown && <DecisionActions item={item} />}
      {isWithdrawing && (
        <WithdrawDialog
          note={draft.note}
          onWithdraw={() => answering.withdraw(form)}
          onClose={() => setWithdrawing(false)}
        />
      )}
      {draft.dialog && isCurrent && (
        <CommentDialog id={id} kind={draft.dialog} draft={draft} people={item.people ?? []} onEdit={edit} />
      )}
    </article>
  );
}
