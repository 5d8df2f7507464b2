import { defineCommand, Failure, v } from "../../lib/api.ts";
import { pluginProblems } from "../../lib/registry/contributions.ts";
import { enter } from "../../lib/registry/invoke.ts";
import { openProject } from "../../lib/project/project.ts";

export default defineCommand({
  name: "check",
  summary: "Check every project file against its format",
  description: "Prints one line for each problem and exits 1, or prints `idd: ok`. It trusts no cache.",
  section: "plumbing",
  effect: "read",
  needs: "project",
  input: v.strictObject({}),
  examples: [{ about: "After editing a file by hand", argv: [] }],
  async run(_, context) {
    const { store } = await openProject(context);
    let problems: readonly string[];
    try {
      problems = await store.check();
    } catch (error) {
      // A damaged file can keep an interrupted change from being completed.
      if (!(error instanceof Failure) || error.problems === undefined) throw error;
      problems = error.problems;
    }
    if (problems.length === 0) {
      problems = await pluginProblems(context, (plugin) => enter(context, "read", { plugin }));
    }
    if (problems.length > 0) context.setExitCode(1);
    return { ok: problems.length === 0, problems };
  },
  render: ({ ok, problems }) => ok ? "idd: ok" : problems.join("\n"),
});
