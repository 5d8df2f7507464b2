// Renaming on Windows, which refuses while another process has the file or its target open. idd's processes read
// each other's files all the time, and so do virus scanners.
import { systemCode } from "../errors.ts";

const BLOCKED_CODES = ["EPERM", "EACCES", "EBUSY"];
/** About two seconds in all. A reader usually lets go within the first few pauses. */
const PAUSES_MS = [1, 2, 5, 10, 20, 50, 100, 200, 400, 600, 600];

function sleep(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

/** Calls `rename` until no other process blocks it. `pause` is for tests. */
export function renameWhenFree(
  rename: (from: string, to: string) => void,
  from: string,
  to: string,
  pause: (ms: number) => void = sleep,
): void {
  for (let tries = 0;; tries++) {
    try {
      return rename(from, to);
    } catch (error) {
      if (!BLOCKED_CODES.includes(systemCode(error) ?? "")) throw error;
      const pauseMs = PAUSES_MS[tries];
      if (pauseMs === undefined) {
        // Windows gives the same codes for a read-only folder, but there writing the file would have failed first.
        const message = `cannot rename ${from} to ${to}: another program has one of them open`;
        throw Object.assign(new Error(message, { cause: error }), { code: "EBUSY" });
      }
      pause(pauseMs);
    }
  }
}
