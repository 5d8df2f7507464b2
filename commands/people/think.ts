import { about, defineCommand, flag, Time, v } from "../../lib/api.ts";
import { openProject } from "../../lib/project/project.ts";
import { think } from "../../lib/questions/think.ts";

export default defineCommand({
  name: "think",
  summary: "Leave a thought for the agents' inbox",
  section: "people",
  effect: "write",
  needs: "project",
  input: v.strictObject({
    text: about("What the agents should know", v.array(v.string())),
    standing: flag("Make it a standing note, which every agent is told once until you `withdraw` it"),
    at: about("When it was thought. Sending the same text and time again adds nothing", v.optional(Time)),
  }),
  positionals: ["text"],
  examples: [
    { about: "Pass on something that nobody asked", argv: ["The staging database is reset every night"] },
    { about: "Tell every agent", argv: ["--standing", "Release freeze until Friday"] },
  ],
  async run({ text, at, standing }, context) {
    return think(await openProject(context), context, text.join(" "), at, standing);
  },
  render: ({ id }) => id,
});
