import { defineCommand, v } from "../../lib/api.ts";
import { checkHooks } from "../../lib/plumbing/merge_gate/hook_files.ts";
import { requireRepository } from "../../lib/project/project.ts";

export default defineCommand({
  name: "merge-hook check",
  summary: "Check that git will run the merge hooks",
  description:
    "Prints one line for each problem and exits 1. It also accepts idd's lines in another tool's hook folder.",
  section: "upkeep",
  effect: "read",
  needs: "repository",
  input: v.strictObject({}),
  examples: [{ about: "After another tool has set up its hooks", argv: [] }],
  async run(_, context) {
    const { folder, problems } = await checkHooks(requireRepository(context));
    if (problems.length > 0) context.setExitCode(1);
    return { ok: problems.length === 0, folder, problems };
  },
  render: ({ ok, folder, problems }) =>
    ok
      ? `The merge hooks are installed in ${folder}.`
      : [...problems, "Run `idd merge-hook install`."].join("\n"),
});
