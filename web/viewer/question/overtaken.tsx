// What the page says when a question is answered, withdrawn or replaced while a person has a draft for it (the
// draft is "overtaken"), and what it offers to do with that draft.
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { State } from "../../../lib/model/records/states.ts";
import { joinTexts } from "../../answer_form.ts";
import { Note } from "../../recorded_answer.tsx";
import { linkTo, navigate } from "../client/route.ts";
import { Button } from "../components/button.tsx";
import type { Answering, Form } from "./answering.ts";
import { carriedOver, hasContent, isOnRecord, recordedAnswers } from "./drafts.ts";

interface CalloutProps {
  form: Form;
  answering: Answering;
}

/** What to say of a form that was overtaken, by the state that its question is now in. */
export const OVERTAKEN_MESSAGES: Record<State, string> = {
  open: "",
  answered: "Someone answered first.",
  conflict: "Others have answered, and they disagree.",
  withdrawn: "This question has been withdrawn.",
  superseded: "This question has been replaced, so it takes no answer.",
};

/** The replacement whose earlier draft the person has asked to take along. It is moved once that has loaded. */
let carryingTo: string | undefined;

export function OvertakenCallout({ form, answering }: CalloutProps): VNode | null {
  const { question, draft, isUnfinished } = form;
  const { state, replacedBy } = question;
  if (!isUnfinished && isOnRecord(draft.sent, question)) {
    return <p class="callout">Your answer is on record.</p>;
  }
  if (!form.isOvertaken) return null;
  const hasText = joinTexts(draft.note, draft.value) !== "";
  const goToReplacement = () => {
    carryingTo = replacedBy;
    navigate({ id: replacedBy });
  };
  const overturn = () => answering.edit(form, { change: true, saw: recordedAnswers(question) });
  const isAnswered = state === "answered" || state === "conflict";
  return (
    <div class="callout">
      {OVERTAKEN_MESSAGES[state]} {isUnfinished && "Your draft has not been sent."}
      {state === "withdrawn" && <Note text={question.withdrawalNote ?? ""} />}
      <div class="actions">
        {state === "superseded" && (
          <Button onClick={goToReplacement}>{hasText ? "Take my text to" : "Go to"} the new question</Button>
        )}
        {state === "withdrawn" && <Button onClick={overturn}>Answer anyway</Button>}
        {isAnswered && isUnfinished && (
          <>
            <Button onClick={() => answering.sendAsConflict(form)}>Send mine as a conflict</Button>
            <Button onClick={overturn}>Change it to mine…</Button>
          </>
        )}
        {isUnfinished && <Button onClick={() => answering.discard(form)}>Discard mine</Button>}
      </div>
    </div>
  );
}

/** Offers what the person wrote for an earlier wording of the question, wherever they were when it was replaced. */
export function EarlierDraft({ form, answering }: CalloutProps): VNode | null {
  const { drafts } = answering;
  const { question } = form;
  const earlierId = question.replaces?.find((id) => hasContent(drafts.read(id)));
  const earlier = earlierId === undefined ? undefined : drafts.read(earlierId);
  const finish = (keepsText: boolean) => {
    drafts.write(earlierId!, undefined);
    answering.edit(form, keepsText ? carriedOver(earlier!, form.draft, question) : {});
  };
  useLayoutEffect(() => {
    if (carryingTo !== question.id) return;
    carryingTo = undefined;
    if (earlier !== undefined) finish(true);
  });
  if (earlier === undefined) return null;
  const text = joinTexts(earlier.value, earlier.note);
  return (
    <div class="callout">
      You have a draft for <a {...linkTo({ id: earlierId })}>an earlier wording</a>.{" "}
      {earlier.choice !== "" && `You chose ${earlier.choice} there, which may mean something else here.`}
      <Note text={text} />
      <div class="actions">
        {hasContent({ ...earlier, choice: "" }) && <Button onClick={() => finish(true)}>Use my text</Button>}
        <Button onClick={() => finish(false)}>Discard it</Button>
      </div>
    </div>
  );
}
