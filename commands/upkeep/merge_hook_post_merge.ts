import { about, defineCommand, v } from "../../lib/api.ts";
import { checkAfterMerge } from "../../lib/plumbing/merge_gate/gate.ts";
import { requireRepository } from "../../lib/project/project.ts";

export default defineCommand({
  name: "merge-hook post-merge",
  summary: "Run by git: check that a finished merge was reconciled, and remove its review",
  section: "upkeep",
  effect: "write",
  needs: "repository",
  input: v.strictObject({
    squash: about("What git passes: 1 after a squash merge", v.optional(v.picklist(["0", "1"]))),
  }),
  positionals: ["squash"],
  examples: [{ about: "In a post-merge hook", argv: ["0"] }],
  run: ({ squash }, context) => checkAfterMerge(requireRepository(context), context, squash === "1"),
  render: () => "",
});
