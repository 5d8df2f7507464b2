// Who calls the server: which client, which of its sessions, and how long it lets a call take.
import * as v from "valibot";
import { clientOfShell, SESSION_MEMBER } from "../agents/identity.ts";
import { AGENT_TITLES } from "../agents/names.ts";
import { host } from "../host/mod.ts";
import { SessionId } from "../model/records/fields.ts";
import { oneLine } from "../model/text/text.ts";
import type { Client } from "../project/caller.ts";

/** What a request says of its sender. */
export interface Sender {
  info: { name?: string; title?: string } | undefined;
  meta: Record<string, unknown>;
  args: Record<string, unknown>;
}

/** Many clients give up at 60 s, and after a wait there is a blocked mark to take down. */
const WAIT_SECONDS = 45;

/** By the name that each gives itself. Every wait that ends unanswered costs a request to the model. */
const KNOWN_CLIENTS = new Map<string, { tool: string; waitSeconds: number; hidesText?: boolean }>([
  ["claude-code", { tool: AGENT_TITLES.claude, waitSeconds: 3600, hidesText: true }],
  // These two have limits of 300 and 600 seconds, which progress does not extend.
  ["codex-mcp-client", { tool: AGENT_TITLES.codex, waitSeconds: 285, hidesText: true }],
  ["gemini-cli-mcp-client", { tool: AGENT_TITLES.gemini, waitSeconds: 580 }],
  ["opencode", { tool: AGENT_TITLES.opencode, waitSeconds: 3600 }],
]);

export const hidesText = ({ info }: Sender): boolean =>
  KNOWN_CLIENTS.get(info?.name ?? "")?.hidesText ?? false;

export function waitMsOf({ info }: Sender): number {
  const chosen = Number(host.env("IDD_MCP_WAIT_SECONDS"));
  return (chosen > 0 ? chosen : KNOWN_CLIENTS.get(info?.name ?? "")?.waitSeconds ?? WAIT_SECONDS) * 1000;
}

/** `madeUp` is the session where the client names none. */
export function clientOf({ info, meta, args }: Sender, cwd: string, madeUp: string): Client {
  const known = KNOWN_CLIENTS.get(info?.name ?? "")?.tool;
  const inherited = clientOfShell(cwd);
  // A client that another one started has inherited that one's variables.
  const fromShell = known === undefined || known === inherited?.tool ? inherited : undefined;
  const session = [meta.threadId, args[SESSION_MEMBER], fromShell?.session].find((id) => v.is(SessionId, id));
  const ownName = oneLine(String(info?.title ?? info?.name ?? "")).slice(0, 40).toWellFormed() || undefined;
  return { tool: known ?? fromShell?.tool ?? ownName, session: session ?? madeUp };
}
