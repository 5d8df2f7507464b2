// Sends requests to peers, which are other repositories on this machine that a person has declared by name
// and path.
//
// A request is first filed in this repository, so that it is never lost. It is then delivered as a thought (a
// note in the peer's inbox, made with `idd think`), and counts as handled once that thought has left the
// peer's inbox.
import { clipped, type Context, oneLine, Refusal, v } from "../../lib/api.ts";
import { errorFrom } from "./error_from.ts";

/** The collection of the filed requests. It is apart from the ledger, which holds nothing but decisions. */
const REQUESTS_COLLECTION = "decisions-requests";

/** Validates the name by which agents refer to a peer. */
export const PeerName = v.pipe(
  v.string(),
  v.regex(/^[A-Za-z0-9][\w.-]{0,63}$/, "must be up to 64 letters, digits, periods, underscores or hyphens"),
);

/** This clone's settings for peers. They are never synced. */
export interface PeerSettings {
  /** The absolute path of each peer, by name. Declaring a path gives idd permission to write there. */
  peers: Record<string, string>;
}

/** A request as it is stored. */
export interface PeerRequest {
  id: string;
  peer: string;
  /** The name of the sender's folder. */
  from: string;
  text: string;
  filedAt: string;
  /** The id of the thought in the peer's inbox, once the request is delivered. */
  thought?: string;
  handled?: true;
}

/** A request with its state. It is "held" while its peer is declared but it has not been delivered. */
export interface TrackedRequest extends PeerRequest {
  state: "undeclared" | "held" | "delivered" | "handled";
  /** Why the request cannot go further. It may name a path of this machine, so it is never stored. */
  problem?: string;
}

/** Returns the path of each declared peer, by name. */
export function readPeers(context: Context): Map<string, string> {
  return new Map(Object.entries(context.settings.read<PeerSettings>().peers ?? {}));
}

/**
 * Stores a request without delivering it. The same text to the same peer is the same request,
 * until that is handled.
 */
export async function fileRequest(context: Context, peer: string, text: string) {
  const checkout = await context.checkout();
  const from = checkout.root.split(/[\\/]/).at(-1)!;
  let id = "";
  let created = false;
  const publication = await context.collections.update<PeerRequest>(({ records }) => {
    const identical = records.filter((request) => request.peer === peer && request.text === text);
    created = identical.every(({ handled }) => handled);
    if (!created) {
      id = identical.at(-1)!.id;
      return undefined;
    }
    const digest = context.sha256(JSON.stringify([peer, text, identical.length]));
    id = `REQ-${digest.slice(0, 12)}`;
    return { records: [...records, { id, peer, from, text, filedAt: context.now().toISOString() }] };
  }, { name: REQUESTS_COLLECTION });
  return { id, created, ...publication };
}

/**
 * Throws unless `path` is the top of a project. A folder inside another repository would otherwise pass for
 * that repository.
 */
function requireProjectAt({ files }: Context, path: string): void {
  if (files.kind(`${path}/.git`) === undefined && files.kind(`${path}/idd/page.json`) === undefined) {
    throw new Refusal(`${path} ${files.kind(path) ? "is not the top of a repository" : "does not exist"}`);
  }
}

/**
 * Returns the thought's id. That id depends only on the time and the text, so delivering
 * twice leaves one thought.
 */
async function deliver(context: Context, cwd: string, { id, from, text, filedAt }: PeerRequest) {
  const thought = { text: [`Request ${id} from ${from}: ${text}`], at: filedAt };
  return (await context.invoke<{ id: string }>("think", thought, { cwd })).result.id;
}

/** Returns the ids of the peer's thoughts that are no longer in its inbox. */
async function handledThoughtIds(context: Context, cwd: string): Promise<Set<string>> {
  async function idsListedBy(command: string, input: object): Promise<string[]> {
    const { result } = await context.invoke<{ id: string }[]>(command, input, { cwd });
    return result.map(({ id }) => id);
  }
  // The inbox is read second, so a thought that arrives between the two reads is not mistaken
  // for a handled one.
  const handled = new Set(await idsListedBy("thoughts", { nosync: true }));
  for (const id of await idsListedBy("inbox", {})) handled.delete(id);
  return handled;
}

