import { defineCommand, v } from "../../lib/api.ts";
import { HOOK_FOLDER, hooksFindIdd, installHooks } from "../../lib/plumbing/merge_gate/hook_files.ts";
import { requireRepository } from "../../lib/project/project.ts";

export default defineCommand({
  name: "merge-hook install",
  summary: "Install the git hooks that stop a merge until its questionnaires are reconciled",
  description:
    "Writes .githooks/ and sets core.hooksPath. Where that would switch off other hooks, such as husky's, " +
    "it changes nothing and prints the lines to add to them. It is safe to run again.",
  section: "upkeep",
  effect: "admin",
  needs: "repository",
  input: v.strictObject({}),
  examples: [{ about: "Once in each clone", argv: [] }],
  async run(_, context) {
    const repository = requireRepository(context);
    const installed = await installHooks(repository);
    if (!hooksFindIdd(repository)) {
      context.progress(
        "the hooks will stop every merge until @debonet/idd is installed here, or idd is on PATH",
      );
    }
    return installed;
  },
  render: ({ folder, written }) =>
    written.length === 0 ? `The hooks in ${folder} are up to date, and git uses them.` : [
      `Wrote ${written.join(", ")} in ${folder}, and set core.hooksPath.`,
      `Commit ${HOOK_FOLDER}/: a branch or worktree that lacks it runs no hooks.`,
    ].join("\n"),
});
