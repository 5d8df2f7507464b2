import { about, defineCommand, flag, Text, v } from "../../lib/api.ts";
import { DATA_INPUT, teamAt } from "../../lib/server/team/inputs.ts";

export default defineCommand({
  name: "team remove",
  summary: "Stop hosting a repository",
  description: "Publishes what only the server holds, then deletes its copy. The remote keeps every record.",
  section: "team",
  effect: "admin",
  needs: "nothing",
  input: v.strictObject({
    name: about("The repository's name", Text),
    force: flag("Remove it even with answers that cannot be published"),
    ...DATA_INPUT,
  }),
  positionals: ["name"],
  examples: [{ about: "After a project has ended", argv: ["acme/shop"] }],
  async run({ name: given, force, data }, context) {
    const { name, url } = await teamAt(context, data).repositories.remove(given, context, { force });
    return { name, url };
  },
  render: ({ name }) => `Removed ${name}.`,
});
