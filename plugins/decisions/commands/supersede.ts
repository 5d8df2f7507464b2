import { about, defineCommand, idsFrom, Text, v } from "../../../lib/api.ts";
import type { Decision } from "../decision.ts";
import { findDecision, replacing, supersede } from "../ledger.ts";
import { readLedger, restored } from "../current.ts";

export default defineCommand({
  name: "decision supersede",
  summary: "Say that a newer decision has taken an older one's place",
  description: "Both stay in the ledger. `decision add --supersedes` records the newer one in the same step.",
  effect: "write",
  needs: "project",
  input: v.strictObject({
    old: about("The decision that no longer stands", idsFrom("decision list", Text)),
    new: about("The decision that takes its place", idsFrom("decision list", Text)),
  }),
  positionals: ["old", "new"],
  examples: [{ about: "Replace one decision with another", argv: ["DEC-004", "DEC-009"] }],
  async run(given, context) {
    await context.questions.refresh();
    const { records, lookup } = await readLedger(context);
    const { id } = findDecision(records, given.old);
    const by = findDecision(records, given.new);
    const publication = await context.collections.update<Decision>(({ records }) => ({
      records: replacing(
        records,
        supersede(restored(findDecision(records, id), lookup), by, context.now(), records),
      ),
    }));
    return { id, status: "superseded", superseded_by: by.id, ...publication };
  },
  render: ({ id, superseded_by }) => `${id}  superseded by ${superseded_by}`,
});
