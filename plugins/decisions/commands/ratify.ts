import {
  about,
  type Context,
  defineCommand,
  ensureAsked,
  idsFrom,
  markHandled,
  originalId,
  Refusal,
  shortId,
  Text,
  Timeout,
  v,
  WAIT_INPUTS,
} from "../../../lib/api.ts";
import { lookupFor, ratificationOf, replacedBy, restored } from "../current.ts";
import { deciderOf, type Decision, statusOf } from "../decision.ts";
import { findDecision, replacing } from "../ledger.ts";
import { isRatificationOf, isReworded, ratificationDraft, withAnswer } from "../ratification.ts";

async function revise(context: Context, id: string, change: (decision: Decision) => Decision) {
  let revised: Decision;
  await context.collections.update<Decision>(({ records }) => ({
    records: replacing(records, revised = change(findDecision(records, id))),
  }));
  return revised!;
}

export default defineCommand({
  name: "decision ratify",
  summary: "Put an agent's decision to a person",
  description:
    "Asks whether the decision stands. The answer counts as soon as this clone has it. Run this again, " +
    "or with --wait, to write the answer into the ledger's file. A rejection stays in the inbox until an agent has " +
    "undone the work.",
  effect: "write",
  needs: "project",
  input: v.strictObject({
    id: about("The decision's id, or a short form of it", idsFrom("decision list", Text)),
    wait: WAIT_INPUTS.wait,
    timeout: Timeout,
  }),
  positionals: ["id"],
  examples: [{ about: "Ask, and go on working", argv: ["DEC-008"] }],
  async run({ id: given, wait, timeout }, context) {
    await context.questions.refresh();
    const { records } = await context.collections.read<Decision>();
    const lookup = await lookupFor(context, records);
    let decision = findDecision(records, given);
    const { id } = decision;
    if (deciderOf(decision) === "person") {
      throw new Refusal(`a person decided ${id}, so it needs no ratifying`);
    }
    let question = ratificationOf(decision, lookup);
    if (
      question === undefined || question.state === "withdrawn" || !isRatificationOf(decision, question) ||
      isReworded(decision, question)
    ) {
      if (statusOf(restored(decision, lookup)) === "superseded") {
        throw new Refusal(`${id} is superseded`, { code: "superseded" });
      }
      const asked = question = await ensureAsked(
        context,
        ratificationDraft(decision, replacedBy(decision, records)),
      );
      const ratification = { question: originalId(asked) };
      decision = await revise(context, id, (stored) => withAnswer({ ...stored, ratification }, asked));
    }
    if ((wait || timeout !== undefined) && question.state === "open") {
      context.progress(`waiting for an answer to ${shortId(question.id)}: ${question.title}`, "status");
      question = await context.questions.wait(question.id, { timeoutSeconds: timeout, untilComment: true });
      if (question.state === "open") context.setExitCode(3);
    }
    const latest = question;
    if (!isRatificationOf(decision, latest)) {
      context.setExitCode(3);
      return {
        id,
        status: statusOf(decision),
        question: decision.ratification!.question,
        state: "superseded",
      };
    }
    if (latest.state !== "open") decision = await revise(context, id, (stored) => withAnswer(stored, latest));
    const { outcome, note } = decision.ratification!;
    if (outcome === "ratified" && note === undefined) await markHandled(context, latest);
    return { id, status: statusOf(decision), question: latest.id, state: latest.state, outcome, note };
  },
  render: ({ id, question, state, outcome, note }) =>
    `${id}  ${
      outcome ?? (state === "answered" ? "neither ratified nor rejected" : state)
    }\nquestion: ${question}${note === undefined ? "" : `\nnote: ${note}`}`,
});
