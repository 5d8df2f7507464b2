// Which coding agent a command runs under, as its client's variables tell.
import { cloneFolder, findRepository } from "../storage/git/repository.ts";
import { host } from "../host/mod.ts";
import { Agents } from "../presence/agents.ts";
import type { Client } from "../project/caller.ts";
import { AGENT_TITLES } from "./names.ts";
import { type Actor, LOCAL_PERSON, localAgent } from "../project/actor.ts";

/** Where a hook adds the session to a tool's arguments, for clients that do not tell their servers. */
export const SESSION_MEMBER = "_idd_session";

/** Gemini CLI names its session only to hooks. One of idd's runs just before each of its shell commands. */
function latestGeminiSession(cwd: string): string | undefined {
  const repository = findRepository(cwd);
  return repository && new Agents(cloneFolder(repository), () => new Date()).list()
    .find(({ tool, state }) => tool === AGENT_TITLES.gemini && state !== "gone")?.session;
}

/**
 * The agent whose shell runs this command. In every client but Codex, a command that a person types after `!` gets
 * the same variables, so it counts as the agent's. `CLAUDECODE` is no sign, as editors set it in people's terminals.
 */
export function shellClientName(): string | undefined {
  const isSet = (name: string) => Boolean(host.env(name));
  const isCodexModel = isSet("CODEX_TOOL_CALL_ID") || isSet("CODEX_CI");
  if (isSet("CODEX_THREAD_ID") && isCodexModel) return AGENT_TITLES.codex;
  if (isSet("OPENCODE") || isSet("OPENCODE_SESSION_ID")) return AGENT_TITLES.opencode;
  if (isSet("GEMINI_CLI")) return AGENT_TITLES.gemini;
  if (isSet("CLAUDE_CODE_SESSION_ID") || isSet("CLAUDE_CODE_CHILD_SESSION")) return AGENT_TITLES.claude;
  return undefined;
}

/** Who runs this command: the agent whose shell it runs in, or else the machine's user. */
export function actorOfShell(): Actor {
  const client = shellClientName();
  return client === undefined ? LOCAL_PERSON : localAgent(client);
}

/** A client that another one started has the variables of both. Claude Code is most often the outer one. */
export function clientOfShell(cwd: string): Client | undefined {
  const sessions = [
    [AGENT_TITLES.codex, host.env("CODEX_THREAD_ID")],
    [AGENT_TITLES.opencode, host.env("OPENCODE_SESSION_ID")],
    [AGENT_TITLES.gemini, host.env("GEMINI_CLI") && latestGeminiSession(cwd)],
    [AGENT_TITLES.claude, host.env("CLAUDE_CODE_SESSION_ID")],
  ] as const;
  const [tool, session] = sessions.find(([, session]) => session) ?? [];
  return session ? { tool, session } : undefined;
}
