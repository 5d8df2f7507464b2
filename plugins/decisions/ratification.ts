// Putting a decision to a person, and reading the ledger in the light of their answers.
import { type Context, type Draft, type QuestionSummary, shortId } from "../../lib/api.ts";
import { deciderOf, type Decision, statusOf, textOf, titleOf, withoutUndefined } from "./decision.ts";
import { withFormerStatus, withStatus } from "./ledger.ts";
import { sectionsText } from "./render.ts";

const RATIFY = "Ratify it: the decision stands";
const REJECT = "Reject it: the agents must undo it";

/** `withdrawn` is an earlier question about it, which the same words would only find again. */
export function ratificationDraft(decision: Decision, withdrawn?: string): Draft {
  const tier = textOf(decision.autonomy_tier);
  const origin = deciderOf(decision) === "agent"
    ? `An agent decided this by itself${tier && `, under the tier \`${tier}\``}.`
    : "The ledger does not say that a person decided this.";
  return {
    title: `Ratify ${decision.id}: ${titleOf(decision)}`,
    body: [
      origin,
      sectionsText(decision),
      withdrawn && `Asked again, as question ${shortId(withdrawn)} was withdrawn.`,
    ].filter(Boolean).join("\n\n"),
    options: [{ key: "A", text: RATIFY }, { key: "B", text: REJECT }],
  };
}

/** The decision as the latest version of its question leaves it. Only an undisputed answer counts. */
export function withAnswer(decision: Decision, { state, answer }: QuestionSummary): Decision {
  const chosen = state === "answered" ? answer?.text : undefined;
  const outcome = chosen === RATIFY ? "ratified" : chosen === REJECT ? "rejected" : undefined;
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

/** An answer counts as soon as this clone has it, whether or not it has been written into the ledger. */
export async function readLedger(context: Context) {
  const { records, members } = await context.collections.read<Decision>();
  if (!records.some((decision) => decision.ratification)) return { records, members };
  const questions = new Map((await context.questions.list()).map((question) => [question.id, question]));
  return {
    members,
    records: records.map((decision) => {
      const asked = decision.ratification && questions.get(decision.ratification.question);
      return asked ? withAnswer(decision, questions.get(asked.replacedBy ?? asked.id)!) : decision;
    }),
  };
}
