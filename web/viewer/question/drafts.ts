// A person's unsent answer to one question: where it is kept, and how it compares with what is on record.
import type { Seen } from "../../../lib/model/operations/verdicts.ts";
import { sameVerdict } from "../../../lib/model/records/options.ts";
import type { QuestionReport } from "../../../lib/model/records/report.ts";
import type { Verdict } from "../../../lib/model/records/types.ts";
import { type AnswerForm, joinTexts, NO_VERDICT, verdictOn } from "../../answer_form.ts";
import { loadDraft, saveDraft } from "../../storage.ts";
import { storageKey } from "../client/requests.ts";

export type CommentKind = "askBack" | "handOver";

export interface CommentDraft {
  text: string;
  to: string;
  /** When it was first sent. The same words with the same time are one comment, so a second try adds none. */
  at?: string;
}

export interface Draft extends AnswerForm, Partial<Record<CommentKind, CommentDraft>> {
  /** Meant to take the place of what is on record. Without it, a late answer becomes a conflict. */
  change?: boolean;
  /** The answers that were on screen when the change was begun. It overturns no others. */
  saw?: Seen[];
  /** What was last submitted. A save whose reply was lost may have been recorded all the same. */
  sent?: Verdict;
  /** The dialog that is open, so that typing goes on there after a reload. */
  dialog?: CommentKind;
}

let personId: string | undefined;

/** Says who has signed in to a team's server. A machine's own viewer has only one user, who has no id. */
export function setDraftOwner(id: string | undefined): void {
  personId = id;
}

/** The storage key of something that the current person has written and not sent. */
export function personalKey(name: string): string {
  return storageKey(personId === undefined ? name : `person ${personId} ${name}`);
}

export interface DraftStore {
  read(id: string): Draft;
  write(id: string, draft: Draft | undefined): void;
}

/** The current person's drafts in one repository. A fork has the same ids as its origin, but drafts of its own. */
export function draftsIn(repo: string | undefined): DraftStore {
  const prefix = personalKey("draft");
  const keyOf = (id: string) => repo === undefined ? `${prefix} ${id}` : `${prefix} ${id} ${repo}`;
  // Release 0.2.0 named neither the repository nor the person, so only a machine's own user gets its drafts.
  const oldKeyOf = (id: string) => `${prefix} ${id}`;
  return {
    read: (id) => loadDraft<Draft>(keyOf(id)) ?? loadDraft<Draft>(oldKeyOf(id)) ?? NO_VERDICT,
    write(id, draft) {
      if (repo !== undefined) saveDraft(oldKeyOf(id), undefined);
      saveDraft(keyOf(id), draft);
    },
  };
}

/** Whether the verdict has a choice, a note or a text. */
export function hasAnswer({ choice, note, value }: Verdict): boolean {
  return joinTexts(choice, note, value) !== "";
}

/** Whether the draft holds anything that the person entered, in any of its fields. */
export function hasContent(draft: Draft): boolean {
  const { askBack, handOver, setAside = [] } = draft;
  return hasAnswer(draft) || setAside.length > 0 ||
    joinTexts(askBack?.text, handOver?.text, handOver?.to) !== "";
}

/** Returns the question's accepted answer, followed by those that conflict with it. */
export function recordedAnswers({ answer, conflicts = [] }: QuestionReport): Seen[] {
  const answers = answer === undefined ? conflicts : [answer, ...conflicts];
  return answers.map(({ choice, note, value, time }) => ({ choice, note, value, time }));
}

/** Returns what a field should keep after `sent` has been saved, which is whatever was typed in the meantime. */
export function textAfterSent(current: string, sent: string): string {
  return current.startsWith(sent) ? current.slice(sent.length) : current;
}

export function isOnRecord(verdict: Verdict | undefined, question: QuestionReport): boolean {
  return recordedAnswers(question).some((recorded) => sameVerdict(recorded, verdict));
}

/** Whether the draft holds an answer that the record does not. */
export function hasUnsentAnswer(draft: Draft, question: QuestionReport): boolean {
  const verdict = verdictOn(question, draft);
  // A reworded question reports its replacement's answer, in which the same key may mean something else.
  const mayBeRecorded = question.state !== "superseded" || draft.sent !== undefined;
  return hasAnswer(verdict) && !(mayBeRecorded && isOnRecord(verdict, question));
}

/** Whether the question is no longer in the state that the draft was written for. */
export function isOvertaken({ change, saw }: Draft, question: QuestionReport): boolean {
  if (question.state === "open") return false;
  if (question.state === "superseded" || !change) return true;
  const wasSeen = (answer: Seen) =>
    saw?.some((seen) => seen.time === answer.time && sameVerdict(seen, answer));
  return !recordedAnswers(question).every(wasSeen);
}

/** Once what was sent has become the answer, whatever the person adds to it is a change of that answer. */
export function afterSending(draft: Draft, question: QuestionReport): Draft {
  if (draft.sent === undefined || !sameVerdict(draft.sent, question.answer)) return draft;
  return { ...draft, change: true, saw: recordedAnswers(question).slice(0, 1) };
}

/**
 * Adds an earlier wording's draft to the draft of the question that replaced it. The choice is left behind, because
 * its key may mean something else now.
 */
export function carriedOver(earlier: Draft, draft: Draft, question: QuestionReport): Draft {
  const takesValue = question.kind === "text";
  const earlierNotes = earlier.setAside?.map(({ note }) => ({ choice: "", note })) ?? [];
  return {
    askBack: earlier.askBack,
    handOver: earlier.handOver,
    isInNote: earlier.isInNote,
    copiedNote: earlier.copiedNote,
    ...draft,
    value: takesValue ? joinTexts(draft.value, earlier.value) : undefined,
    note: joinTexts(draft.note, takesValue ? "" : earlier.value, earlier.note),
    setAside: [...draft.setAside ?? [], ...earlierNotes],
  };
}
