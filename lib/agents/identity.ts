// Finds out whether a command is run by a coding agent, and by which one. An agent's client, such as Claude Code, sets
// environment variables in the shell that it gives the agent.
import { host } from "../host/mod.ts";
import { Agents } from "../presence/agents.ts";
import { type Actor, LOCAL_PERSON, localAgent } from "../project/actor.ts";
import type { Client } from "../project/caller.ts";
import { cloneFolder, findRepository } from "../storage/git/repository.ts";
import { AGENT_TITLES } from "./names.ts";

/** Some clients do not tell an MCP server their session. A hook then adds it to a tool's arguments, under this name. */
export const SESSION_MEMBER = "_idd_session";

/**
 * Returns the name of the client whose agent runs this command, or undefined if a person runs it. In every client but
 * Codex, a command that a person types after `!` gets the same variables, so it counts as the agent's. `CLAUDECODE` is
 * ignored, because editors set it in people's terminals too.
 */
export function shellClientName(): string | undefined {
  const isSet = (name: string) => Boolean(host.env(name));
  const isCodexModel = isSet("CODEX_TOOL_CALL_ID") || isSet("CODEX_CI");
  if (isSet("CODEX_THREAD_ID") && isCodexModel) return AGENT_TITLES.codex;
  if (isSet("OPENCODE") || isSet("OPENCODE_SESSION_ID")) return AGENT_TITLES.opencode;
  if (isSet("GEMINI_CLI")) return AGENT_TITLES.gemini;
  if (isSet("COPILOT_AGENT_SESSION_ID")) return AGENT_TITLES.copilot;
  if (isSet("CLAUDE_CODE_SESSION_ID") || isSet("CLAUDE_CODE_CHILD_SESSION")) return AGENT_TITLES.claude;
  return undefined;
}

/** Returns who runs this command: the agent in whose shell it runs, or else the machine's user. */
export function actorOfShell(): Actor {
  const client = shellClientName();
  return client === undefined ? LOCAL_PERSON : localAgent(client);
}

/**
 * Gemini CLI tells its session only to hooks. One of idd's hooks runs just before each of its shell commands, so the
 * session is the one that was sighted last.
 */
function latestGeminiSession(cwd: string): string | undefined {
  const repository = findRepository(cwd);
  if (repository === undefined) return undefined;
  const agents = new Agents(cloneFolder(repository), () => new Date()).list();
  return agents.find(({ tool, state }) => tool === AGENT_TITLES.gemini && state !== "gone")?.session;
}

/**
 * Returns the client and the session in whose shell this command runs. A client that another one has started has the
 * variables of both. Claude Code is most often the outer one, so it is tried last.
 */
export function clientOfShell(cwd: string): Client | undefined {
  const candidates = [
    { tool: AGENT_TITLES.codex, session: host.env("CODEX_THREAD_ID") },
    { tool: AGENT_TITLES.opencode, session: host.env("OPENCODE_SESSION_ID") },
    { tool: AGENT_TITLES.gemini, session: host.env("GEMINI_CLI") && latestGeminiSession(cwd) },
    { tool: AGENT_TITLES.copilot, session: host.env("COPILOT_AGENT_SESSION_ID") },
    { tool: AGENT_TITLES.claude, session: host.env("CLAUDE_CODE_SESSION_ID") },
  ];
  for (const { tool, session } of candidates) {
    if (session) return { tool, session };
  }
  return undefined;
}
