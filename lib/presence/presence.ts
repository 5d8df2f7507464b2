// Who is blocked on what. A waiter's mark is synced, but it counts only while the waiter shows signs of life.
import { host } from "../host/mod.ts";
import { join } from "../host/path.ts";
import { epochMs } from "../model/records/fields.ts";
import { States } from "../model/records/states.ts";
import type { Records } from "../model/records/types.ts";
import { isWaitingFor } from "../model/operations/waiting.ts";
import { ifWritable, readLine, replaceFile } from "../storage/files.ts";
import { newOperation } from "../storage/branch/queue.ts";
import type { Store } from "../storage/store.ts";

/** In its own clone a waiter rewrites a file this often, and is dead after missing several beats. */
const BEAT_MS = 1000;
const DEAD_AFTER_MS = 5000;
/** Other clones see only commits, so there the mark is a lease. */
export const RENEW_MARK_MS = 20 * 60_000;
const MARK_LASTS_MS = 45 * 60_000;

export interface Mark {
  session: string;
  ids: readonly string[];
}

const folderOf = ({ scratch }: Store): string => join(scratch, "waiters");

export function startHeartbeat(store: Store, mark: () => Mark): { beat(): void; stop(): void } {
  const path = join(folderOf(store), `${host.randomHex(8)}.json`);
  // Writing would bring back the folders of a clone that has been deleted.
  const beat = () =>
    ifWritable(() => host.stat(store.scratch) && replaceFile(path, JSON.stringify(mark()), {}));
  const timer = setInterval(beat, BEAT_MS);
  return { beat, stop: () => (clearInterval(timer), ifWritable(() => host.remove(path))) };
}

/** The marks of this clone's waiters. */
function localWaiters(store: Store): (Mark & { path: string; alive: boolean })[] {
  return host.listFolder(folderOf(store)).filter((name) => name.endsWith(".json")).flatMap((name) => {
    const path = join(folderOf(store), name);
    const modifiedMs = host.stat(path)?.modifiedMs;
    const text = readLine(path);
    if (modifiedMs === undefined || !text?.endsWith("}")) return [];
    return [{ ...JSON.parse(text) as Mark, path, alive: Math.abs(Date.now() - modifiedMs) < DEAD_AFTER_MS }];
  });
}

/** Takes the marks down, except those that another of the session's waiters here still needs. */
export async function recordStop(store: Store, { session, ids }: Mark): Promise<boolean> {
  const others = localWaiters(store).filter((mark) => mark.alive && mark.session === session);
  const { live } = await store.read();
  const stopped = ids.filter((id) =>
    isWaitingFor(live, session, id) && !others.some((mark) => mark.ids.includes(id))
  );
  if (stopped.length > 0) await store.record([newOperation({ kind: "wait", session, ids: [], stopped })]);
  return stopped.length > 0;
}

/** Lets the other clones know that this one's dead waiters are no longer blocked. */
export async function clearDeadWaiters(own: Store): Promise<void> {
  for (const dead of localWaiters(own).filter((waiter) => !waiter.alive)) {
    for (const store of [own, ...await own.others()]) await recordStop(store, dead);
    host.remove(dead.path);
  }
}

export interface Presence {
  /** By open question, the sessions that are blocked on it. */
  waiting: Map<string, string[]>;
  /** Each session's status, with dead waiters shown as not blocked. */
  sessions: { session: string; blocked: boolean; updatedAt: string }[];
}

export function presenceIn(records: Records, store: Store, now: Date): Presence {
  const local = localWaiters(store);
  const waiting = new Map<string, string[]>();
  const marked = new Set<string>();
  const living = new Set<string>();
  for (const [id, activity] of records.activity) {
    for (const [session, since] of activity.waiting === undefined ? [] : Object.entries(activity.waiting)) {
      const here = local.filter((mark) => mark.session === session && mark.ids.includes(id));
      const isAlive = here.length > 0
        ? here.some((mark) => mark.alive)
        : now.getTime() - epochMs(since) < MARK_LASTS_MS;
      marked.add(session);
      if (!isAlive || !records.status.get(session)?.blocked || States.of(records).state(id) !== "open") {
        continue;
      }
      living.add(session);
      waiting.set(id, [...waiting.get(id) ?? [], session]);
    }
  }
  const sessions = [...records.status].map(([session, { blocked, updatedAt }]) => (
    { session, blocked: blocked && (living.has(session) || !marked.has(session)), updatedAt }
  ));
  return { waiting, sessions };
}
