import { about, defineCommand, idsFrom, Text, v } from "../../../lib/api.ts";
import { statusOf, titleOf } from "../decision.ts";
import { findDecision } from "../ledger.ts";
import { readLedger, replacedBy } from "../current.ts";
import { decisionText } from "../render.ts";

export default defineCommand({
  name: "decision show",
  summary: "Show a decision in full",
  effect: "read",
  needs: "project",
  mcp: true,
  input: v.strictObject({
    id: about("The decision's id, or a short form of it", idsFrom("decision list", Text)),
  }),
  positionals: ["id"],
  examples: [{ about: "An imported ADR, by its number", argv: ["0007"] }],
  async run({ id }, context) {
    const { records } = await readLedger(context);
    const decision = findDecision(records, id);
    const replaced = replacedBy(decision, records);
    return {
      ...decision,
      title: titleOf(decision),
      status: statusOf(decision),
      supersedes: decision.supersedes ?? (replaced.length > 0 ? replaced.map(({ id }) => id) : undefined),
    };
  },
  render: decisionText,
});
