// What `idd mcp` does around its calls: joining, knowing the agent, and syncing in the background.
import { SERVER_INSTRUCTIONS } from "../../templates/agents.ts";
import { joinIfFresh } from "../agents/install/auto_join.ts";
import { toCommandError } from "../errors.ts";
import { host } from "../host/mod.ts";
import type { Registry } from "../registry/types.ts";
import { SessionTracker } from "./session_tracker.ts";
import { BackgroundSync } from "./background_sync.ts";
import { type Call, callTool } from "./call.ts";
import { clientOf, hidesText, waitMsOf } from "./callers.ts";
import { serve, type ServerOptions } from "./server.ts";
import { localAgent, READ_AND_ASK } from "../project/actor.ts";
import { realFolder } from "../registry/files.ts";
import { readAttachmentInCheckout } from "./attachments.ts";

export interface ServiceOptions extends Pick<ServerOptions, "signal" | "report"> {
  registry: Registry;
  /** Where calls run unless they name a place. */
  start: { cwd: string; branch: string | undefined };
  joins: boolean;
}

export async function runService({ registry, signal, report, start, joins }: ServiceOptions): Promise<void> {
  const madeUpSession = `mcp-${host.randomHex(4)}`;
  const stop = new AbortController();
  const sync = new BackgroundSync(report);
  const sessionTracker = new SessionTracker(report);
  const claudeSession = host.env("CLAUDE_CODE_SESSION_ID");
  if (claudeSession) sessionTracker.expect(start.cwd, claudeSession);

  const joiner = {
    ...start,
    actor: localAgent(undefined),
    signal: stop.signal,
    deadline: undefined,
    now: () => new Date(),
    progress() {},
  };
  const join = () =>
    joins ? joinIfFresh(joiner).catch((error) => void report(toCommandError(error).message)) : undefined;
  // The first call tells of it. Each call tries again, since the remote may have been out of reach.
  let joining = join();

  const handleCall: ServerOptions["handleCall"] = (entry, sender, { signal, progress }) => {
    const deadline = Date.now() + waitMsOf(sender);
    let afterCall = () => {};
    const prepare: Call["prepare"] = async ({ cwd, branch }, note) => {
      const attempt = Promise.resolve(joining).then((joined) => joined ?? join());
      joining = attempt.then(() => undefined);
      const joined = await attempt;
      if (joined !== undefined) note(joined);
      const place = {
        cwd: realFolder(start.cwd, cwd ?? "."),
        branch: branch ?? (cwd ? undefined : start.branch),
      };
      const client = clientOf(sender, place.cwd, madeUpSession);
      sync.include(place);
      afterCall = await sessionTracker.noteCall(place, client);
      return {
        ...place,
        actor: localAgent(client.tool),
        permissions: READ_AND_ASK,
        client,
        session: host.env("IDD_SESSION") || client.session,
        deadline,
        readAttachment: readAttachmentInCheckout,
      };
    };
    return callTool(entry, sender.args, { registry, signal, progress, prepare, hidesText: hidesText(sender) })
      .finally(() => afterCall());
  };

  const serving = serve({ registry, signal, report, handleCall, instructions: SERVER_INSTRUCTIONS }).finally(
    () => {
      stop.abort();
      return sessionTracker.end();
    },
  );
  await Promise.all([serving, sync.run(start, stop.signal)]);
}
