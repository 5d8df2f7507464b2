// The one loop that keeps a clone current. A process has one `SyncLoop` for each clone, and whatever needs the clone
// to be current subscribes to it: a waiting command, a viewer, the MCP server or the team server.
//
// - A round fetches from the remote if that is due, and then publishes what the clone has queued. One round serves
//   all subscribers. rounds.ts runs them.
// - A tick is a subscriber's chance to check local files for changes. Ticks go on while a round waits for the remote.
//   Unlike inotify, checking has no limit on the number of waiters, and works on every file system.
import { delay, withSignal } from "../host/signals.ts";
import type { Store } from "../storage/store.ts";
import { Rounds } from "./rounds.ts";
import { paceOf, type Subscriber } from "./subscriber.ts";

export class SyncLoop {
  /** Set while a subscriber has something to sync. */
  #rounds: Rounds | undefined;

  /**
   * Serves the subscriber until the signal aborts. Rejects if the subscriber's `onTick` or `onRound` throws. When the
   * last subscriber leaves, this also waits until git has stopped.
   */
  async subscribe(subscriber: Subscriber, signal: AbortSignal): Promise<void> {
    if (subscriber.target === undefined) return await runTicks(subscriber, signal);

    const failed = new AbortController();
    this.#rounds ??= new Rounds();
    const rounds = this.#rounds;
    rounds.add(subscriber, (error) => failed.abort(error));
    try {
      await withSignal({ parents: [signal, failed.signal] }, (either) => runTicks(subscriber, either));
      if (!signal.aborted) failed.signal.throwIfAborted();
    } finally {
      rounds.remove(subscriber);
      if (rounds.isEmpty) {
        this.#rounds = undefined;
        await rounds.stop();
      }
    }
  }

  /** Says that the remote may have changed, so that it is fetched at once. */
  poke(): void {
    this.#rounds?.poke();
  }

  /** Starts the next round without the usual pause. Unlike `poke`, this leads to a fetch only if one is due. */
  wake(): void {
    this.#rounds?.wake();
  }

  /** Ends a routine fetch that is under way, if its target allows that, so that a write need not wait for it. */
  cancelPoll(): void {
    this.#rounds?.cancelPoll();
  }
}

/** A subscriber without `onTick` needs a timer only to wait for its signal. */
const NO_TICKS_MS = 3_600_000;

async function runTicks(subscriber: Subscriber, signal: AbortSignal): Promise<void> {
  while (true) {
    const pauseMs = subscriber.onTick === undefined ? NO_TICKS_MS : paceOf(subscriber).tickMs;
    await delay(pauseMs, signal).catch(() => {});
    if (signal.aborted) return;
    await subscriber.onTick?.();
  }
}

const loops = new Map<string, SyncLoop>();

/** Returns this process's loop for a folder. A clone's loop goes by the git folder that its worktrees share. */
export function syncLoopAt(folder: string): SyncLoop {
  const loop = loops.get(folder) ?? new SyncLoop();
  loops.set(folder, loop);
  return loop;
}

/** Returns this process's loop for the store's clone. A plain folder has a loop too, which only ticks. */
export function syncLoopOf(store: Store): SyncLoop {
  return syncLoopAt(store.repository?.commonDir ?? store.scratch);
}
