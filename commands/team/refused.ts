import { about, defineCommand, Text, v } from "../../lib/api.ts";
import { DATA_INPUT, teamAt } from "../../lib/server/team/inputs.ts";
import { REFUSED_INPUT, refusedText, runRefused } from "../../lib/terminal/set_aside_command.ts";

export default defineCommand({
  name: "team refused",
  summary: "List, retry or discard the changes that a repository's remote refused",
  description:
    "This is `idd refused` for the server's copy of a repository. People can do the same for their own changes in the page.",
  section: "team",
  effect: "admin",
  needs: "nothing",
  input: v.strictObject({ name: about("The repository's name", Text), ...REFUSED_INPUT, ...DATA_INPUT }),
  positionals: ["name"],
  examples: [{ about: "What was refused, and why?", argv: ["acme/shop"] }],
  run({ name, data, ...input }, context) {
    const { repositories } = teamAt(context, data);
    return runRefused({ repository: repositories.copyOf(repositories.named(name)) }, context, input);
  },
  render: refusedText,
});
