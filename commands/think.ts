import { about, defineCommand, v } from "../lib/api.ts";
import { openProject } from "../lib/workflow/project.ts";
import { think } from "../lib/workflow/reply.ts";

export default defineCommand({
  name: "think",
  summary: "Leave a thought for the agents' inbox",
  section: "people",
  effect: "write",
  needs: "project",
  input: v.strictObject({ text: about("What the agents should know", v.array(v.string())) }),
  positionals: ["text"],
  examples: [{
    about: "Pass on something that nobody asked",
    argv: ["The staging database is reset every night"],
  }],
  run: async ({ text }, context) => think(await openProject(context), context, text.join(" ")),
  render: ({ id }) => id,
});
