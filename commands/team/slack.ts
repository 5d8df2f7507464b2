import { about, defineCommand, Refusal, Text, v } from "../../lib/api.ts";
import { DATA_INPUT, teamAt } from "../../lib/server/team/inputs.ts";
import { link, parseMemberId, personNamed, unlink } from "../../lib/server/team/slack/links.ts";
import { APP_TOKEN_VARIABLE, BOT_TOKEN_VARIABLE, MANIFEST } from "../../lib/server/team/slack/settings.ts";

const STEPS = [
  "At https://api.slack.com/apps, choose Create New App, then From a manifest, and paste the manifest.",
  "Under Basic Information, generate an app-level token with the scope connections:write. It starts with xapp-.",
  "Under Install App, install it in your workspace, and copy the bot token. It starts with xoxb-.",
  `Start \`idd team serve\` with the tokens in ${APP_TOKEN_VARIABLE} and ${BOT_TOKEN_VARIABLE}.`,
  "People link their accounts under Notifications in the viewer. Or do it for them, with " +
  "`idd team slack --link <person> --member <id>`.",
];

type Result = { manifest: object; steps: string[] } | { person: string; member: string | null };

export default defineCommand({
  name: "team slack",
  summary: "Print the Slack app's manifest and the steps to set it up, or link a person's account",
  description:
    "With a Slack app of the team's own, people get questions as direct messages and answer them there. The " +
    "server needs no public address. Whoever holds a linked account answers under that person's name.",
  section: "team",
  effect: "admin",
  needs: "nothing",
  input: v.strictObject({
    link: about("Link this person to the Slack account that --member names", v.optional(Text)),
    member: about("The member ID from their Slack profile", v.optional(Text)),
    unlink: about("End this person's link", v.optional(Text)),
    ...DATA_INPUT,
  }),
  examples: [
    { about: "Set the app up", argv: [] },
    {
      about: "For somebody who will never open the viewer",
      argv: ["--link", "Ada", "--member", "U012AB3CDE"],
    },
  ],
  async run(input, context): Promise<Result> {
    if (input.link !== undefined && input.unlink !== undefined) {
      throw new Refusal("give --link or --unlink, not both");
    }
    if ((input.link === undefined) !== (input.member === undefined)) {
      throw new Refusal("--link and --member go together");
    }
    const name = input.link ?? input.unlink;
    if (name === undefined) return { manifest: MANIFEST, steps: STEPS };

    const { people } = teamAt(context, input.data);
    const person = personNamed(people, name);
    if (input.member === undefined) {
      await unlink(people, person);
      return { person: person.name, member: null };
    }
    const memberId = parseMemberId(input.member);
    await link(people, person, { memberId });
    return { person: person.name, member: memberId };
  },
  render(result) {
    if ("manifest" in result) {
      const steps = result.steps.map((step, index) => `${index + 1}. ${step}`);
      return [JSON.stringify(result.manifest, null, 2), "", ...steps].join("\n");
    }
    return result.member === null
      ? `${result.person} is not linked to Slack.`
      : `${result.person} is linked to the Slack account ${result.member}.`;
  },
});
