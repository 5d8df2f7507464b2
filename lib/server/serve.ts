// Starting a viewer for the machine's own user: of one clone, or of all.
import { toCommandError } from "../errors.ts";
import { maskCredentials } from "../model/text/credentials.ts";
import type { Caller } from "../project/caller.ts";
import { startViewerHeartbeat } from "../project/running_viewers.ts";
import { preferredPorts, viewerId } from "../project/viewer_state.ts";
import { type Reach, takePort } from "./http/address.ts";
import { Hub } from "./repositories/hub.ts";
import { newToken, tokenReader, updateViewerState } from "./auth/keys.ts";
import type { ViewerScope } from "./repositories/viewer_scope.ts";
import { assembleServer } from "./server.ts";
import { Site } from "./http/site.ts";
import { TokenGate } from "./auth/token_gate.ts";
import type { ServerContext } from "./http/work.ts";

export interface ServeOptions {
  reach: Reach;
  /** Without it, the viewer's usual port. */
  port?: number;
  /** Where a proxy serves it. */
  publicUrl?: URL;
  /** Whether links should lead through the proxy. */
  prefersPublic?: boolean;
  rotateToken?: boolean;
}

export interface Viewer {
  token: string;
  /** Without the token: the address to give out, and the one for this machine's browser. */
  url: string;
  localUrl: string;
  /** Ends when the viewer has stopped. Undefined if another process already serves the same. */
  serving: Promise<void> | undefined;
}

/** Serves until the caller's signal aborts. */
export async function startViewer(
  { home, members, isSingle }: ViewerScope,
  caller: Caller & ServerContext,
  { reach, port, publicUrl, prefersPublic, rotateToken }: ServeOptions,
): Promise<Viewer> {
  const state = await updateViewerState(home, {});
  const site = new Site(reach.others, publicUrl);
  const gate = new TokenGate(
    viewerId(home),
    site,
    tokenReader(home),
    isSingle ? "idd serve" : "idd serve --all",
  );
  const report = (bug: unknown) => caller.progress(maskCredentials(toCommandError(bug).message));
  const { handler, serve } = assembleServer(
    { site, gate, hub: new Hub(members, report, { isSingle }), report },
    caller,
  );

  const ports = port === undefined ? preferredPorts(home, state.port) : [port];
  const mayReuse = port === undefined && reach.others().length === 0 && !prefersPublic;
  const server = await takePort(home, reach.hostname, ports, handler, mayReuse);
  const isOurs = !("url" in server);
  const hasMoved = isOurs && port === undefined && server.port !== state.port;
  // The token changes last, so that a run that fails signs nobody out.
  const change = { ...hasMoved && { port: server.port }, ...rotateToken && { token: newToken() } };
  const { token } = await updateViewerState(home, change).catch(async (error) => {
    if (isOurs) await server.close();
    throw error;
  });
  if (!isOurs) return { token, url: server.url, localUrl: server.url, serving: undefined };
  if (hasMoved && state.port) {
    caller.progress(`port ${state.port} is in use, so the viewer has moved to ${server.port}`);
  }

  const at = (name: string) => `http://${name}:${server.port}/`;
  const url = prefersPublic ? publicUrl!.href : at(reach.others()[0] ?? reach.local);
  const forget = startViewerHeartbeat(home, { hostname: reach.hostname, port: server.port, url });
  return { token, url, localUrl: at(reach.local), serving: serve(server).finally(forget) };
}
