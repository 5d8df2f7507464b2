// How long idd waits for a remote: during an upload, and before it tries a refused login again.
import type { Task } from "../task.ts";

/** The slowest uplink that idd allows for is 32 kbit/s. */
const SLOWEST_BYTES_PER_SECOND = 4000;
/** Agents' clients end a call after a minute. A background process takes over an upload that needs longer. */
const LONGEST_FOREGROUND_UPLOAD_MS = 45_000;
const BYTES_PER_UNIT: Record<string, number> = { bytes: 1, KiB: 2 ** 10, MiB: 2 ** 20, GiB: 2 ** 30 };

/**
 * Returns how long the bytes that a push reports as written may take to arrive. Git counts them when they enter the buffers
 * of curl or ssh, which hold megabytes, and then says nothing until the remote replies.
 */
export function uploadAllowanceMs(progress: string, task: Pick<Task, "isBackground">): number {
  const reports = progress.matchAll(/Writing objects:[^\r\n]*?, ([\d.]+) (bytes|KiB|MiB|GiB) \|/g);
  const bytes = Math.max(
    0,
    ...Array.from(reports, ([, amount, unit]) => Number(amount) * BYTES_PER_UNIT[unit!]!),
  );
  return uploadTimeMs(bytes, task);
}

/** Returns how long an upload of this size may take. */
export function uploadTimeMs(bytes: number, { isBackground }: Pick<Task, "isBackground">): number {
  const allowanceMs = 1000 * bytes / SLOWEST_BYTES_PER_SECOND;
  return isBackground ? allowanceMs : Math.min(allowanceMs, LONGEST_FOREGROUND_UPLOAD_MS);
}

const SHORTEST_LOGIN_PAUSE_MS = 15_000;
const LONGEST_LOGIN_PAUSE_MS = 30 * 60_000;

/**
 * Returns when to try a login again, given the times of its first and latest refusal: 15 s, 1, 4 and 16 minutes after the
 * first, and from then on every half hour. Servers commonly lock out at five failures in ten minutes.
 */
export function nextLoginAt({ since, at }: { since: number; at: number }): number {
  return at + Math.min(Math.max(3 * (at - since), SHORTEST_LOGIN_PAUSE_MS), LONGEST_LOGIN_PAUSE_MS);
}
