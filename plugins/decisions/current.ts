// The ledger as it stands. An answer counts as soon as this clone has it, whether or not it is in the file yet.
import { type Context, type QuestionReport } from "../../lib/api.ts";
import { BY_AGENT, type Decision, idsIn, listOf, statusOf, withoutUndefined } from "./decision.ts";
import { withFormerStatus, withStatus } from "./ledger.ts";
import { fromAnswer } from "./new_decision.ts";
import { withAnswer } from "./ratification.ts";

export interface Lookup {
  /** The latest version of a question. */
  questionOf(id: string): QuestionReport | undefined;
  recordOf(id: string): Decision | undefined;
}

/** An imported record can name anything. */
const asQuestionId = (id: unknown): string | undefined =>
  typeof id === "string" && /^[0-9a-f]{64}$/.test(id) ? id : undefined;

export const sourceOf = (decision: Decision): string | undefined => asQuestionId(decision.question);

export function ratificationOf(
  { ratification }: Decision,
  { questionOf }: Lookup,
): QuestionReport | undefined {
  const id = asQuestionId(ratification?.question);
  return id === undefined ? undefined : questionOf(id);
}

/** What was written for the former answer does not explain the new one, so it is set aside. */
function followingAnswer(decision: Decision, lookup: Lookup): Decision {
  const id = sourceOf(decision);
  const latest = id === undefined ? undefined : lookup.questionOf(id);
  if (latest === undefined || latest.id === id || statusOf(decision) === "superseded") return decision;
  if (latest.answer === undefined) return withStatus(decision, "reopened");
  const now = fromAnswer({ ...latest, state: "answered" });
  if (now.decision === decision.decision) {
    // A person who confirms an answer that an agent reported becomes its decider.
    const isConfirmed = decision.decided_by === BY_AGENT && now.answered_by !== undefined;
    const decider = isConfirmed && { decided_by: now.decided_by, answered_by: now.answered_by };
    return withoutUndefined({ ...decision, ...decider, question: latest.id, user_words: now.user_words });
  }
  const { title, summary, rationale, consequences, user_words, answered_by, ...rest } = decision;
  const former = withoutUndefined({
    title,
    summary,
    decision: decision.decision,
    rationale,
    consequences,
    user_words,
    answered_by,
  });
  return { ...rest, ...now, corrected_at: latest.answer.time, corrected_from: former };
}

/** A decision stands again once a person has rejected the one that took its place. */
export function restored(decision: Decision, lookup: Lookup): Decision {
  if (decision.superseded_at === undefined || statusOf(decision) !== "superseded") return decision;
  const successor = lookup.recordOf(idsIn(decision.superseded_by).at(-1) ?? "");
  const verdict = successor && withAnswer(successor, ratificationOf(successor, lookup)).ratification?.outcome;
  if (verdict !== "rejected") return decision;
  const { superseded_at: _, ...rest } = withFormerStatus(decision);
  const earlier = listOf(rest.superseded_by).slice(0, -1);
  return withoutUndefined({ ...rest, superseded_by: earlier.length > 1 ? earlier : earlier[0] });
}

export function asItStands(stored: Decision, lookup: Lookup): Decision {
  const decision = restored(stored, lookup);
  return followingAnswer(withAnswer(decision, ratificationOf(decision, lookup)), lookup);
}

/** Reads all the questions that the records name at once. */
export async function lookupFor(context: Context, records: readonly Decision[]): Promise<Lookup> {
  const ids = records.flatMap((record) => [sourceOf(record), asQuestionId(record.ratification?.question)]);
  const questions = await context.questions.latestOfAll(ids.filter((id) => id !== undefined));
  let byId: Map<string, Decision> | undefined;
  return {
    questionOf: (id) => questions.get(id),
    recordOf: (id) => (byId ??= new Map(records.map((record) => [record.id, record]))).get(id),
  };
}

export async function readLedger(context: Context) {
  const { records: stored, members } = await context.collections.read<Decision>();
  const lookup = await lookupFor(context, stored);
  return { records: stored.map((record) => asItStands(record, lookup)), members, lookup };
}

/** The decisions that this one has taken the place of. */
export function replacedBy({ id }: Decision, records: readonly Decision[]): Decision[] {
  return records.filter((other) =>
    other.superseded_by !== undefined && idsIn(other.superseded_by).includes(id)
  );
}
