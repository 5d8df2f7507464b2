// Time limits.

const LONGEST_MS = 2 ** 31 - 1;

/** Calls `listener` after `ms`, unless the function that it returns is called first. Keeps no process alive. */
export function afterTime(ms: number, listener: () => void): () => void {
  const expiry = AbortSignal.timeout(Math.min(Math.max(Math.ceil(ms), 0), LONGEST_MS));
  expiry.addEventListener("abort", listener);
  return () => expiry.removeEventListener("abort", listener);
}

export interface Bounds {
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
    if (limitMs !== undefined) timer = setTimeout(abort, Math.min(limitMs, LONGEST_MS));
  };
  renew();
  for (const parent of parents) parent.aborted ? abort() : parent.addEventListener("abort", abort);
  try {
    return await work(stop.signal, renew);
  } finally {
    clearTimeout(timer);
    for (const parent of parents) parent.removeEventListener("abort", abort);
  }
}
