// The agent clients that idd knows: their names on the command line, and their titles in messages.
import { Refusal } from "../errors.ts";

export const AGENT_NAMES = ["claude", "codex", "gemini", "cursor", "opencode", "copilot"] as const;

export type AgentName = typeof AGENT_NAMES[number];

export const AGENT_TITLES: Readonly<Record<AgentName, string>> = {
  claude: "Claude Code",
  codex: "Codex",
  gemini: "Gemini CLI",
  cursor: "Cursor",
  opencode: "OpenCode",
  copilot: "Copilot CLI",
};

/** Reads the values of `--agent`, such as `claude,codex` or `all`. Returns each client once, in the order above. */
export function readAgentNames(lists: readonly string[]): AgentName[] {
  const given = lists
    .flatMap((list) => list.split(","))
    .map((name) => name.trim().toLowerCase())
    .filter((name) => name !== "");
  const hint = `Choose from ${AGENT_NAMES.join(", ")}, or all.`;
  if (given.length === 0) throw new Refusal("--agent names no agent", { hint });
  const unknown = given.find((name) => name !== "all" && !AGENT_NAMES.includes(name as AgentName));
  if (unknown !== undefined) throw new Refusal(`unknown agent ${unknown.slice(0, 60)}`, { hint });
  return AGENT_NAMES.filter((name) => given.includes(name) || given.includes("all"));
}
