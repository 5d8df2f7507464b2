// The table of agent clients that `idd setup --agent` can connect.
//
// To add a client:
// 1. Add its name and title to lib/agents/names.ts.
// 2. Describe its configuration files in a new file in this folder, and add it to the table below.
// 3. If it has hooks, list them in lib/agents/hooks/hooks.ts, and its question tools in lib/agents/bridge/tools/.
import type { AgentName } from "../../names.ts";
import { claude } from "./claude.ts";
import type { AgentClient } from "./client.ts";
import { codex } from "./codex.ts";
import { copilot } from "./copilot.ts";
import { cursor } from "./cursor.ts";
import { gemini } from "./gemini.ts";
import { opencode } from "./opencode.ts";

export const CLIENTS: Readonly<Record<AgentName, AgentClient>> = {
  claude,
  codex,
  gemini,
  cursor,
  opencode,
  copilot,
};
