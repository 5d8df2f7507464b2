// Starts a personal viewer: the server that shows one clone, or all of them, to the machine's own user. Whoever has
// the viewer's token is let in. The token and the port are remembered, so that links keep working after a restart.
import { toCommandError } from "../errors.ts";
import { maskCredentials } from "../model/text/credentials.ts";
import type { Caller } from "../project/caller.ts";
import { startViewerHeartbeat } from "../project/running_viewers.ts";
import { preferredPorts, pushFolder, viewerId } from "../project/viewer_state.ts";
import { type Reach, takePort } from "./http/address.ts";
import { Hub } from "./repositories/hub.ts";
import { newToken, tokenReader, updateViewerState } from "./auth/keys.ts";
import type { ViewerScope } from "./repositories/viewer_scope.ts";
import { AllowedHosts } from "./notifications/allowed_hosts.ts";
import { pushRoutes } from "./notifications/push_routes.ts";
import { PushSender } from "./notifications/push_sender.ts";
import { ViewerNotifier } from "./notifications/viewer_notifier.ts";
import { assembleServer } from "./server.ts";
import { Site } from "./http/site.ts";
import { TokenGate } from "./auth/token_gate.ts";
import type { ServerContext } from "./http/request_runner.ts";

export interface ServeOptions {
  /** The address to listen on, and the names by which this machine and others reach it. */
  reach: Reach;
  /** By default the viewer takes its usual port, or another one if that is in use. */
  port?: number;
  /** The address at which a proxy serves the viewer. */
  publicUrl?: URL;
  /** Whether links should lead through the proxy. */
  prefersPublic?: boolean;
  /** Replace the token, which signs everybody out. */
  rotateToken?: boolean;
  /** The hosts to which Web Push may be sent, besides the browsers' own services. */
  notificationHosts?: readonly string[];
}

export interface Viewer {
  token: string;
  /** The address to give out. It does not hold the token. */
  url: string;
  /** The address for this machine's own browser. It does not hold the token. */
  localUrl: string;
  /** Resolves when the viewer has stopped. It is undefined if another process already runs this viewer. */
  serving: Promise<void> | undefined;
}

/** Starts the viewer, or finds that it is running already. It serves until the caller's signal aborts. */
export async function startViewer(
  { home, repositories, isSingle }: ViewerScope,
  caller: Caller & ServerContext,
  { reach, port, publicUrl, prefersPublic, rotateToken, notificationHosts = [] }: ServeOptions,
): Promise<Viewer> {
  const saved = await updateViewerState(home, {});
  const site = new Site(reach.others, publicUrl);
  const command = isSingle ? "idd serve" : "idd serve --all";
  const gate = new TokenGate(viewerId(home), site, tokenReader(home), command);
  const report = (bug: unknown) => caller.progress(maskCredentials(toCommandError(bug).message));
  const hub = new Hub(repositories, report, { isSingle });
  const folder = pushFolder(home);
  const sender = new PushSender(folder, new AllowedHosts(notificationHosts));
  const notifier = new ViewerNotifier(
    { folder, hub, sender, signInId: () => gate.signInId(), report },
    caller.signal,
  );
  const addedRoutes = () => ({ api: pushRoutes(sender, notifier.subscriptions) });
  const { handler, serve } = assembleServer({ site, gate, hub, addedRoutes, report }, caller);

  const ports = port === undefined ? preferredPorts(home, saved.port) : [port];
  // A viewer that is already running will do, unless the user has asked for a particular port or address.
  const mayReuse = port === undefined && reach.others().length === 0 && !prefersPublic;
  const server = await takePort(home, reach.hostname, ports, handler, mayReuse);
  // The token is replaced only once the port has been taken, so that a run that fails signs nobody out.
  const tokenChange = rotateToken ? { token: newToken() } : {};

  const isRunningAlready = "url" in server;
  if (isRunningAlready) {
    const { token } = await updateViewerState(home, tokenChange);
    return { token, url: server.url, localUrl: server.url, serving: undefined };
  }

  const hasNewPort = port === undefined && server.port !== saved.port;
  const portChange = hasNewPort ? { port: server.port } : {};
  const { token } = await updateViewerState(home, { ...portChange, ...tokenChange }).catch(async (error) => {
    await server.close();
    throw error;
  });
  if (hasNewPort && saved.port) {
    caller.progress(`port ${saved.port} is in use, so the viewer has moved to ${server.port}`);
  }

  const urlAt = (hostname: string) => `http://${hostname}:${server.port}/`;
  const url = prefersPublic ? publicUrl!.href : urlAt(reach.others()[0] ?? reach.local);
  const stopHeartbeat = startViewerHeartbeat(home, { hostname: reach.hostname, port: server.port, url });
  const serving = Promise.all([serve(server), notifier.run()]).then(() => {}).finally(stopHeartbeat);
  return { token, url, localUrl: urlAt(reach.local), serving };
}
