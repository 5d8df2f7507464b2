// Locks between processes. They are the kernel's file locks, so one is released however its holder ends.
import { Refusal } from "../errors.ts";
import { host } from "../host/mod.ts";

export interface LockOptions {
  /** How long to wait for the lock. The default is ten seconds. */
  waitMs?: number;
  /** Ends the wait for the lock. It does not interrupt the work once that has begun. */
  signal?: AbortSignal;
}

/** A caller whose time ran out behind others in its own process still gets this long to take the lock. */
const MIN_WAIT_MS = 250;

/** The last caller of each lock in this process. Callers take turns, so that only one waits in the kernel. */
const lastCallers = new Map<string, Promise<unknown>>();

/** Runs `work` while holding the lock at `path`. `what` is a plural noun for what it guards, used in the error. */
export function withLock<T>(
  path: string,
  what: string,
  work: () => T | Promise<T>,
  options: LockOptions = {},
): Promise<T> {
  const { waitMs = 10_000, signal } = options;
  const deadline = Date.now() + waitMs;
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const giveUp = () => reject(signal?.reason);
    signal?.addEventListener("abort", giveUp, { once: true });

    const lockAndWork = async (): Promise<T> => {
      const release = await host.lock(path, Math.max(deadline - Date.now(), MIN_WAIT_MS))
        .finally(() => signal?.removeEventListener("abort", giveUp));
      if (release === undefined) {
        throw new Refusal(`${what} are held by another run; gave up after ${waitMs / 1000} seconds`, {
          code: "locked",
        });
      }
      try {
        signal?.throwIfAborted();
        return await work();
      } finally {
        release();
      }
    };
    const previousCaller = lastCallers.get(path) ?? Promise.resolve();
    lastCallers.set(path, previousCaller.then(lockAndWork).then(resolve, reject));
  });
}
