// The parts of reading and locking files that the Node and Deno hosts have in common.
import { systemCode } from "../errors.ts";
import { delay } from "./signals.ts";

/** Runs a file operation, and returns undefined if the file or its folder does not exist. */
export function unlessAbsent<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    const code = systemCode(error);
    if (code === "ENOENT" || code === "ENOTDIR") return undefined;
    throw error;
  }
}

/**
 * Calls `read` until it returns 0, or `atMost` bytes have come. `size` is only a guess, because pipes report none
 * and files can grow.
 */
export function readToEnd(
  read: (into: Uint8Array, done: number) => number,
  size: number,
  atMost: number,
): Uint8Array {
  // The spare byte means that a file of the stated size ends without a second buffer.
  let bytes = new Uint8Array(Math.min(size + 1, atMost));
  let total = 0;
  while (total < atMost) {
    const length = read(bytes.subarray(total), total);
    if (length === 0) break;
    total += length;
    if (total < bytes.length || total === atMost) continue;
    const larger = new Uint8Array(Math.min(2 * total + 16384, atMost));
    larger.set(bytes);
    bytes = larger;
  }
  return bytes.subarray(0, total);
}

/**
 * Tries `open` until it succeeds, and returns undefined after `waitMs`. This is for systems where opening a file is
 * what locks it, and fails while another process has it open.
 */
export async function openWhenFree<T>(open: () => T, waitMs: number): Promise<T | undefined> {
  const deadline = Date.now() + waitMs;
  do {
    try {
      return open();
    } catch (error) {
      if (!["EAGAIN", "EBUSY"].includes(systemCode(error) ?? "")) throw error;
    }
    await delay(2 + Math.random() * 10);
  } while (Date.now() < deadline);
  return undefined;
}
