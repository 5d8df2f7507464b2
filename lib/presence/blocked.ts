// Works out which agents are blocked on which questions. A waiting command puts a mark on each of its questions, which
// is published. A killed command cannot remove its marks, so a mark counts only while its wait is thought to be alive:
// - If the wait has been observed, by its heartbeat in this clone or by its reports to this team server, that decides.
// - Otherwise the mark is a lease, which runs out unless the wait renews it.
import { isWaitingFor } from "../model/operations/waiting.ts";
import { epochMs } from "../model/records/fields.ts";
import { States } from "../model/records/states.ts";
import type { Records } from "../model/records/types.ts";
import { newOperation } from "../storage/branch/queue.ts";
import type { Store } from "../storage/store.ts";
import { waitHeartbeats } from "./wait_heartbeats.ts";

/** Each renewal of a mark costs a push, so renewals are rare and the lease is long. */
export const RENEW_MARK_MS = 20 * 60_000;
const LEASE_MS = 45 * 60_000;
/** The times in the records come from the agent's machine, whose clock may be ahead of this one's. */
const CLOCK_TOLERANCE_MS = 60_000;

/** A wait that this machine has observed itself. */
export interface ObservedWait {
  session: string;
  /** The ids of its questions. Without them, it covers all of the session's marks. */
  ids?: readonly string[];
  isAlive: boolean;
  /** When it was last heard of, in milliseconds since 1970. */
  heardAt: number;
}

export interface Presence {
  /** Maps the id of an open question to the sessions that are blocked on it. */
  waiting: Map<string, string[]>;
}

/** Whether something in the records was written after a process died, and so must be the work of another process. */
export function isAfterDeath(recordedAt: number, lastHeardAt: number): boolean {
  return recordedAt > lastHeardAt + CLOCK_TOLERANCE_MS;
}

/** Returns the waits that have a heartbeat in the store's clone, dead ones included. */
export function localWaits(store: Store): ObservedWait[] {
  return waitHeartbeats(store.scratch).lastBeats().map(({ details, isAlive, at }) => ({
    session: details.session,
    ids: details.marked,
    isAlive,
    heardAt: at,
  }));
}

/** `waits` are the observed waits that could have made the mark. */
function isMarkAlive(markedAt: number, waits: readonly ObservedWait[], now: Date): boolean {
  if (waits.some(({ isAlive }) => isAlive)) return true;
  const isFromDeadWait = waits.some(({ heardAt }) => !isAfterDeath(markedAt, heardAt));
  return !isFromDeadWait && now.getTime() - markedAt < LEASE_MS;
}

/** Returns who is blocked on what, going by the marks in the records and by the waits that have been observed. */
export function presenceIn(records: Records, waits: readonly ObservedWait[], now: Date): Presence {
  const waiting = new Map<string, string[]>();
  for (const [id, { waiting: marks }] of records.activity) {
    if (marks === undefined) continue;
    const sessions = Object.keys(marks).filter((session) => {
      const ownWaits = waits.filter((wait) => wait.session === session && (wait.ids?.includes(id) ?? true));
      return records.status.get(session)?.blocked && isMarkAlive(epochMs(marks[session]!), ownWaits, now);
    });
    if (sessions.length > 0 && States.of(records).state(id) === "open") waiting.set(id, sessions);
  }
  return { waiting };
}

/**
 * Removes the session's marks from the questions, except those that another of its waits in this clone still needs.
 * Returns whether it has recorded a change.
 */
export async function removeMarks(store: Store, session: string, ids: readonly string[]): Promise<boolean> {
  const otherWaits = localWaits(store).filter((wait) => wait.isAlive && wait.session === session);
  const stillNeeded = new Set(otherWaits.flatMap((wait) => wait.ids ?? []));
  const { live } = await store.read();
  const stopped = ids.filter((id) => isWaitingFor(live, session, id) && !stillNeeded.has(id));
  if (stopped.length === 0) return false;
  await store.record([newOperation({ kind: "wait", session, ids: [], stopped })]);
  return true;
}

/** Removes the marks that this clone's killed waits have left, so that other clones need not wait out the lease. */
export async function clearDeadWaiters(ownStore: Store): Promise<void> {
  for (const beat of waitHeartbeats(ownStore.scratch).lastBeats()) {
    if (beat.isAlive) continue;
    const { session, marked } = beat.details;
    for (const store of [ownStore, ...await ownStore.others()]) await removeMarks(store, session, marked);
    beat.remove();
  }
}
