import { counted, defineCommand, v } from "../../lib/api.ts";
import { isExpired } from "../../lib/server/team/agents/tokens.ts";
import { DATA_INPUT, teamAt } from "../../lib/server/team/inputs.ts";
import {
  activeSessions,
  ALL_REPOSITORIES,
  DENIAL_TEXTS,
  unexpiredInvitations,
} from "../../lib/server/team/person.ts";
import { slackLinkOf } from "../../lib/server/team/slack/links.ts";

export default defineCommand({
  name: "team list",
  summary: "List the team server's repositories, people and tokens",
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
      slack: slackLinkOf(person)?.memberId,
    }));
    const revoked = team.people.listBlocked().map(({ name, account }) => ({ name, forge: account!.forge }));
    const tokens = team.tokens.list().map((token) => ({
      name: token.name,
      repository: team.repositories.list().find(({ id }) => id === token.repositoryId)?.name ?? null,
      expiresAt: new Date(token.expiresAt).toISOString(),
      expired: isExpired(token),
      usedAt: token.usedAt === undefined ? null : new Date(token.usedAt).toISOString(),
    }));
    return { repositories, people: people.sort((a, b) => a.name.localeCompare(b.name)), revoked, tokens };
  },
  render({ repositories, people, revoked, tokens }) {
    const repositoryLines = repositories.flatMap(({ name, url, notOnForge, unpublished, problems }) => [
      `  ${name}  ${url}`,
      ...unpublished === 0 ? [] : [`    ${counted(unpublished, "change")} not published`],
      ...notOnForge ? ["    its URL does not lead to the forge, so only invited people can use it"] : [],
      ...problems.map((problem) => `    ${problem}`),
    ]);
    const peopleLines = people.map(({ name, forge, access, sessions, invitations, suspended, slack }) => {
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
        slack && `${slack} in Slack`,
      ];
      return `  ${name}  ${status} (${details.filter(Boolean).join(", ")})`;
    });
    for (const { name, forge } of revoked) {
      peopleLines.push(`  ${name}  revoked (cannot sign in through ${forge})`);
    }
    const tokenLines = tokens.map(({ name, repository, expiresAt, expired, usedAt }) => {
      const rights = repository === null ? "its repository is no longer hosted" : `asks in ${repository}`;
      const use = usedAt === null ? "never used" : `last used ${usedAt.slice(0, 16).replace("T", " ")} UTC`;
      return `  ${name}  ${rights} (${use}, ${expired ? "expired" : "expires"} ${expiresAt.slice(0, 10)})`;
    });
    return [
      "Repositories",
      ...repositoryLines.length > 0 ? repositoryLines : ["  None. Add one with `idd team add <git-url>`."],
      "People",
      ...peopleLines.length > 0 ? peopleLines : ["  None. Invite someone with `idd team invite <person>`."],
      ...tokenLines.length > 0 ? ["Tokens", ...tokenLines] : [],
    ].join("\n");
  },
});
