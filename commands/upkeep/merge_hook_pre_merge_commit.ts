import { defineCommand, v } from "../../lib/api.ts";
import { guardCommit } from "../../lib/plumbing/merge_gate/gate.ts";
import { requireRepository } from "../../lib/project/project.ts";

export default defineCommand({
  name: "merge-hook pre-merge-commit",
  summary: "Run by git: stop `git merge` from committing before a review",
  section: "upkeep",
  effect: "read",
  needs: "repository",
  input: v.strictObject({}),
  examples: [{ about: "In a pre-merge-commit hook", argv: [] }],
  run: (_, context) => guardCommit(requireRepository(context), context, "pre-merge-commit"),
  render: () => "",
});
