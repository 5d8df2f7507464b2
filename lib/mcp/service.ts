// What `idd mcp` runs: an MCP server for an agent on this machine. Around the calls, it joins a fresh clone to its
// remote's questionnaire, notes which sessions are alive, and keeps the clone in sync. The agent may read and ask.
import { SERVER_INSTRUCTIONS } from "../../templates/agents.ts";
import { joinIfFresh } from "../agents/install/auto_join.ts";
import { toCommandError } from "../errors.ts";
import { host } from "../host/mod.ts";
import { localAgent, READ_AND_ASK } from "../project/actor.ts";
import type { ProjectLocation } from "../project/project.ts";
import { realFolder } from "../registry/files.ts";
import { readAttachmentInCheckout } from "./attachments.ts";
import { BackgroundSync } from "./background_sync.ts";
import { callTool, type RequestedLocation, type ToolCall } from "./call.ts";
import { hidesText, localClientOf, maxWaitMs } from "./clients.ts";
import { SessionTracker } from "./session_tracker.ts";
import { serveOnStdio, type StdioOptions } from "./stdio.ts";

export interface ServiceOptions extends Pick<StdioOptions, "registry" | "signal" | "report"> {
  /** Where a call runs unless its arguments name another folder or branch. */
  start: ProjectLocation;
  /** Whether a clone in which `setup` has not run joins the questionnaire on its remote. */
  joins: boolean;
}

/**
 * Starts joining a fresh clone, and returns a function for each call to await. It tries again, because the remote may
 * have been out of reach. It returns the message about having joined only once.
 */
function startJoining(
  { start, joins, report }: ServiceOptions,
  signal: AbortSignal,
): () => Promise<string | undefined> {
  const caller = { ...start, actor: localAgent(undefined), signal, now: () => new Date(), progress() {} };
  async function join(): Promise<string | undefined> {
    try {
      return joins ? await joinIfFresh(caller) : undefined;
    } catch (error) {
      report(toCommandError(error).message);
      return undefined;
    }
  }
  let lastAttempt = join();
  return () => {
    // Each attempt waits for the one before it, so that parallel calls do not join twice.
    const attempt = lastAttempt.then((message) => message ?? join());
    lastAttempt = attempt.then(() => undefined);
    return attempt;
  };
}

function resolveLocation(start: ProjectLocation, { cwd, branch }: RequestedLocation): ProjectLocation {
  if (cwd === undefined) return { cwd: realFolder(start.cwd, "."), branch: branch ?? start.branch };
  // The server's own `--branch` applies only in its own folder.
  return { cwd: realFolder(start.cwd, cwd), branch };
}

/** Serves until the client closes standard input or the signal is aborted. */
export async function runMcpService(options: ServiceOptions): Promise<void> {
  const { registry, signal, report, start } = options;
  const stop = new AbortController();
  const fallbackSession = `mcp-${host.randomHex(4)}`;
  const sync = new BackgroundSync(report);
  const sessionTracker = new SessionTracker(report);
  const claudeSession = host.env("CLAUDE_CODE_SESSION_ID");
  if (claudeSession) sessionTracker.expect(start.cwd, claudeSession);
  const ensureJoined = startJoining(options, stop.signal);

  const handleCall: StdioOptions["handleCall"] = async (entry, sender, call) => {
    const deadline = Date.now() + maxWaitMs(sender);
    let afterCall = () => {};
    const prepare: ToolCall["prepare"] = async (requested, addNote) => {
      const joinMessage = await ensureJoined();
      if (joinMessage !== undefined) addNote(joinMessage);
      const location = resolveLocation(start, requested);
      const client = localClientOf(sender, location.cwd, fallbackSession);
      sync.include(location);
      afterCall = await sessionTracker.noteCall(location, client);
      return {
        ...location,
        actor: localAgent(client.tool),
        permissions: READ_AND_ASK,
        client,
        session: host.env("IDD_SESSION") || client.session,
        deadline,
        readAttachment: readAttachmentInCheckout,
      };
    };
    try {
      return await callTool(entry, sender.args, { ...call, registry, prepare, hidesText: hidesText(sender) });
    } finally {
      afterCall();
    }
  };

  async function serve(): Promise<void> {
    try {
      await serveOnStdio({ registry, signal, report, handleCall, instructions: SERVER_INSTRUCTIONS });
    } finally {
      stop.abort();
      await sessionTracker.end();
    }
  }
  await Promise.all([serve(), sync.run(start, stop.signal)]);
}
