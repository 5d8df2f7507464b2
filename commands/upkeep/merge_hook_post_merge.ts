import { about, defineCommand, v } from "../../lib/api.ts";
import { checkAfterMerge } from "../../lib/plumbing/merge_gate/gate.ts";
import { requireRepository } from "../../lib/project/project.ts";

export default defineCommand({
  name: "merge-hook post-merge",
  summary: "Git's hook: verify and remove the review, or report an unreconciled source",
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
