// Requests to other repositories. A request is filed here first, and arrives there as a thought.
import { clipped, type Context, oneLine, Refusal, v } from "../../lib/api.ts";
import { attempt } from "./attempt.ts";
import { REQUESTS } from "./decision.ts";

export const PeerName = v.pipe(
  v.string(),
  v.regex(/^[A-Za-z0-9][\w.-]{0,63}$/, "must be up to 64 letters, digits, periods, underscores or hyphens"),
);

export interface PeerSettings {
  /** Absolute paths by name. Declaring a path is the consent to write there. */
  peers: Record<string, string>;
}

export interface PeerRequest {
  id: string;
  peer: string;
  /** The name of the sender's folder. */
  from: string;
  text: string;
  filedAt: string;
  /** Its id in the peer's inbox, once delivered. */
  thought?: string;
  handled?: true;
}

export interface Tracked extends PeerRequest {
  state: "undeclared" | "held" | "delivered" | "handled";
  /** What stands in the way. It may name a path, so it is never stored. */
  problem?: string;
}

export function peersOf(context: Context): Map<string, string> {
  return new Map(Object.entries(context.settings.read<PeerSettings>().peers ?? {}));
}

/** The same text to the same peer is the same request, until that has been handled. */
export async function fileRequest(context: Context, peer: string, text: string) {
  const from = (await context.checkout()).root.split(/[\\/]/).at(-1)!;
  let id = "";
  let created = false;
  const publication = await context.collections.update<PeerRequest>(({ records }) => {
    const same = records.filter((request) => request.peer === peer && request.text === text);
    created = same.every(({ handled }) => handled);
    id = created
      ? `REQ-${context.sha256(JSON.stringify([peer, text, same.length])).slice(0, 12)}`
      : same.at(-1)!.id;
    return created
      ? { records: [...records, { id, peer, from, text, filedAt: context.now().toISOString() }] }
      : undefined;
  }, { name: REQUESTS });
  return { id, created, ...publication };
}

/** An empty folder inside another repository would otherwise pass for that repository. */
function requireProjectAt({ files }: Context, path: string): void {
  if (files.kind(`${path}/.git`) === undefined && files.kind(`${path}/idd/page.json`) === undefined) {
    throw new Refusal(`${path} ${files.kind(path) ? "is not the top of a repository" : "does not exist"}`);
  }
}

/** A thought's id follows from its time and text, so delivering a request twice leaves one thought. */
async function deliver(context: Context, cwd: string, { id, from, text, filedAt }: PeerRequest) {
  const thought = { text: [`Request ${id} from ${from}: ${text}`], at: filedAt };
  return (await context.invoke<{ id: string }>("think", thought, { cwd })).result.id;
}

async function handledThoughts(context: Context, cwd: string): Promise<Set<string>> {
  const ids = async (command: string, input: object) =>
    (await context.invoke<{ id: string }[]>(command, input, { cwd })).result.map(({ id }) => id);
  // In this order, a thought that arrives in between is not taken for one that has left the inbox.
  const handled = new Set(await ids("thoughts", { nosync: true }));
  for (const id of await ids("inbox", {})) handled.delete(id);
  return handled;
}

/** Brings one peer's requests up to date in place, and gives what stopped that. */
async function visit(context: Context, path: string, requests: PeerRequest[], delivers: boolean) {
  const failure = await attempt(async () => {
    requireProjectAt(context, path);
    const delivered = requests.filter(({ thought }) => thought !== undefined);
    for (const request of delivers ? requests : []) request.thought ??= await deliver(context, path, request);
    const handled = delivered.length > 0 ? await handledThoughts(context, path) : undefined;
    for (const request of delivered) if (handled!.has(request.thought!)) request.handled = true;
  });
  return failure && oneLine(failure.message);
}

/** Every request, after noting which have been handled and, if it `delivers`, delivering those that are held. */
export async function trackRequests(
  context: Context,
  { delivers, peer }: { delivers: boolean; peer?: string },
): Promise<Tracked[]> {
  const { records } = await context.collections.read<PeerRequest>(REQUESTS);
  const requests = records.filter((request) => (peer ?? request.peer) === request.peer)
    .map((request) => ({ ...request }));
  const peers = peersOf(context);
  const problems = new Map<string, string | undefined>();
  for (const [name, path] of peers) {
    const open = requests.filter((request) => request.peer === name && !request.handled);
    if (open.length > 0) problems.set(name, await visit(context, path, open, delivers));
  }
  const byId = new Map(requests.map((request) => [request.id, request]));
  const progressed = (stored: PeerRequest) => {
    const { thought = stored.thought, handled = stored.handled } = byId.get(stored.id) ?? {};
    return thought === stored.thought && handled === stored.handled
      ? stored
      : { ...stored, thought, handled };
  };
  if (records.some((stored) => progressed(stored) !== stored)) {
    await context.collections.update<PeerRequest>(({ records }) => ({ records: records.map(progressed) }), {
      name: REQUESTS,
    });
  }
  return requests.map((request): Tracked => {
    if (request.handled) return { ...request, state: "handled" };
    const name = request.peer;
    const isDeclared = peers.has(name);
    return {
      ...request,
      state: request.thought !== undefined ? "delivered" : isDeclared ? "held" : "undeclared",
      problem: isDeclared
        ? problems.get(name)
        : `${name} is not a peer of this clone; a person can declare it with \`idd peer add ${name} <path>\``,
    };
  });
}

export const notHandled = ({ state }: Tracked): boolean => state !== "handled";

export function requestLines({ id, state, peer, text, problem }: Tracked): string {
  const line = `${id}  ${state}  to ${peer}: ${clipped(text, 80)}`;
  return problem === undefined ? line : `${line}\n    ${problem}`;
}
