import { about, defineCommand, Text, v } from "../../lib/api.ts";
import { DATA_INPUT, teamAt } from "../../lib/server/team/inputs.ts";

export default defineCommand({
  name: "team add",
  summary: "Host a repository's questions for people who have no clone",
  description:
    "Keeps a bare copy of its data branches, and none of its code. This user's git must be able to fetch and " +
    "push with no prompt. If the repository has no questionnaire, an empty one is pushed. A running server " +
    "shows it at once.",
  section: "team",
  effect: "admin",
  needs: "nothing",
  input: v.strictObject({
    url: about("The repository's git URL", Text),
    name: about("What to call it (default: owner/name, from the URL)", v.optional(Text)),
    ...DATA_INPUT,
  }),
  positionals: ["url"],
  examples: [{ about: "Host a repository", argv: ["git@github.com:acme/shop.git"] }],
  async run({ url: given, name: wanted, data }, context) {
    const { name, url, created } = await teamAt(context, data).repositories.add(given, wanted, context);
    return { name, url, created };
  },
  render: ({ name, url, created }) =>
    [
      `Added ${name} (${url}).`,
      ...created
        ? ["It had no questionnaire, so an empty one was pushed. Agents' clones join it with `idd setup`."]
        : [],
      "Next: `idd team serve`, and `idd team invite <person>`.",
    ].join("\n"),
});
