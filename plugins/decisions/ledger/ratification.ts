// Ratification: asking a person to confirm or reject a ledger entry that records an agent's own decision.
// This file words the question and applies its answer to the entry. The wording goes into the question's id,
// so it must not change.
import {
  clipped,
  digestOf,
  type Draft,
  originalId,
  type QuestionSummary,
  sameJson,
} from "../../../lib/api.ts";
import {
  asText,
  deciderOf,
  isInForce,
  type LedgerEntry,
  type Ratification,
  statusOf,
  titleOf,
  withoutUndefined,
} from "./entry.ts";
import { proseText } from "./render.ts";
import { withFormerStatus, withStatus } from "./status_changes.ts";

/** The option with which the person confirms the decision. A question's id depends on its text, so that must stay. */
export const RATIFY_OPTION = { key: "A", text: "Ratify it: the decision stands" };
/** The option with which the person rejects the decision. */
export const REJECT_OPTION = { key: "B", text: "Reject it: the agents must undo it" };

/**
 * The members that a confirmation applies to. `more` is left out, because an imported ADR gains links there
 * as it ages. Stored question keys are digests of these members, so changing the list
 * would void every ratification.
 */
const RATIFIED_MEMBERS = [
  "title",
  "summary",
  "context",
  "decision",
  "user_words",
  "rationale",
  "options",
  "consequences",
];

function questionKeyOf(decision: LedgerEntry): string {
  return `ratify/${digestOf(decision.id, ...RATIFIED_MEMBERS.map((member) => decision[member]))}`;
}

function describeOrigin(entry: LedgerEntry): string {
  if (deciderOf(entry) !== "agent") return "The ledger does not say that a person decided this.";
  if (entry.reported_by !== undefined) return "An agent reports that a person decided this.";
  const tier = asText(entry.autonomy_tier);
  const underTier = tier && `, under the tier \`${tier}\``;
  return `An agent decided this by itself${underTier}.`;
}

function describeReplaced(old: LedgerEntry): string {
  const decided = asText(old.decision);
  const details = decided && ` (${clipped(decided, 300)})`;
  const whose = deciderOf(old) === "person" ? "a person's decision " : "";
  // Only an entry that idd itself superseded comes back into force after a rejection.
  const ifRejected = old.superseded_at === undefined ? "" : " If you reject this one, that one stands again.";
  if (isInForce(old)) return `If you ratify this, it replaces ${whose}${old.id}: ${titleOf(old)}${details}.`;
  return `It overturns ${whose}${old.id}: ${titleOf(old)}${details}.${ifRejected}`;
}

/**
 * Returns the question to ask. The entries that this one `replaced` are described in `quotes`, by id, so that
 * purging one of them removes its text from the question too.
 */
export function ratificationDraft(
  entry: LedgerEntry,
  replaced: readonly LedgerEntry[] = [],
): Draft & { key: string; quotes: Record<string, string> } {
  return {
    key: questionKeyOf(entry),
    data: { decision: entry.id },
    title: `Ratify ${entry.id}: ${titleOf(entry)}`,
    quotes: Object.fromEntries(replaced.map((old) => [old.id, describeReplaced(old)])),
    body: [describeOrigin(entry), proseText(entry)].filter(Boolean).join("\n\n"),
    options: [RATIFY_OPTION, REJECT_OPTION],
  };
}

/**
 * Whether the question really asks to ratify this entry. It does not if someone has replaced it with another
 * question, or if an imported entry merely names it.
 */
export function isRatificationOf(decision: LedgerEntry, question: QuestionSummary): boolean {
  if (originalId(question) !== decision.ratification?.question) return false;
  // Questions from version 0.1.0 have no key and no data, so they are recognised by their title.
  if (question.key === undefined) return question.title.startsWith(`Ratify ${decision.id}: `);
  return question.plugin === "decisions" && sameJson(question.data, { decision: decision.id });
}

/** Whether the entry's text has changed since the question was asked. */
export function isReworded(decision: LedgerEntry, { key }: QuestionSummary): boolean {
  return key !== undefined && !key.startsWith(questionKeyOf(decision));
}

/**
 * Only a person's own, undisputed answer counts. A confirmation no longer counts once the entry is reworded.
 */
function outcomeOf(entry: LedgerEntry, question: QuestionSummary): Ratification["outcome"] {
  if (question.state !== "answered" || question.reportedBy !== undefined) return undefined;
  const choice = question.answer?.choice;
  if (choice === REJECT_OPTION.key) return "rejected";
  if (choice === RATIFY_OPTION.key && !isReworded(entry, question)) return "ratified";
  return undefined;
}

/** Returns the entry with its `ratification` and its status set by the latest version of its question. */
export function withRatificationAnswer(
  entry: LedgerEntry,
  question: QuestionSummary | undefined,
): LedgerEntry {
  if (question === undefined || !isRatificationOf(entry, question)) return entry;
  const answer = question.state === "answered" ? question.answer : undefined;
  const outcome = outcomeOf(entry, question);
  const ratification: Ratification = withoutUndefined({
    question: entry.ratification!.question,
    outcome,
    note: answer?.note || undefined,
    at: outcome && answer!.time,
  });
  if (statusOf(entry) === "superseded") return { ...entry, ratification };

  // The person may have changed their answer, so the effect of any earlier answer is undone first.
  const answered = { ...withFormerStatus(entry), ratification };
  if (outcome === "rejected") return withStatus(answered, "rejected");
  if (outcome === "ratified" && statusOf(answered) === "proposed") return withStatus(answered, "accepted");
  return answered;
}

/** Whether this is an agent's own decision that is in force, and that no person has confirmed or rejected. */
export function isUnratified(decision: LedgerEntry): boolean {
  return deciderOf(decision) === "agent" && decision.ratification?.outcome === undefined &&
    isInForce(decision);
}
