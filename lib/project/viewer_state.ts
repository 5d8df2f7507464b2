// What the viewer (`idd serve`) remembers between runs: its token and its port. The token is a secret, so this is kept
// in the user's state folder, outside every repository. A viewer is identified by its "home": idd's folder in the
// clone that it shows, or a folder of its own for `idd serve --all`.
import { Failure } from "../errors.ts";
import { host } from "../host/mod.ts";
import { join } from "../host/path.ts";
import { readLine, readState, writeState } from "../storage/files.ts";
import { cloneFolder } from "../storage/git/repository.ts";
import { LOOPBACK } from "./addresses.ts";
import type { Project } from "./project.ts";

/** Viewers use ports below those that systems hand out by themselves, and above those of most development servers. */
const FIRST_PORT = 21_000;
const PORT_COUNT = 5000;
const MAX_PORTS_TO_TRY = 50;

export interface ViewerState {
  /** Whoever has the token can use the viewer as the machine's user. */
  token: string;
  /** The port that the viewer last chose for itself. One that `--port` named is not remembered. */
  port?: number;
}

/** Returns the folder in which idd keeps what belongs to this user and to no clone. */
export function stateFolder(): string {
  const xdgState = host.env("XDG_STATE_HOME");
  if (xdgState) return join(xdgState, "idd");
  const localAppData = host.os === "windows" ? host.env("LOCALAPPDATA") : undefined;
  if (localAppData) return join(localAppData, "idd");
  const home = host.env("HOME") || host.env("USERPROFILE");
  if (home) return join(home, ".local", "state", "idd");
  throw new Failure("there is no folder to keep the viewer's token in", {
    hint: "Set HOME or XDG_STATE_HOME.",
  });
}

/** Returns the home of a project's viewer. All the worktrees of a clone share one. */
export function viewerHome({ store }: Project): string {
  return store.repository === undefined ? store.scratch : cloneFolder(store.repository);
}

/** Returns the home of `idd serve --all`. */
export function allClonesViewerHome(): string {
  return join(stateFolder(), "all");
}

/** Returns an id that tells one viewer from another. It is not a secret. */
export function viewerId(home: string): string {
  return host.sha256(home).slice(0, 16);
}

function viewerStateFolder(): string {
  return join(stateFolder(), "viewers");
}

export function viewerStatePath(home: string): string {
  return join(viewerStateFolder(), `${viewerId(home)}.json`);
}

/** Returns the folder that holds a viewer's keys, subscriptions and queue for Web Push. */
export function pushFolder(home: string): string {
  return join(stateFolder(), "push", viewerId(home));
}

/** Returns undefined if the viewer has no token yet. */
export function readViewerState(home: string): ViewerState | undefined {
  const state = readState<Partial<ViewerState> | null>(viewerStatePath(home));
  const hasToken = typeof state?.token === "string" && state.token !== "";
  return hasToken ? state as ViewerState : undefined;
}

/** Saves the state in a file that only this user can read. */
export function writeViewerState(home: string, state: ViewerState): void {
  writeState(viewerStatePath(home), state, { durable: true, mode: 0o600 });
}

/** The files are searched as text, so that another viewer's damaged file cannot stop this one. */
function rememberedPorts(): Set<number> {
  const folder = viewerStateFolder();
  const texts = host.listFolder(folder).map((name) => readLine(join(folder, name)) ?? "");
  return new Set(texts.map((text) => Number(/"port": (\d+)/.exec(text)?.[1])));
}

/**
 * Returns the ports that a viewer should try, in order. Its links should keep working, so the port that it remembers
 * comes first. The rest follow from its id, and leave out those that other viewers remember.
 */
export function preferredPorts(home: string, remembered: number | undefined): number[] {
  const reserved = rememberedPorts();
  const offset = parseInt(viewerId(home).slice(0, 8), 16);
  const ports = Array.from({ length: PORT_COUNT }, (_, index) => FIRST_PORT + (offset + index) % PORT_COUNT);
  const unreserved = ports.filter((port) => !reserved.has(port)).slice(0, MAX_PORTS_TO_TRY);
  return remembered ? [remembered, ...unreserved] : unreserved;
}

/** Returns the address at which a plain `idd serve` will probably listen. */
export function expectedViewerUrl(home: string): string | undefined {
  try {
    const [port] = preferredPorts(home, readViewerState(home)?.port);
    return `http://${LOOPBACK}:${port}/`;
  } catch {
    // The state folder cannot be read. `idd serve` will say why.
    return undefined;
  }
}
