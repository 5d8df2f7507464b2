import { type BridgeStatus, setUpBridge } from "../../lib/agents/bridge/setup.ts";
import { prepareAgents } from "../../lib/agents/install/connect.ts";
import { AGENT_NAMES, readAgentNames } from "../../lib/agents/names.ts";
import { type SetupOutcome, setupText } from "../../lib/agents/install/setup_text.ts";
import { about, type Context, defineCommand, Refusal, Text, v } from "../../lib/api.ts";
import { allowedTools } from "../../lib/mcp/allowed_tools.ts";
import { RepositoryId } from "../../lib/model/records/fields.ts";
import { refuseCredentials } from "../../lib/model/text/credentials.ts";
import { rememberClone } from "../../lib/project/known_clones.ts";
import { flag, isYes } from "../../lib/questions/inputs.ts";
import { setUp, type SetupRequest, type SetupResult } from "../../lib/setup/setup.ts";
import { findRepository } from "../../lib/storage/git/repository.ts";

export default defineCommand({
  name: "setup",
  summary: "Create or join a questionnaire, and connect agents",
  description:
    "The questionnaire is kept on a branch of its own, inside the git folder and apart from your branches. " +
    "With neither --remote nor --local, setup joins the remote's questionnaire if there is one. If there is none, " +
    "it asks you whether to publish there, and with no terminal it stays local. It fails if it cannot reach the " +
    "remote to look. --agent also writes each agent's MCP entry, hooks, permission for idd's tools, a skill and a " +
    "short block of instructions, and leaves the rest of those files as it is. It is safe to run again.",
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
  async run({ agent, user, dryRun, undo, noBridge, ...request }, context): Promise<SetupOutcome> {
    if (request.local && request.remote !== undefined) {
      throw new Refusal("--local and --remote exclude each other");
    }
    refuseCredentials({ title: request.title });
    const hasQuestionnaireFlags = Object.values(request).some(Boolean) || noBridge;
    if (undo && hasQuestionnaireFlags) {
      throw new Refusal("--undo goes only with --agent, --user and --dry-run");
    }

    const concernsAgents = agent.length > 0 || undo;
    if (!concernsAgents) {
      if (user || dryRun) throw new Refusal(`${user ? "--user" : "--dry-run"} goes with --agent or --undo`);
      const questionnaire = await setUpQuestionnaire(request, context);
      return { ...questionnaire, ...await configureBridge(context, noBridge) };
    }

    // The agents' files are checked first, so that a problem with one of them leaves nothing half set up.
    const names = readAgentNames(agent.length === 0 ? ["all"] : agent);
    const tools = await allowedTools(context.registry);
    const changeAgentFiles = await prepareAgents(context.cwd, { names, tools, user, dryRun, undo });
    const isForHomeOnly = user && !hasQuestionnaireFlags && findRepository(context.cwd) === undefined;
    if (undo || dryRun || isForHomeOnly) return { agents: await changeAgentFiles() };

    const questionnaire = await setUpQuestionnaire(request, context);
    const agents = await changeAgentFiles();
    return { ...questionnaire, agents, ...await configureBridge(context, noBridge) };
  },
  render: setupText,
});

/** Creates or joins the questionnaire. At a terminal, it asks before it publishes to a remote that was not named. */
async function setUpQuestionnaire(request: SetupRequest, context: Context): Promise<SetupResult> {
  const { prompt } = context;
  const confirm = prompt && (async (remote: string, url: string) => {
    const question = `Publish questions to ${remote} (${url})? All who can read it will see them. [y/N] `;
    return isYes(await prompt(question));
  });
  const result = await setUp(context, { ...request, confirm });
  rememberClone(findRepository(context.cwd));
  return result;
}

/** The bridge records what agents ask through their clients' own question tools. */
function configureBridge({ cwd }: Context, turnOff: boolean): Promise<BridgeStatus> {
  return setUpBridge(findRepository(cwd)!, cwd, turnOff);
}
