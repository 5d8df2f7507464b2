// How a clone talks to its team server. A questionnaire "offers" a server by naming it in its page's `url`. Anybody who
// can push could name one, so the clone contacts it only once `setup` has "adopted" it. The clone then announces each
// push, so that the server and other clones need not wait for their next poll.
import { httpFetch } from "../../host/http.ts";
import { host } from "../../host/mod.ts";
import { afterTime, withSignal } from "../../host/signals.ts";
import { savedSnapshot, type Snapshot } from "../branch/snapshot_cache.ts";
import type { Clone } from "../clone.ts";
import { ifWritable, replaceFile } from "../files.ts";
import { DATA_PREFIX } from "../git/repository.ts";
import { Heartbeat } from "../heartbeat.ts";
import { pathIn } from "../paths.ts";
import { readSettings } from "../settings.ts";
import { readRemoteState } from "./remote_state.ts";
import { AGENT_PATH } from "../server/protocol.ts";
import { serverAccess } from "../server/variables.ts";

/** A file of random content. Its git object id is the key to the server's events, so whoever can read the branch has it. */
export const KEY_PATH = "idd/_events-key.txt";
export const CLONE_HEADER = "x-idd-clone";
export const PROCESS_HEADER = "x-idd-process";

/** Loading the HTTP client takes a while, so that waits this long for git to start its push. */
const GIT_STARTED_MS = 20;
const ANSWER_WITHIN_MS = 1500;
/** A server that has let an announcement time out is left alone for this long, so that it slows few commands. */
const SILENT_FOR_MS = 60_000;

export interface TeamServer {
  /** The server's URL, ending in a slash. */
  address: string;
  /** The bearer token for the server's events and announcements. */
  key: string;
  /** The path under `address` of the routes that the key opens, if they are not at the top. */
  path?: string;
}

/** A data branch's new tip. A deleted branch has none. */
export interface Move {
  branch: string;
  commit?: string;
}

/** Returns the server that a snapshot offers, if it has a valid address and a key. */
export function serverIn(snapshot: Snapshot | undefined): TeamServer | undefined {
  const given = snapshot?.records.page.url;
  const key = snapshot?.objects[KEY_PATH];
  if (!given || key === undefined || !URL.canParse(given)) return undefined;
  const { protocol, origin, pathname } = new URL(given);
  return /^https?:$/.test(protocol) ? { address: origin + pathname.replace(/\/?$/, "/"), key } : undefined;
}

/** Returns the server that `IDD_URL` names, or else the one that the default branch's questionnaire does. */
export function offeredServer(clone: Clone): (TeamServer & { isAdopted: boolean }) | undefined {
  if (clone.server !== undefined) {
    return { address: clone.server, key: serverAccess().token, path: AGENT_PATH, isAdopted: true };
  }
  if (clone.remote === undefined) return undefined;
  const server = serverIn(savedSnapshot(clone, DATA_PREFIX + clone.defaultBranch));
  return server && { ...server, isAdopted: server.address === readSettings(clone.repository).server };
}

export function adoptedServer(clone: Clone): TeamServer | undefined {
  const server = offeredServer(clone);
  return server?.isAdopted ? server : undefined;
}

/** Returns the URL of one of the routes that the server's key opens. */
export function routeUrl({ address, path = "" }: TeamServer, route: string): string {
  return address + path + route;
}

/** The random id of this process, which is made on first use. */
let processId: string | undefined;

/**
 * The server uses the clone's tag only to spare it the echo of its own announcements. It uses the id of the process to
 * match an event stream with the agents that the process reports.
 */
export function headersFor({ key }: TeamServer, { id = "" }: Clone): Record<string, string> {
  processId ??= host.randomHex(8);
  return {
    authorization: `Bearer ${key}`,
    [CLONE_HEADER]: host.sha256(id).slice(0, 16),
    [PROCESS_HEADER]: processId,
  };
}

/** Sends a request to the adopted server. A failure is ignored, because the server also polls the remote. */
async function callServer(clone: Clone, path: string, body?: object, cancel?: AbortSignal): Promise<void> {
  const server = adoptedServer(clone);
  const silenceFile = pathIn(clone.folder, "server-silent");
  if (server === undefined || isRecent(silenceFile, SILENT_FOR_MS)) return;
  const headers = { ...headersFor(server, clone), "content-type": "application/json" };
  const request = body && { method: "POST", headers, body: JSON.stringify(body) };
  await withSignal({ parents: cancel ? [cancel] : [], limitMs: ANSWER_WITHIN_MS }, async (signal) => {
    // Only a response that has been read leaves its connection open for the next request.
    await httpFetch(routeUrl(server, path), { ...request, redirect: "manual", signal })
      .then(({ body }) => body?.pipeTo(new WritableStream()))
      .catch(() => {});
    if (path === "announce" && signal.aborted && !hasListener(clone)) {
      ifWritable(() => replaceFile(silenceFile, "", {}));
    }
  });
}

/** Opens a connection while git pushes, so that the announcement is quick. Returns a function that cancels this. */
export function prepareAnnouncement(clone: Clone): () => void {
  return afterTime(GIT_STARTED_MS, () => callServer(clone, "healthz").catch(() => {}));
}

/** Tells the server that this clone has pushed. */
export function announceMove(clone: Clone, move: Move): Promise<void> {
  return callServer(clone, "announce", move);
}

/** Tells the server which agents this process acts for. */
export function reportAgents(clone: Clone, report: object, cancel: AbortSignal): Promise<void> {
  return callServer(clone, "presence", report, cancel);
}

function isRecent(path: string, withinMs: number): boolean {
  return Math.abs(Date.now() - (host.stat(path)?.modifiedMs ?? 0)) < withinMs;
}

/** A listener is a process that follows the server's event stream, and fetches whatever it reports. */
const listenerHeartbeat = ({ folder }: Pick<Clone, "folder">): Heartbeat => new Heartbeat(folder, "listener");

const hasListener = (clone: Clone): boolean => listenerHeartbeat(clone).lastBeat()?.isAlive ?? false;

/** Tells the clone's other processes whether a stream is up, and all that it reported has been fetched. */
export function noteListening(clone: Pick<Clone, "folder">, isCaughtUp: boolean): void {
  if (isCaughtUp) listenerHeartbeat(clone).beat();
  else listenerHeartbeat(clone).stop();
}

/** Whether a process of this clone would have heard of any change to the branch, and fetched it. */
export function isKeptCurrent(clone: Clone, name: string): boolean {
  return hasListener(clone) && readRemoteState(clone).problems?.[name] === undefined;
}
