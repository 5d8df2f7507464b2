import { about, defineCommand, flag, Time, v } from "../../lib/api.ts";

export default defineCommand({
  name: "think",
  summary: "Leave a thought for the agents' inbox",
  section: "people",
  effect: "write",
  needs: "project",
  input: v.strictObject({
    text: about("What the agents should know", v.array(v.string())),
    standing: flag("Tell every agent, once each, until you `withdraw` it"),
    at: about("When it was thought. Sending the same text and time again adds nothing", v.optional(Time)),
  }),
  positionals: ["text"],
  examples: [{
    about: "Pass on something that nobody asked",
    argv: ["The staging database is reset every night"],
  }, { about: "Tell all of them", argv: ["--standing", "Release freeze until Friday"] }],
  run: ({ text, at, standing }, { questions }) => questions.think(text.join(" "), at, { standing }),
  render: ({ id }) => id,
});
