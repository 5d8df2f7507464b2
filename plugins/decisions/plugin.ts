import { definePlugin } from "../../lib/api.ts";
import { type Decision, listOf, partsOf, statusOf, textOf, titleOf } from "./decision.ts";
import { withAnswer } from "./ratification.ts";

const PROSE = ["decision", "summary", "user_words", "rationale", "context", "more"] as const;

function searchText(decision: Decision): string {
  const parts = PROSE.map((member) => textOf(decision[member]));
  for (const { option, outcome } of listOf(decision.options).map(partsOf)) {
    parts.push(outcome ? `${option}: ${outcome}` : option);
  }
  const ids = [decision.id, decision.linked_ids, decision.links, decision.sources].flat().map(textOf);
  return [...parts, ...listOf(decision.consequences).map(textOf), ids.filter(Boolean).join(" ")]
    .filter(Boolean).join("\n");
}

export default definePlugin({
  name: "decisions",
  describe(decision: Decision, collection, questionOf) {
    if (collection !== "decisions") return undefined;
    const asked = decision.ratification && questionOf(decision.ratification.question);
    return {
      kind: "decision",
      title: titleOf(decision),
      text: searchText(decision),
      time: textOf(decision.created_at) || undefined,
      status: statusOf(asked ? withAnswer(decision, asked) : decision) ?? undefined,
    };
  },
  async check(context) {
    const [{ decisionProblems }, { records }] = await Promise.all([
      import("./schema.ts"),
      context.collections.read(),
    ]);
    return records.flatMap((record) =>
      decisionProblems(record).map((problem) =>
        `idd/decisions.json: decision ${JSON.stringify(record.id)}: ${problem}`
      )
    );
  },
});
