// Pauses and time limits, which an `AbortSignal` can end early.

/** A timer with a longer delay would fire at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** Resolves after `ms`, or rejects with the signal's reason as soon as it aborts. */
export function delay(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = () => {
      clearTimeout(timer);
      reject(signal?.reason);
    };
    const timer = setTimeout(() => {
      signal?.removeEventListener("abort", abort);
      resolve();
    }, ms);
    signal?.addEventListener("abort", abort, { once: true });
  });
}

/**
 * Calls `listener` after `ms`, unless the function that it returns is called first. It does not keep the process
 * alive.
 */
export function afterTime(ms: number, listener: () => void): () => void {
  const expiry = AbortSignal.timeout(Math.min(Math.max(Math.ceil(ms), 0), MAX_TIMER_MS));
  expiry.addEventListener("abort", listener);
  return () => expiry.removeEventListener("abort", listener);
}

/** What can end a piece of work early. */
export interface Bounds {
  /** The work is aborted when any of these is. */
  parents: readonly AbortSignal[];
  limitMs?: number;
}

/**
 * Runs `work` under a signal that aborts with any parent, or at the limit. `renew` starts the limit again. The limit
 * keeps the process alive, so work that waits for something that never comes ends with a time-out.
 */
export async function withSignal<T>(
  { parents, limitMs }: Bounds,
  work: (signal: AbortSignal, renew: () => void) => Promise<T>,
): Promise<T> {
  const stop = new AbortController();
  const abort = () => stop.abort(parents.find((parent) => parent.aborted)?.reason);
  let timer: ReturnType<typeof setTimeout> | undefined;
  const renew = () => {
    clearTimeout(timer);
    if (limitMs !== undefined) timer = setTimeout(abort, Math.min(limitMs, MAX_TIMER_MS));
  };
  renew();
  for (const parent of parents) {
    if (parent.aborted) abort();
    else parent.addEventListener("abort", abort);
  }
  try {
    return await work(stop.signal, renew);
  } finally {
    clearTimeout(timer);
    for (const parent of parents) parent.removeEventListener("abort", abort);
  }
}
