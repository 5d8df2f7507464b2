// Limits how many git processes a team server runs at once. Starting a process blocks a large server for tens of
// milliseconds, so a burst of them would hold up every request.
import { delay } from "../../host/signals.ts";
import { ownTurn } from "../../host/turns.ts";

/** A process that has run for this long lets the next one start, as it may be waiting for the network. */
const BUSY_MS = 10;
/** The time in the queue counts towards a remote's time limit, so a long queue must not look like a silent remote. */
const MAX_WAIT_MS = 1000;

/** Resolves when the last process in the queue has freed its slot. Undefined while there is no limit. */
let lastSlot: Promise<void> | undefined;

/** From now on, this process keeps only one git process busy at a time. */
export function limitGitConcurrency(): void {
  lastSlot ??= Promise.resolve();
}

/** Calls `runProcess` when the limit allows it, which is at once if there is no limit. */
export async function withGitSlot<T>(runProcess: () => Promise<T>): Promise<T> {
  if (lastSlot === undefined) return await runProcess();
  const previousSlot = lastSlot;
  let freeSlot = () => {};
  lastSlot = new Promise((resolve) => {
    freeSlot = resolve;
  });
  await Promise.race([previousSlot, delay(MAX_WAIT_MS)]);
  // Requests that have arrived meanwhile are handled first.
  await ownTurn();
  const timer = setTimeout(freeSlot, BUSY_MS);
  try {
    return await runProcess();
  } finally {
    clearTimeout(timer);
    freeSlot();
  }
}
