import { defineCommand, v } from "../lib/api.ts";
import { relative } from "../lib/host/path.ts";
import { openProject } from "../lib/workflow/project.ts";

export default defineCommand({
  name: "build",
  summary: "Write the questions as one self-contained page",
  description:
    "Runs the check, writes tmp/idd/page.html and prints its path. The page makes no network request; choosing " +
    "an option there gives the document that `idd answer` takes. For a live page, run `idd serve`.",
  section: "plumbing",
  effect: "write",
  needs: "project",
  input: v.strictObject({}),
  examples: [{ about: "Make a page to open or to pass on", argv: [] }],
  async run(_, context): Promise<{ path: string } | { problems: string[] }> {
    const { result: { problems } } = await context.invoke<{ problems: string[] }>("check");
    if (problems.length > 0) {
      context.setExitCode(1);
      return { problems };
    }
    const { writeBuiltPage } = await import("../lib/viewer/built_page.ts");
    return { path: relative(context.cwd, await writeBuiltPage((await openProject(context)).store)) };
  },
  render: (result) => "path" in result ? result.path : result.problems.join("\n"),
});
