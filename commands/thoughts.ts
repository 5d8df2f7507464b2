import { defineCommand, v } from "../lib/api.ts";
import { flag } from "../lib/workflow/inputs.ts";
import { syncBeforeReading } from "../lib/workflow/plumbing.ts";
import { openProject } from "../lib/workflow/project.ts";

export default defineCommand({
  name: "thoughts",
  summary: "List people's thoughts, oldest first",
  description: "First fetches the data branch and fast-forwards, which needs a clean worktree.",
  section: "plumbing",
  effect: "read",
  needs: "project",
  input: v.strictObject({ nosync: flag("Read the files as they are, with no git") }),
  examples: [{ about: "Without the network", argv: ["--nosync"] }],
  async run({ nosync }, context) {
    const project = await openProject(context);
    if (!nosync) await syncBeforeReading(project, context);
    return (await project.store.read(["thoughts"])).thoughts;
  },
  render: (thoughts) =>
    thoughts.map(({ id, createdAt, text }) => `${id} ${createdAt}\n${text}`).join("\n\n") ||
    "idd: no thoughts",
});
