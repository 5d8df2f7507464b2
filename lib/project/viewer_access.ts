// Where this clone's viewer runs, and its token. The token is kept with the user, outside every repository.
import { Failure } from "../errors.ts";
import { cloneFolder, type Repository } from "../storage/git/repository.ts";
import { host } from "../host/mod.ts";
import { join } from "../host/path.ts";
import { ifWritable, readLine, readState, writeState } from "../storage/files.ts";
import { HeartbeatGroup } from "../storage/heartbeat.ts";
import type { Project } from "./project.ts";

export const LOOPBACK = "127.0.0.1";
const LOOPBACK_NAMES = [LOOPBACK, "localhost", "[::1]"];

/** Below the ports that systems hand out by themselves, and above those that development servers favour. */
const FIRST_PORT = 21_000;
const PORTS = 5000;
const MOST_TRIES = 50;

export interface ViewerState {
  token: string;
  /** The port that it took last, unless one was named. */
  port?: number;
}

export interface RunningViewer {
  /** What it is bound to. */
  hostname: string;
  port: number;
  /** Without the token, ending in a slash. */
  url: string;
}

export function isLoopbackName(hostname: string): boolean {
  return LOOPBACK_NAMES.includes(hostname);
}

/** A team server's key would cross a network in the clear, so plain HTTP is adopted only on this machine. */
export function mayAdopt(address: string): boolean {
  return address.startsWith("https:") || isLoopbackName(new URL(address).hostname);
}

/** A viewer belongs to a clone, whichever worktree starts it. This folder stands for it. */
export function viewerHome({ store }: Project): string {
  return store.repository === undefined ? store.scratch : cloneFolder(store.repository);
}

/** Tells one clone's viewer from another's. No secret. */
export function viewerId(home: string): string {
  return host.sha256(home).slice(0, 16);
}

/** Where idd keeps what belongs to this user and to no clone. */
export function stateFolder(): string {
  const home = host.env("HOME") || host.env("USERPROFILE");
  const base = host.env("XDG_STATE_HOME") || (host.os === "windows" && host.env("LOCALAPPDATA")) ||
    (home && join(home, ".local", "state"));
  if (base) return join(base, "idd");
  throw new Failure("there is no folder to keep the viewer's token in", {
    hint: "Set HOME or XDG_STATE_HOME.",
  });
}

const viewerStateFolder = (): string => join(stateFolder(), "viewers");

export function viewerStatePath(home: string): string {
  return join(viewerStateFolder(), `${viewerId(home)}.json`);
}

export function readViewerState(home: string): ViewerState | undefined {
  const state = readState<Partial<ViewerState> | null>(viewerStatePath(home));
  return typeof state?.token === "string" && state.token !== "" ? state as ViewerState : undefined;
}

export function writeViewerState(home: string, state: ViewerState): void {
  writeState(viewerStatePath(home), state, { durable: true, mode: 0o600 });
}

/** The remembered port, then the clone's own run of ports, without those that other clones remember. */
export function usualPorts(home: string, remembered: number | undefined): number[] {
  const folder = viewerStateFolder();
  const reserved = new Set(
    host.listFolder(folder).map((name) =>
      Number(/"port": (\d+)/.exec(readLine(join(folder, name)) ?? "")?.[1])
    ),
  );
  const start = parseInt(viewerId(home).slice(0, 8), 16);
  const ports = Array.from({ length: PORTS }, (_, step) => FIRST_PORT + (start + step) % PORTS);
  return [
    ...remembered ? [remembered] : [],
    ...ports.filter((port) => !reserved.has(port)).slice(0, MOST_TRIES),
  ];
}

/** Where a plain `idd serve` will listen, if that can be told. */
export function usualAddress(home: string): string | undefined {
  try {
    return `http://${LOOPBACK}:${usualPorts(home, readViewerState(home)?.port)[0]}/`;
  } catch { /* `serve` will name the cause. */ }
}

const viewerHeartbeats = (home: string): HeartbeatGroup<RunningViewer> => new HeartbeatGroup(home, "viewer");

/** Says that a viewer runs, until the returned function is called or the process dies. */
export function noteRunning(home: string, viewer: RunningViewer): () => void {
  ifWritable(() => host.makeFolder(home));
  const heartbeat = viewerHeartbeats(home).add();
  heartbeat.start(viewer);
  return () => heartbeat.stop();
}

export function runningViewers(home: string): RunningViewer[] {
  return viewerHeartbeats(home).lastBeats().filter(({ isAlive }) => isAlive).map(({ details }) => details);
}

function ownToken(repository: Repository, named: URL): string | undefined {
  const home = cloneFolder(repository);
  const isOurs = runningViewers(home).some(({ port, url }) =>
    url === `${named.origin}${named.pathname.replace(/\/?$/, "/")}` ||
    (isLoopbackName(named.hostname) && named.port === String(port))
  );
  return isOurs ? readViewerState(home)?.token : undefined;
}

/** The viewer that `IDD_VIEWER_URL` names, and the token to send there. */
export function namedViewer(
  repository: Repository | undefined,
): { base: string; token?: string } | undefined {
  const given = host.env("IDD_VIEWER_URL")?.trim();
  if (!given) return undefined;
  const url = URL.canParse(given) ? new URL(given) : undefined;
  const token = host.env("IDD_VIEWER_TOKEN") || url?.searchParams.get("token") ||
    (url && repository && ownToken(repository, url));
  return { base: given.split(/[?#]/, 1)[0]!.replace(/\/+$/, ""), token };
}
