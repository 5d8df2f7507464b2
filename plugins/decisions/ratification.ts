// Putting a decision to a person, and reading the ledger in the light of their answers.
import { clipped, digestOf, type Draft, originalId, type QuestionSummary, sameJson } from "../../lib/api.ts";
import { deciderOf, type Decision, statusOf, textOf, titleOf, withoutUndefined } from "./decision.ts";
import { withFormerStatus, withStatus } from "./ledger.ts";
import { sectionsText } from "./render.ts";

export const RATIFY = { key: "A", text: "Ratify it: the decision stands" };
export const REJECT = { key: "B", text: "Reject it: the agents must undo it" };

/**
 * The members that a yes is bound to. `more` is left out, because an ADR gains links there as it ages.
 * Stored keys are digests of these, so a change to the list would void every ratification.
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

function keyOf(decision: Decision): string {
  return `ratify/${digestOf(decision.id, ...RATIFIED_MEMBERS.map((member) => decision[member]))}`;
}

export function ratificationDraft(
  decision: Decision,
  replaced: readonly Decision[] = [],
): Draft & { key: string; quotes: Record<string, string> } {
  const tier = textOf(decision.autonomy_tier);
  const origin = deciderOf(decision) === "agent"
    ? `An agent decided this by itself${tier && `, under the tier \`${tier}\``}.`
    : "The ledger does not say that a person decided this.";
  const overturned = replaced.map((old) => {
    const what = textOf(old.decision) && ` (${clipped(textOf(old.decision), 300)})`;
    const whose = deciderOf(old) === "person" ? "a person's decision " : "";
    const back = old.superseded_at === undefined ? "" : " If you reject this one, that one stands again.";
    return [old.id, `It overturns ${whose}${old.id}: ${titleOf(old)}${what}.${back}`];
  });
  return {
    key: keyOf(decision),
    data: { decision: decision.id },
    title: `Ratify ${decision.id}: ${titleOf(decision)}`,
    quotes: Object.fromEntries(overturned),
    body: [origin, sectionsText(decision)].filter(Boolean).join("\n\n"),
    options: [RATIFY, REJECT],
  };
}

/** False for a question that was put in the place of the ratification's, or that an imported record merely names. */
export function isRatificationOf(decision: Decision, question: QuestionSummary): boolean {
  if (originalId(question) !== decision.ratification?.question) return false;
  // Version 0.1.0 asked with no key and no data, under this title.
  if (question.key === undefined) return question.title.startsWith(`Ratify ${decision.id}: `);
  return question.plugin === "decisions" && sameJson(question.data, { decision: decision.id });
}

/** Whether the decision says something else now than when the question was asked. */
export function isReworded(decision: Decision, { key }: QuestionSummary): boolean {
  return key !== undefined && !key.startsWith(keyOf(decision));
}

/** The decision as the latest version of its question leaves it. Only an undisputed answer counts. */
export function withAnswer(decision: Decision, question: QuestionSummary | undefined): Decision {
  if (question === undefined || !isRatificationOf(decision, question)) return decision;
  const { state, answer } = question;
  const choice = state === "answered" && question.reportedBy === undefined ? answer?.choice : undefined;
  const isRatified = choice === RATIFY.key && !isReworded(decision, question);
  const outcome = isRatified ? "ratified" : choice === REJECT.key ? "rejected" : undefined;
  const ratification = withoutUndefined(
    {
      question: decision.ratification!.question,
      outcome,
      note: state === "answered" && answer?.note || undefined,
      at: outcome && answer!.time,
    } as const,
  );
  if (statusOf(decision) === "superseded") return { ...decision, ratification };
  const answered = { ...withFormerStatus(decision), ratification };
  if (outcome === "rejected") return withStatus(answered, "rejected");
  return outcome && statusOf(answered) === "proposed" ? withStatus(answered, "accepted") : answered;
}

export function isUnratified(decision: Decision): boolean {
  return deciderOf(decision) === "agent" && decision.ratification?.outcome === undefined &&
    !["superseded", "rejected"].includes(statusOf(decision) ?? "");
}
