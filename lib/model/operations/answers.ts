// The basic steps of storing an answer. A question's first answer is accepted, and is also pending until an agent
// has acted on it. A later one can only be stored as a conflict. replying.ts decides which of these a reply becomes.
import { Refusal } from "../../errors.ts";
import { updateActivity } from "../records/activity.ts";
import { offersChoice } from "../format/check_links.ts";
import { refuseCredentials } from "../text/credentials.ts";
import { withEntry, withoutEntry } from "../format/files.ts";
import { conflictId } from "../records/ids.ts";
import { withX } from "../records/options.ts";
import { quoteKey } from "../format/problems.ts";
import { activeQuestion, questionsById } from "../records/questions.ts";
import { format1Options } from "../format/format_1.ts";
import type { Answer, Attribution, Conflict, Question, Records } from "../records/types.ts";

export function refuseIfAnswered(records: Records, id: string): void {
  const accepted = records.answers.get(id);
  if (accepted === undefined) return;
  throw new Refusal(`question ${id} already has an accepted answer: ${JSON.stringify(accepted)}`, {
    code: "already-answered",
  });
}

/** Refuses an answer that holds a credential or chooses no option. The message calls its members by `names`. */
export function refuseBadAnswer(
  question: Question,
  answer: Answer,
  names = { choice: "choice", note: "note" },
): void {
  refuseCredentials(answer.note, names.note);
  if (offersChoice(question, answer.choice)) return;
  const keys = withX(format1Options(question)).map((option) => quoteKey(option.key)).join(", ");
  throw new Refusal(
    `${names.choice} ${quoteKey(answer.choice)} is not one of the question's options: ${keys}`,
  );
}

/** Stores a question's first answer as accepted and pending. */
export function acceptAnswer(records: Records, id: string, answer: Answer): Records {
  refuseIfAnswered(records, id);
  refuseBadAnswer(activeQuestion(records, id), answer);
  return {
    ...records,
    answers: withEntry(records.answers, id, answer),
    pending: withEntry(records.pending, id, answer),
  };
}

export function newConflict(questionId: string, answer: Answer): Conflict {
  const { choice, note, time } = answer;
  return { id: conflictId(questionId, answer), questionId, choice, note, time };
}

/** Records an answer that came after another was accepted. */
export function addConflict(records: Records, questionId: string, answer: Answer, by: Attribution): Records {
  const conflict = newConflict(questionId, answer);
  return updateActivity({ ...records, conflicts: [...records.conflicts, conflict] }, conflict.id, by);
}

/** Removes a pending answer, but only if it has that `time`, so that an answer that nobody has acted on stays. */
export function clearPending(records: Records, id: string, time: string): Records {
  if (!questionsById(records).has(id)) {
    throw new Refusal(`${id} is the id of no question`, { code: "unknown-id" });
  }
  return records.pending.get(id)?.time === time
    ? { ...records, pending: withoutEntry(records.pending, id) }
    : records;
}
