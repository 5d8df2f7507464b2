import { about, counted, defineCommand, flag, Text, v } from "../../lib/api.ts";
import { DATA_INPUT, teamAt } from "../../lib/server/team/inputs.ts";

export default defineCommand({
  name: "team republish",
  summary: "Put back what a repository's remote has lost, and serve it again",
  description:
    "After a data branch was deleted or rewritten by mistake, this publishes everything that the server's copy " +
    "holds, and keeps what is new on the remote. Purged records stay purged.",
  section: "team",
  effect: "admin",
  needs: "nothing",
  input: v.strictObject({
    name: about("The repository's name", Text),
    yes: flag("Drop the purged records, if there are too many for idd to drop without asking"),
    ...DATA_INPUT,
  }),
  positionals: ["name"],
  examples: [{ about: "After somebody deleted idd-main", argv: ["acme/shop"] }],
  async run({ name, yes, data }, context) {
    const { repositories } = teamAt(context, data);
    const { branches, dropped } = await repositories.recover(
      name,
      { way: "republish", isConfirmed: yes },
      context,
    );
    return { republished: branches, dropped };
  },
  render({ republished, dropped }) {
    if (republished.length === 0) return "No branch was rewritten.";
    const loss = dropped.length === 0 ? "" : `, without ${counted(dropped.length, "purged record")}`;
    return `Published ${republished.join(", ")} again${loss}.`;
  },
});
