// What a subscriber tells the sync loop: what to sync, how often, and what to call. sync_loop.ts defines rounds and ticks.
import { host } from "../host/mod.ts";
import type { Clone } from "../storage/clone.ts";
import { readRemoteState, type RemoteState } from "../storage/remote/remote_state.ts";
import { cloneFolder } from "../storage/git/repository.ts";
import type { Store } from "../storage/store.ts";
import type { Task } from "../storage/task.ts";

export interface Subscriber {
  /** Returns what to sync in the coming round, or undefined to leave the remote alone. */
  target?(): Promise<SyncTarget | undefined>;
  /** Returns the intervals that should differ from a waiting command's. */
  pace?(): Partial<Pace>;
  /** Called at each tick. The time until the next tick starts when this has finished. */
  onTick?(): void | Promise<void>;
  /** Called after each round for which the subscriber had a target, with the reason if the target is out of sync. */
  onRound?(failure: SyncFailure | undefined): void | Promise<void>;
}

/** One questionnaire, and the way to its remote. The loop knows nothing else about either. */
export interface SyncTarget {
  /** Targets with the same key are synced once in a round, and share their back-off. */
  key: string | symbol;
  /** Returns what is known of earlier contacts with the remote, including those of other processes. */
  remoteState(): RemoteState;
  /** Fetches from the remote, unless that was done within the last `maxAgeMs`. */
  fetch(task: Task, maxAgeMs: number): Promise<void>;
  publish(task: Task): Promise<unknown>;
  /** If this clone has adopted a team server, the loop listens to that server's events in place of polling. */
  listeningClone?: Clone;
  /** Whether a routine fetch may be cancelled in favour of a write, or of a fetch that a poke asks for. */
  canCancelPolls?: boolean;
}

/** Why a target is out of sync. */
export interface SyncFailure {
  code: string;
  message: string;
  hint?: string;
  /** What was thrown, if the failure is a bug in idd. */
  bug?: unknown;
}

export interface Pace {
  /** The time between ticks. */
  tickMs: number;
  /** The longest time between rounds, and so the longest that another process's queued operation goes unnoticed. */
  roundMs: number;
  /** The time between polls, which are the fetches that no poke has asked for. */
  pollMs: number;
}

export const DEFAULT_TICK_MS = 25;
export const DEFAULT_ROUND_MS = 1000;

export function defaultPollMs(): number {
  const seconds = Number(host.env("IDD_POLL_SECONDS")) || 5;
  return Math.max(seconds, 0.1) * 1000;
}

export function paceOf(subscriber: Subscriber): Pace {
  const { tickMs = DEFAULT_TICK_MS, roundMs = DEFAULT_ROUND_MS, pollMs } = subscriber.pace?.() ?? {};
  return { tickMs, roundMs, pollMs: pollMs ?? defaultPollMs() };
}

/** Returns the target that syncs a store with its git remote. A plain folder has nothing to sync. */
export function targetOf(store: Store, options: Partial<SyncTarget> = {}): SyncTarget | undefined {
  if (store.repository === undefined) return undefined;
  const folder = cloneFolder(store.repository);
  return {
    key: `${store.scratch} ${store.name}`,
    remoteState: () => readRemoteState({ folder }),
    fetch: (task, maxAgeMs) => store.refresh(task, maxAgeMs),
    publish: (task) => store.publish(task),
    listeningClone: store.clone,
    ...options,
  };
}
