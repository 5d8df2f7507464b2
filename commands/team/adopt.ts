import { about, counted, defineCommand, flag, Text, v } from "../../lib/api.ts";
import { DATA_INPUT, teamAt } from "../../lib/server/team/inputs.ts";

export default defineCommand({
  name: "team adopt",
  summary: "Accept a repository's rewritten history, and serve it again",
  description:
    "The server stops showing a data branch that was rewritten or deleted, other than by `idd purge`. This accepts " +
    "what the remote holds now. If only the server still has some records, it names them and stops: add --yes to " +
    "drop them, or keep them with `idd team republish`.",
  section: "team",
  effect: "admin",
  needs: "nothing",
  input: v.strictObject({
    name: about("The repository's name", Text),
    yes: flag("Drop the records that only the server has"),
    ...DATA_INPUT,
  }),
  positionals: ["name"],
  examples: [{ about: "After a deliberate force-push", argv: ["acme/shop"] }],
  async run({ name, yes, data }, context) {
    const { repositories } = teamAt(context, data);
    const { branches, dropped } = await repositories.recover(
      name,
      { way: "adopt-remote", isConfirmed: yes },
      context,
    );
    return { adopted: branches, dropped };
  },
  render({ adopted, dropped }) {
    if (adopted.length === 0) return "No branch was rewritten.";
    const loss = dropped.length === 0 ? "" : `, and dropped ${counted(dropped.length, "record")}`;
    return `Adopted the remote's ${adopted.join(", ")}${loss}.`;
  },
});
