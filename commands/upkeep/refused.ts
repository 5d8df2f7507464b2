import { defineCommand, v } from "../../lib/api.ts";
import { openProject } from "../../lib/project/project.ts";
import { REFUSED_INPUT, refusedText, runRefused } from "../../lib/terminal/set_aside_command.ts";

export default defineCommand({
  name: "refused",
  summary: "List, retry or discard the changes that the remote refused",
  description:
    "When the remote refuses a change for its content or size, idd sets it aside and publishes the rest. " +
    "To correct a question, ask with --replaces; to correct an answer, answer again.",
  section: "upkeep",
  effect: "admin",
  needs: "project",
  input: v.strictObject(REFUSED_INPUT),
  examples: [
    { about: "What was refused, and why?", argv: [] },
    { about: "After the remote's rule was changed", argv: ["--retry", "3fa9c1"] },
  ],
  run: async (input, context) => runRefused((await openProject(context)).store, context, input),
  render: refusedText,
});
