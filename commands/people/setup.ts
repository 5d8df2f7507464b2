import { type BridgeStatus, setUpBridge } from "../../lib/agents/bridge/setup.ts";
import { prepareAgents } from "../../lib/agents/install/connect.ts";
import { AGENT_NAMES, readAgentNames } from "../../lib/agents/names.ts";
import { type AgentsResult, agentsText } from "../../lib/agents/install/report.ts";
import { about, type Context, defineCommand, Refusal, Text, v } from "../../lib/api.ts";
import { findRepository } from "../../lib/storage/git/repository.ts";
import { allowedTools } from "../../lib/mcp/allowed_tools.ts";
import { refuseCredentials } from "../../lib/model/text/credentials.ts";
import { RepositoryId } from "../../lib/model/records/fields.ts";
import { flag, isYes } from "../../lib/questions/inputs.ts";
import { rememberClone } from "../../lib/project/known_clones.ts";
import { setUp, type SetupRequest, type SetupResult } from "../../lib/setup/setup.ts";

const DONE = { created: "Created", joined: "Joined", unchanged: "Kept" };

function destination({ remote, url, published, unpublishedBecause }: SetupResult): string {
  if (remote === null) {
    return "Questions stay in this clone. To share them, run `idd setup --remote <name|url>`.";
  }
  const audience = `Questions are published to ${remote} (${url}), where all who can read it will see them.`;
  return published ? audience : `${audience}\nNot published yet: ${unpublishedBecause}`;
}

function serverText({ url, adopted }: NonNullable<SetupResult["server"]>): string {
  return adopted
    ? `The team server is ${url}. This clone tells it of each push, and hears of answers from it.`
    : `The team server is ${url}. It has no HTTPS, so this clone does not contact it, and polls instead.`;
}

async function setUpQuestionnaire(request: SetupRequest, context: Context): Promise<SetupResult> {
  const { prompt } = context;
  const confirm = prompt && (async (remote: string, url: string) => {
    const reply = await prompt(
      `Publish questions to ${remote} (${url})? All who can read it will see them. [y/N] `,
    );
    return isYes(reply);
  });
  const result = await setUp(context, { ...request, confirm });
  rememberClone(findRepository(context.cwd));
  return result;
}

function bridgeText({ bridge, bridgeContext, remote }: SetupResult & BridgeStatus): string {
  if (!bridge) {
    return "The bridge is off: agents' own question tools are not recorded. `idd config bridge on` starts it.";
  }
  const where = remote === null ? "in this clone" : `on ${remote}`;
  const recorded = "The bridge is on: what an agent asks through its own question tool is recorded " +
    `${where}, with the answer,\neven one given in the terminal. \`idd config bridge off\` stops that.`;
  if (!bridgeContext) return recorded;
  return `${recorded}\nEach such question also quotes what the model wrote just before it, up to 2,000 characters.\n` +
    "`idd config bridge-context off` stops that.";
}

function nextStep(
  { action, agents }: Partial<SetupResult> & { agents?: AgentsResult },
  perBranch: boolean,
): string[] {
  if (agents === undefined) {
    return action === "unchanged" || perBranch ? [] : [
      `Next: connect your agents with \`idd setup --agent ${AGENT_NAMES.join(",")}\` (any of them),`,
      "and answer them with `idd serve` or `idd reply`.",
    ];
  }
  return agents.undo || agents.dryRun
    ? []
    : ["Next: restart your agents, and answer them with `idd serve` or `idd reply`."];
}

export default defineCommand({
  name: "setup",
  summary: "Create or join a questionnaire, and connect agents",
  description:
    "The questionnaire lives on a branch of its own, which idd keeps apart from yours, inside the git folder. " +
    "With neither --remote nor --local, setup joins a remote that already has one, else asks you, else stays " +
    "local; it fails if it cannot reach the remote to look. --agent also writes each agent's MCP entry, hooks, permission for idd's tools, a skill and a short " +
    "block of instructions, and keeps " +
    "all else in those files. It is safe to run again.",
  section: "people",
  effect: "admin",
  needs: "nothing",
  input: v.strictObject({
    agent: about(
      `Connect agents, with commas between: ${AGENT_NAMES.join(", ")}, or all`,
      v.optional(v.array(v.string()), []),
    ),
    user: flag("Connect them in your home folder, for every project, and touch no tracked file"),
    dryRun: flag("Say what --agent or --undo would change, and change nothing"),
    undo: flag("Disconnect the agents (default: all); the questionnaire stays"),
    noBridge: flag("Do not record what agents ask through their own question tools in this clone"),
    remote: about("Publish questions to this remote: a name or a URL", v.optional(Text)),
    local: flag("Keep questions in this clone"),
    perBranch: flag("Give the current code branch a questionnaire of its own"),
    title: about("A new questionnaire's title", v.optional(Text)),
    repositoryId: about(
      "The repository's number, such as GitHub's (default: from the root commit)",
      v.optional(RepositoryId),
    ),
  }),
  examples: [
    { about: "Share questions through origin", argv: ["--remote", "origin"] },
    { about: "Work alone", argv: ["--local"] },
    { about: "Connect two agents", argv: ["--agent", "claude,codex"] },
    { about: "See what disconnecting one would change", argv: ["--agent", "codex", "--undo", "--dry-run"] },
  ],
  async run(
    { agent, user, dryRun, undo, noBridge, ...request },
    context,
  ): Promise<(SetupResult | { action?: undefined }) & { agents?: AgentsResult } & BridgeStatus> {
    if (request.local && request.remote !== undefined) {
      throw new Refusal("--local and --remote exclude each other");
    }
    refuseCredentials({ title: request.title });
    const isAboutQuestionnaire = Object.values(request).some(Boolean) || noBridge;
    if (undo && isAboutQuestionnaire) {
      throw new Refusal("--undo goes only with --agent, --user and --dry-run");
    }
    const configureBridge = () => setUpBridge(findRepository(context.cwd)!, context.cwd, noBridge);
    if (agent.length === 0 && !undo) {
      if (user || dryRun) throw new Refusal(`${user ? "--user" : "--dry-run"} goes with --agent or --undo`);
      return { ...await setUpQuestionnaire(request, context), ...await configureBridge() };
    }
    const names = readAgentNames(agent.length === 0 ? ["all"] : agent);
    const tools = await allowedTools(context.registry);
    const apply = await prepareAgents(context.cwd, { names, tools, user, dryRun, undo });
    const isForHomeAlone = user && !isAboutQuestionnaire && findRepository(context.cwd) === undefined;
    if (undo || dryRun || isForHomeAlone) return { agents: await apply() };
    const questionnaire = await setUpQuestionnaire(request, context);
    const agents = await apply();
    return { ...questionnaire, agents, ...await configureBridge() };
  },
  render: (result, { perBranch }) =>
    [
      ...result.action === undefined ? [] : [
        `${DONE[result.action]} the questionnaire ${result.branch}.`,
        destination(result),
        ...result.server === undefined ? [] : [serverText(result.server)],
      ],
      ...result.agents === undefined ? [] : [agentsText(result.agents)],
      ...result.action === undefined || result.bridge === undefined ? [] : [bridgeText(result)],
      ...nextStep(result, perBranch),
    ].join("\n"),
});
