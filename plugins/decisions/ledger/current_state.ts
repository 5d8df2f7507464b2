// Reads the ledger (the project's list of recorded decisions) in the light of people's latest answers. An
// answer counts as soon as this clone has it, even if it has not been written into the ledger's file.
//
// Two questions can affect an entry. Its source question is the one whose answer the entry was made from, and
// that answer may since have been corrected. Its ratification question asks a person to confirm or reject an
// agent's decision.
import type { Context, QuestionReport } from "../../../lib/api.ts";
import { BY_AGENT, type LedgerEntry, referencedIds, statusOf, withoutUndefined } from "./entry.ts";
import { membersFromAnswer } from "./new_entry.ts";
import { withRatificationAnswer } from "./ratification.ts";
import { withFormerStatus, withoutLastSuccessor, withStatus } from "./status_changes.ts";

/** Finds the questions and the other entries that an entry refers to. */
export interface LedgerLookup {
  /** Returns the latest version of a question. */
  questionOf(id: string): QuestionReport | undefined;
  recordOf(id: string): LedgerEntry | undefined;
}

/** An imported entry can hold anything where a question's id belongs, so the value is checked first. */
function asQuestionId(value: unknown): string | undefined {
  return typeof value === "string" && /^[0-9a-f]{64}$/.test(value) ? value : undefined;
}

/** Returns the id of the question that the entry was made from, if there is one. */
export const sourceQuestionId = (decision: LedgerEntry): string | undefined =>
  asQuestionId(decision.question);

/** Returns the latest version of the question that asks a person to confirm the entry, if one was asked. */
export function ratificationQuestion(
  { ratification }: LedgerEntry,
  { questionOf }: LedgerLookup,
): QuestionReport | undefined {
  const id = asQuestionId(ratification?.question);
  return id === undefined ? undefined : questionOf(id);
}

/** Updates an entry whose source question has been corrected since the entry was made. */
function withCorrectedAnswer(entry: LedgerEntry, lookup: LedgerLookup): LedgerEntry {
  const questionId = sourceQuestionId(entry);
  const latest = questionId === undefined ? undefined : lookup.questionOf(questionId);
  if (latest === undefined || latest.id === questionId || statusOf(entry) === "superseded") return entry;
  if (latest.answer === undefined) return withStatus(entry, "reopened");

  const corrected = membersFromAnswer({ ...latest, state: "answered" });
  if (corrected.decision === entry.decision) {
    // A person who confirms an answer that an agent reported becomes its decider.
    const isConfirmed = entry.decided_by === BY_AGENT && corrected.answered_by !== undefined;
    const decider = isConfirmed && { decided_by: corrected.decided_by, answered_by: corrected.answered_by };
    return withoutUndefined({ ...entry, ...decider, question: latest.id, user_words: corrected.user_words });
  }

  // What was written about the former answer does not explain the new one, so it moves to `corrected_from`.
  const { title, summary, rationale, consequences, user_words, answered_by, ...rest } = entry;
  const former = withoutUndefined({
    title,
    summary,
    decision: entry.decision,
    rationale,
    consequences,
    user_words,
    answered_by,
  });
  return { ...rest, ...corrected, corrected_at: latest.answer.time, corrected_from: former };
}

/** Puts a replaced entry back in force if a person has rejected the entry that replaced it. */
export function restoreIfSuccessorRejected(entry: LedgerEntry, lookup: LedgerLookup): LedgerEntry {
  if (entry.superseded_at === undefined || statusOf(entry) !== "superseded") return entry;
  const successor = lookup.recordOf(referencedIds(entry.superseded_by).at(-1) ?? "");
  if (successor === undefined) return entry;
  const { ratification } = withRatificationAnswer(successor, ratificationQuestion(successor, lookup));
  if (ratification?.outcome !== "rejected") return entry;
  return withoutLastSuccessor(withFormerStatus(entry));
}

/** Returns a stored entry with the effect of every answer that bears on it. */
export function currentStateOf(stored: LedgerEntry, lookup: LedgerLookup): LedgerEntry {
  const restored = restoreIfSuccessorRejected(stored, lookup);
  const ratified = withRatificationAnswer(restored, ratificationQuestion(restored, lookup));
  return withCorrectedAnswer(ratified, lookup);
}

/** Reads all the questions that the entries refer to, in one batch. */
export async function createLookup(context: Context, entries: readonly LedgerEntry[]): Promise<LedgerLookup> {
  const ids = entries.flatMap((
    entry,
  ) => [sourceQuestionId(entry), asQuestionId(entry.ratification?.question)]);
  const questions = await context.questions.latestOfAll(ids.filter((id) => id !== undefined));
  let entryById: Map<string, LedgerEntry> | undefined;
  return {
    questionOf: (id) => questions.get(id),
    recordOf(id) {
      entryById ??= new Map(entries.map((entry) => [entry.id, entry]));
      return entryById.get(id);
    },
  };
}

/** Returns every entry in its current state as `records`, and the ledger's own top-level `members`. */
export async function readLedger(context: Context) {
  const { records: stored, members } = await context.collections.read<LedgerEntry>();
  const lookup = await createLookup(context, stored);
  return { records: stored.map((record) => currentStateOf(record, lookup)), members, lookup };
}

/** Returns the entries that name this one as their successor. */
export function entriesReplacedBy({ id }: LedgerEntry, records: readonly LedgerEntry[]): LedgerEntry[] {
  return records.filter((other) =>
    other.superseded_by !== undefined && referencedIds(other.superseded_by).includes(id)
  );
}