/**
 * Delivers one peer's requests if `delivers` is set, and checks which of those delivered before are handled.
 * It changes the requests in place, so that the progress made before a failure is kept.
 */
async function contactPeer(
  context: Context,
  path: string,
  requests: PeerRequest[],
  delivers: boolean,
): Promise<void> {
  requireProjectAt(context, path);
  const deliveredBefore = requests.filter(({ thought }) => thought !== undefined);
  if (delivers) {
    for (const request of requests) request.thought ??= await deliver(context, path, request);
  }
  if (deliveredBefore.length === 0) return;
  const handledIds = await handledThoughtIds(context, path);
  for (const request of deliveredBefore) {
    if (handledIds.has(request.thought!)) request.handled = true;
  }
}

/** Stores which requests have been delivered or handled, if that differs from what was `stored` before. */
async function saveProgress(
  context: Context,
  stored: readonly PeerRequest[],
  updated: readonly PeerRequest[],
): Promise<void> {
  const updatedById = new Map(updated.map((request) => [request.id, request]));
  function withProgress(request: PeerRequest): PeerRequest {
    const { thought = request.thought, handled = request.handled } = updatedById.get(request.id) ?? {};
    const isUnchanged = thought === request.thought && handled === request.handled;
    return isUnchanged ? request : { ...request, thought, handled };
  }
  if (stored.every((request) => withProgress(request) === request)) return;
  await context.collections.update<PeerRequest>(({ records }) => ({ records: records.map(withProgress) }), {
    name: REQUESTS_COLLECTION,
  });
}

function withState(
  request: PeerRequest,
  isDeclared: boolean,
  deliveryProblem: string | undefined,
): TrackedRequest {
  if (request.handled) return { ...request, state: "handled" };
  const name = request.peer;
  const problem = isDeclared
    ? deliveryProblem
    : `${name} is not a peer of this clone; a person can declare it with \`idd peer add ${name} <path>\``;
  if (request.thought !== undefined) return { ...request, state: "delivered", problem };
  return { ...request, state: isDeclared ? "held" : "undeclared", problem };
}

/**
 * Brings the requests up to date and returns them: all of them, or those to `peer`. It notes which have been
 * handled and, if `delivers` is set, delivers those that are held. A peer that cannot be reached does not
 * make it fail.
 */
export async function trackRequests(
  context: Context,
  { delivers, peer }: { delivers: boolean; peer?: string },
): Promise<TrackedRequest[]> {
  const { records } = await context.collections.read<PeerRequest>(REQUESTS_COLLECTION);
  const selected = records.filter((request) => peer === undefined || request.peer === peer);
  // Stored records must never be changed in place, so `contactPeer` gets copies.
  const requests = selected.map((request) => ({ ...request }));
  const peers = readPeers(context);
  const problemByPeer = new Map<string, string>();
  for (const [name, path] of peers) {
    const outstanding = requests.filter((request) => request.peer === name && !request.handled);
    if (outstanding.length === 0) continue;
    const error = await errorFrom(() => contactPeer(context, path, outstanding, delivers));
    if (error !== undefined) problemByPeer.set(name, oneLine(error.message));
  }
  await saveProgress(context, records, requests);
  return requests.map((request) =>
    withState(request, peers.has(request.peer), problemByPeer.get(request.peer))
  );
}

/** Whether the peer has yet to handle the request. */
export const isOutstanding = ({ state }: TrackedRequest): boolean => state !== "handled";

/** Describes a request in one line, with its problem on a second line if it has one. */
export function renderRequest({ id, state, peer, text, problem }: TrackedRequest): string {
  const line = `${id}  ${state}  to ${peer}: ${clipped(text, 80)}`;
  return problem === undefined ? line : `${line}\n    ${problem}`;
}
