// Recognises the client that an MCP request comes from (Claude Code, Codex and so on), which of its sessions sent it,
// and how long it lets a call take.
import * as v from "valibot";
import { clientOfShell, SESSION_MEMBER } from "../agents/identity.ts";
import { AGENT_TITLES } from "../agents/names.ts";
import { host } from "../host/mod.ts";
import { SessionId } from "../model/records/fields.ts";
import { oneLine } from "../model/text/text.ts";
import type { Client } from "../project/caller.ts";

/** The parts of a request that can tell who sent it. */
export interface Sender {
  /** How the client introduces itself. */
  info: { name?: string; title?: string } | undefined;
  /** The request's `_meta`, in which Codex names its session. */
  meta: Record<string, unknown>;
  /** The tool's arguments, to which a hook may have added the session. */
  args: Record<string, unknown>;
}

interface KnownClient {
  title: string;
  /** Each wait that ends unanswered costs a request to the model, so this is as long as the client allows. */
  waitSeconds: number;
  /** Set if the client shows its model only the structured part of a result. */
  hidesText?: boolean;
}

/** Many clients give up after 60 seconds, and a wait needs some time at its end to mark the question as not blocking. */
const DEFAULT_WAIT_SECONDS = 45;
const MAX_TITLE_LENGTH = 40;

/** The keys are the names by which the clients introduce themselves. */
const KNOWN_CLIENTS = new Map<string, KnownClient>([
  ["claude-code", { title: AGENT_TITLES.claude, waitSeconds: 3600, hidesText: true }],
  // These two have limits of 300 and 600 seconds, which progress notifications do not extend.
  ["codex-mcp-client", { title: AGENT_TITLES.codex, waitSeconds: 285, hidesText: true }],
  ["gemini-cli-mcp-client", { title: AGENT_TITLES.gemini, waitSeconds: 580 }],
  ["opencode", { title: AGENT_TITLES.opencode, waitSeconds: 3600 }],
  ["copilot-cli", { title: AGENT_TITLES.copilot, waitSeconds: 3600 }],
]);

function knownClient({ info }: Sender): KnownClient | undefined {
  return KNOWN_CLIENTS.get(info?.name ?? "");
}

/** Whether the client shows its model only the structured part of a result. */
export function hidesText(sender: Sender): boolean {
  return knownClient(sender)?.hidesText ?? false;
}

/** Returns how long a call may wait for a person, in milliseconds. */
export function maxWaitMs(sender: Sender): number {
  const chosenSeconds = Number(host.env("IDD_MCP_WAIT_SECONDS"));
  if (chosenSeconds > 0) return chosenSeconds * 1000;
  return (knownClient(sender)?.waitSeconds ?? DEFAULT_WAIT_SECONDS) * 1000;
}

/** Returns the title that an unknown client gives itself, in a form that can be stored. */
function selfGivenTitle({ info }: Sender): string | undefined {
  const title = oneLine(String(info?.title ?? info?.name ?? ""));
  return title.slice(0, MAX_TITLE_LENGTH).toWellFormed() || undefined;
}

/** Returns the title of a client of which nothing is known but its request. */
export function titleOf(sender: Sender): string | undefined {
  return knownClient(sender)?.title ?? selfGivenTitle(sender);
}

/**
 * Identifies the client that started this process, from its request and the environment that it passed on.
 * `fallbackSession` is used if neither names a session.
 */
export function localClientOf(sender: Sender, cwd: string, fallbackSession: string): Client {
  const knownTitle = knownClient(sender)?.title;
  const inEnvironment = clientOfShell(cwd);
  // A client that another one started has inherited that one's variables, which then say nothing about the sender.
  const isSameClient = knownTitle === undefined || knownTitle === inEnvironment?.tool;
  const inherited = isSameClient ? inEnvironment : undefined;
  const candidates = [sender.meta.threadId, sender.args[SESSION_MEMBER], inherited?.session];
  return {
    tool: knownTitle ?? inherited?.tool ?? selfGivenTitle(sender),
    session: candidates.find((id) => v.is(SessionId, id)) ?? fallbackSession,
  };
}
