import { about, defineCommand, Refusal, Text, v } from "../../lib/api.ts";
import { CLIENT_NAMES, setupFor } from "../../lib/server/team/agents/client_setup.ts";
import { DEFAULT_TOKEN_DAYS, MAX_TOKEN_DAYS } from "../../lib/server/team/agents/tokens.ts";
import { DATA_INPUT, teamAt } from "../../lib/server/team/inputs.ts";
import { hasName } from "../../lib/server/team/person.ts";
import { isLoopbackName } from "../../lib/project/addresses.ts";

const DAYS_PROBLEM = `must be more than 0 and at most ${MAX_TOKEN_DAYS} days`;

export default defineCommand({
  name: "team token",
  summary: "Make a token for agents that cannot push",
  description:
    "With it, an agent in a sandbox asks through the team server. It reads every record of one repository, and " +
    "can never answer. The token is printed once; the server keeps only its hash.",
  section: "team",
  effect: "admin",
  needs: "nothing",
  input: v.strictObject({
    name: about("What people see its agents as, such as claude-web", Text),
    repo: about("The repository that it opens", Text),
    expires: about(
      "How many days it lasts",
      v.optional(
        v.pipe(v.number(), v.gtValue(0, DAYS_PROBLEM), v.maxValue(MAX_TOKEN_DAYS, DAYS_PROBLEM)),
        DEFAULT_TOKEN_DAYS,
      ),
    ),
    client: about("Also print how to set up this client or service", v.optional(v.picklist(CLIENT_NAMES))),
    ...DATA_INPUT,
  }),
  positionals: ["name"],
  examples: [
    {
      about: "For Claude Code on the web",
      argv: ["claude-web", "--repo", "acme/shop", "--client", "claude-web"],
    },
    { about: "For one week", argv: ["trial", "--repo", "acme/shop", "--expires", "7"] },
  ],
  async run({ name, repo, expires, client, data }, context) {
    const team = teamAt(context, data);
    const repository = team.repositories.named(repo);
    if (team.people.list().some((person) => hasName(person, name))) {
      throw new Refusal(`${name} is a person's name here`, { code: "taken", hint: "Choose another name." });
    }
    const { token, secret } = await team.tokens.issue(name, repository.id, expires);
    const url = new URL(team.address());
    if (isLoopbackName(url.hostname)) {
      context.progress(
        "only this machine reaches the server; a cloud agent needs a proxy and `--public-url`",
      );
    } else if (url.protocol !== "https:") {
      context.progress("the server has no HTTPS address, so others on its network can read the token");
    }
    return {
      token: secret,
      name: token.name,
      repository: repository.name,
      url: url.href,
      expiresAt: new Date(token.expiresAt).toISOString(),
      setup: client && setupFor(client, url, secret),
    };
  },
  render({ token, name, repository, url, expiresAt, setup }) {
    const usage =
      `IDD_URL=${url}\nIDD_TOKEN=${token}\n\nMCP clients connect to ${url}mcp with the token as bearer.`;
    return [
      `The token ${name} reads every record of ${repository}, and asks there, until ${
        expiresAt.slice(0, 10)
      }. ` +
      "It is not shown again.",
      setup ?? usage,
    ].join("\n\n");
  },
});
