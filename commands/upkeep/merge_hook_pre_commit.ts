import { defineCommand, v } from "../../lib/api.ts";
import { guardCommit } from "../../lib/plumbing/merge_gate/gate.ts";
import { requireRepository } from "../../lib/project/project.ts";

export default defineCommand({
  name: "merge-hook pre-commit",
  summary: "Run by git: refuse to commit a merge that has not been reviewed",
  section: "upkeep",
  effect: "read",
  needs: "repository",
  input: v.strictObject({}),
  examples: [{ about: "In a pre-commit hook", argv: [] }],
  run: (_, context) => guardCommit(requireRepository(context), context, "pre-commit"),
  render: () => "",
});
