// A person's unsent answer, and how it stands to what is on record.
import { isBlank, missingFromAnswer, sameVerdict } from "../../lib/model/options.ts";
import type { QuestionReport } from "../../lib/model/report.ts";
import { NO_VERDICT, type Verdict, verdictOn } from "../question.tsx";

export interface Draft extends Verdict {
  /** Meant to take the place of what is on record. Without it, a late answer becomes a conflict. */
  change?: boolean;
  /** What was last submitted. A save whose reply was lost may have been recorded all the same. */
  sent?: Verdict;
}

export function wasRecorded({ sent }: Draft, { answer }: QuestionReport): boolean {
  return sent !== undefined && sameVerdict(sent, answer);
}

/** Whether the draft still says anything that the record does not. */
export function isLive(draft: Draft, question: QuestionReport): boolean {
  const { state, answer, conflicts = [] } = question;
  if (draft.change && state !== "superseded") return true;
  const verdict = verdictOn(question, draft);
  return !isBlank(verdict) && ![answer, ...conflicts].some((recorded) => sameVerdict(verdict, recorded));
}

export function whyUnsendable(draft: Draft, question: QuestionReport): string | undefined {
  const { state, answer } = question;
  const verdict = verdictOn(question, draft);
  if (state === "superseded") return "Nothing was sent, as this question has been replaced.";
  const isUnchanged = draft.change && state === "answered" && sameVerdict(verdict, answer);
  return isUnchanged ? "That is the answer already on record." : missingFromAnswer(verdict);
}

/** The draft for a question's replacement, where a key may mean something else: the person chooses anew. */
export function carriedOver(draft: Draft, { answer }: QuestionReport, there: Draft = NO_VERDICT): Draft {
  const note = [...new Set([there.note, draft.value, draft.note])].filter(Boolean).join("\n\n");
  return {
    choice: there.choice,
    value: there.value,
    note,
    change: there.change || (draft.change && answer !== undefined),
  };
}
