import { about, defineCommand, flag, Text, v } from "../lib/api.ts";
import { forPhones } from "../lib/server/phones.ts";
import { DATA_INPUT, teamAt } from "../lib/server/team/inputs.ts";
import { EVERY, INVITATION_DAYS, invitationLink } from "../lib/server/team/people.ts";
import { USUAL_ADDRESS } from "../lib/server/team/team.ts";

export default defineCommand({
  name: "team invite",
  summary: "Print a link that signs a person in to the team server",
  description:
    `The link works once, for ${INVITATION_DAYS} days, and the person needs no account. Their answers carry the ` +
    "name that you give. Invite them again for another device: the latest invitation sets what they may do on all.",
  section: "setup",
  effect: "admin",
  needs: "nothing",
  input: v.strictObject({
    person: about("Their name", Text),
    repo: about("Only this repository (default: all, also those added later)", v.optional(v.array(Text), [])),
    readOnly: flag("Let them read, but not answer"),
    ...DATA_INPUT,
  }),
  positionals: ["person"],
  examples: [
    { about: "Someone who decides", argv: ["Ada"] },
    { about: "Someone who follows one project", argv: ["Bo", "--repo", "acme/shop", "--read-only"] },
  ],
  async run({ person, repo, readOnly, data }, context) {
    const team = teamAt(context, data);
    const role = readOnly ? "read" as const : "write" as const;
    const chosen = repo.map((name) => team.repositories.named(name));
    const ids = chosen.length === 0 ? [EVERY] : chosen.map(({ id }) => id);
    const { address } = team.server.read();
    const { name, code, expiresAt } = await team.people.invite(
      person,
      Object.fromEntries(ids.map((id) => [id, role])),
    );
    if (address === undefined) {
      context.progress("`idd team serve` has not run yet, so the link has its default address");
    }
    return {
      url: invitationLink(address ?? USUAL_ADDRESS, code),
      person: name,
      role,
      repositories: chosen.length === 0 ? null : chosen.map(({ name }) => name),
      expiresAt: new Date(expiresAt).toISOString(),
    };
  },
  render: ({ url, person, role, repositories, expiresAt }) =>
    [
      `Send this link to ${person}, and to nobody else: ${url}`,
      ...forPhones(url),
      `It works once, until ${expiresAt.slice(0, 10)}. ${person} may ${
        role === "read" ? "read" : "answer in"
      } ` +
      `${repositories?.join(", ") ?? "every repository, also those added later"}.`,
    ].join("\n"),
});
