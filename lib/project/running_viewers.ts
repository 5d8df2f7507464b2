// Finds the viewers (`idd serve`) that are running. Each keeps a heartbeat in its "home", which is idd's folder in the
// clone that it shows. A user can also name a viewer with `IDD_VIEWER_URL`.
import { host } from "../host/mod.ts";
import { ifWritable } from "../storage/files.ts";
import { cloneFolder, type Repository } from "../storage/git/repository.ts";
import { HeartbeatGroup } from "../storage/heartbeat.ts";
import { isLoopbackName } from "./addresses.ts";
import { readViewerState } from "./viewer_state.ts";

export interface RunningViewer {
  /** The address that its socket is bound to. */
  hostname: string;
  port: number;
  /** The address to give out. It has no token, and ends in a slash. */
  url: string;
}

function viewerHeartbeats(home: string): HeartbeatGroup<RunningViewer> {
  return new HeartbeatGroup(home, "viewer");
}

/** Tells other processes that a viewer is running, until the returned function is called or this process dies. */
export function startViewerHeartbeat(home: string, viewer: RunningViewer): () => void {
  ifWritable(() => host.makeFolder(home));
  const heartbeat = viewerHeartbeats(home).add();
  heartbeat.start(viewer);
  return () => heartbeat.stop();
}

/** Returns the viewers with this home whose heartbeat is alive. A killed one stays listed for a few seconds. */
export function runningViewers(home: string): RunningViewer[] {
  return viewerHeartbeats(home).lastBeats().filter(({ isAlive }) => isAlive).map(({ details }) => details);
}

/** Returns the token of the clone's viewer, but only if `address` leads to that viewer, so it goes nowhere else. */
function tokenIfOwnViewer(repository: Repository, address: URL): string | undefined {
  const home = cloneFolder(repository);
  const base = address.origin + address.pathname.replace(/\/?$/, "/");
  const isOwn = runningViewers(home).some(({ port, url }) =>
    url === base || (isLoopbackName(address.hostname) && address.port === String(port))
  );
  return isOwn ? readViewerState(home)?.token : undefined;
}

/** Returns the viewer that `IDD_VIEWER_URL` names, without a final slash, and the token to send to it. */
export function namedViewer(
  repository: Repository | undefined,
): { base: string; token?: string } | undefined {
  const given = host.env("IDD_VIEWER_URL")?.trim();
  if (!given) return undefined;
  const base = given.split(/[?#]/, 1)[0]!.replace(/\/+$/, "");
  const address = URL.canParse(given) ? new URL(given) : undefined;
  const givenToken = host.env("IDD_VIEWER_TOKEN") || address?.searchParams.get("token");
  if (givenToken) return { base, token: givenToken };
  return { base, token: address && repository && tokenIfOwnViewer(repository, address) };
}
