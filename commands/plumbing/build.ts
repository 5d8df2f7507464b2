import { defineCommand, Failure, v } from "../../lib/api.ts";
import { relative } from "../../lib/host/path.ts";
import { openProject } from "../../lib/project/project.ts";
import { writeBuiltPage } from "../../lib/server/views/built_page.ts";

export default defineCommand({
  name: "build",
  summary: "Write the questions as one self-contained page",
  description:
    "Runs the check, writes page.html and prints its path. The page makes no network request; choosing " +
    "an option there gives the document that `idd answer` takes. For a live page, run `idd serve`.",
  section: "plumbing",
  effect: "write",
  needs: "project",
  input: v.strictObject({}),
  examples: [{ about: "Make a page to open or to pass on", argv: [] }],
  async run(_, context) {
    const { result: { problems } } = await context.invoke<{ problems: string[] }>("check");
    if (problems.length > 0) throw new Failure(problems, { code: "invalid-files" });
    return { path: relative(context.cwd, await writeBuiltPage(await openProject(context))) };
  },
  render: ({ path }) => path,
});
