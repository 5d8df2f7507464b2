import { defineCommand, v } from "../../lib/api.ts";
import { flag } from "../../lib/questions/inputs.ts";
import { openProject } from "../../lib/project/project.ts";

export default defineCommand({
  name: "thoughts",
  summary: "List people's thoughts, oldest first",
  description:
    "First fetches the data branch. A data worktree of your own must be clean, and is fast-forwarded.",
  section: "plumbing",
  effect: "read",
  needs: "project",
  input: v.strictObject({ nosync: flag("Read the files as they are, without fetching") }),
  examples: [{ about: "Without the network", argv: ["--nosync"] }],
  async run({ nosync }, context) {
    const project = await openProject(context);
    if (!nosync) {
      // The code that syncs is large, and --nosync needs none of it.
      const { syncBeforeReading } = await import("../../lib/plumbing/fast_forward.ts");
      await syncBeforeReading(project, context);
    }
    return (await (await project.store.read(["thoughts"])).including("all")).thoughts;
  },
  render: (thoughts) =>
    thoughts.map(({ id, createdAt, text }) => `${id} ${createdAt}\n${text}`).join("\n\n") ||
    "idd: no thoughts",
});
