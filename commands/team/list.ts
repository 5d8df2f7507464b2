import { counted, defineCommand, v } from "../../lib/api.ts";
import { DATA_INPUT, teamAt } from "../../lib/server/team/inputs.ts";
import {
  activeSessions,
  ALL_REPOSITORIES,
  DENIAL_TEXTS,
  unexpiredInvitations,
} from "../../lib/server/team/person.ts";

export default defineCommand({
  name: "team list",
  summary: "List the team server's repositories and people",
  section: "team",
  effect: "read",
  needs: "nothing",
  input: v.strictObject(DATA_INPUT),
  examples: [{ about: "See who may do what", argv: [] }],
  run({ data }, context) {
    const team = teamAt(context, data);
    const { notOnForge = [] } = team.server.read();
    const repositories = team.repositories.list().map((hosted) => (
      {
        name: hosted.name,
        url: hosted.url,
        notOnForge: notOnForge.includes(hosted.id) || undefined,
        ...team.repositories.conditionOf(hosted),
      }
    ));
    const people = team.people.list().map((person) => ({
      name: person.name,
      forge: person.account?.forge,
      access: person.roles[ALL_REPOSITORIES]
        ? { [ALL_REPOSITORIES]: person.roles[ALL_REPOSITORIES] }
        : Object.fromEntries(team.accessOf(person).map(({ name, role }) => [name, role])),
      sessions: activeSessions(person).length,
      invitations: unexpiredInvitations(person).length,
      suspended: person.suspended,
    }));
    const revoked = team.people.listBlocked().map(({ name, account }) => ({ name, forge: account!.forge }));
    return { repositories, people: people.sort((a, b) => a.name.localeCompare(b.name)), revoked };
  },
  render({ repositories, people, revoked }) {
    const repositoryLines = repositories.flatMap(({ name, url, notOnForge, unpublished, problems }) => [
      `  ${name}  ${url}`,
      ...unpublished === 0 ? [] : [`    ${counted(unpublished, "change")} not published`],
      ...notOnForge ? ["    its URL does not lead to the forge, so only invited people can use it"] : [],
      ...problems.map((problem) => `    ${problem}`),
    ]);
    const peopleLines = people.map(({ name, forge, access, sessions, invitations, suspended }) => {
      const rights = Object.entries(access).map(([repository, role]) => {
        const verb = role === "read" ? "reads" : "answers in";
        return `${verb} ${repository === ALL_REPOSITORIES ? "every repository" : repository}`;
      });
      const status = suspended
        ? `suspended, as ${DENIAL_TEXTS[suspended]}`
        : rights.join(", ") || "no access";
      const details = [
        counted(sessions, "session"),
        invitations > 0 && counted(invitations, "unused invitation"),
        forge && `through ${forge}`,
      ];
      return `  ${name}  ${status} (${details.filter(Boolean).join(", ")})`;
    });
    for (const { name, forge } of revoked) {
      peopleLines.push(`  ${name}  revoked (cannot sign in through ${forge})`);
    }
    return [
      "Repositories",
      ...repositoryLines.length > 0 ? repositoryLines : ["  None. Add one with `idd team add <git-url>`."],
      "People",
      ...peopleLines.length > 0 ? peopleLines : ["  None. Invite someone with `idd team invite <person>`."],
    ].join("\n");
  },
});
