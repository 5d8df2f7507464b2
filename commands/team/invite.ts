import { about, defineCommand, flag, Refusal, Text, v } from "../../lib/api.ts";
import { qrCodeLines } from "../../lib/server/qr_code.ts";
import { DATA_INPUT, teamAt } from "../../lib/server/team/inputs.ts";
import {
  ALL_REPOSITORIES,
  INVITATION_DAYS,
  invitedRole,
  type RightsChange,
} from "../../lib/server/team/person.ts";
import type { Team } from "../../lib/server/team/team.ts";

interface RightsFlags {
  repo: string[];
  allRepos?: boolean;
  readOnly?: boolean;
  readWrite?: boolean;
}

function rightsChangeOf(team: Team, { repo, allRepos, readOnly, readWrite }: RightsFlags): RightsChange {
  if (readOnly && readWrite) throw new Refusal("give --read-only or --read-write, not both");
  if (allRepos && repo.length > 0) throw new Refusal("give --repo or --all-repos, not both");
  const change: RightsChange = {};
  if (readOnly) change.role = "read";
  if (readWrite) change.role = "write";
  if (allRepos) change.repositoryIds = [ALL_REPOSITORIES];
  if (repo.length > 0) change.repositoryIds = repo.map((name) => team.repositories.named(name).id);
  return change;
}

export default defineCommand({
  name: "team invite",
  summary: "Print a link that signs a person in to the team server",
  description:
    `The link works once, for ${INVITATION_DAYS} days, and the person needs no account. Their answers carry the ` +
    "name that you give. A new person may answer in every repository, unless the flags say otherwise. Invite " +
    "them again for another device: they keep their rights, except for what the flags change, on all devices.",
  section: "team",
  effect: "admin",
  needs: "nothing",
  input: v.strictObject({
    person: about("Their name", Text),
    repo: about("Let them use only this repository", v.optional(v.array(Text), [])),
    allRepos: flag("Let them use every repository, also those added later"),
    readOnly: flag("Let them read, but not answer"),
    readWrite: flag("Let them answer too"),
    ...DATA_INPUT,
  }),
  positionals: ["person"],
  examples: [
    { about: "Someone who decides", argv: ["Ada"] },
    { about: "Someone who follows one project", argv: ["Bo", "--repo", "acme/shop", "--read-only"] },
    { about: "Let them answer in the repositories that they have", argv: ["Bo", "--read-write"] },
  ],
  async run({ person: name, data, ...flags }, context) {
    const team = teamAt(context, data);
    const { person, code, expiresAt } = await team.people.invite(name, rightsChangeOf(team, flags));
    if (team.server.read().address === undefined) {
      context.progress("`idd team serve` has not run yet, so the link has its default address");
    }
    return {
      url: `${team.address()}join/${code}`,
      person: person.name,
      role: invitedRole(person.roles),
      repositories: ALL_REPOSITORIES in person.roles ? null : team.accessOf(person).map(({ name }) => name),
      expiresAt: new Date(expiresAt).toISOString(),
    };
  },
  render({ url, person, role, repositories, expiresAt }) {
    const verb = role === "read" ? "read" : "answer in";
    const where = repositories?.join(", ") ?? "every repository, also those added later";
    const rights = where === ""
      ? `${person}'s repositories are no longer hosted; give them others with --repo.`
      : `${person} may ${verb} ${where}.`;
    return [
      `Send this link to ${person}, and to nobody else: ${url}`,
      ...qrCodeLines(url),
      `It works once, until ${expiresAt.slice(0, 10)}. ${rights}`,
    ].join("\n");
  },
});
