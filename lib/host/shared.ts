import { systemCode } from "../errors.ts";
import { afterTime } from "./signals.ts";
import type { FileContent, RunOptions, RunResult } from "./types.ts";

export function unlessAbsent<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    const code = systemCode(error);
    if (code === "ENOENT" || code === "ENOTDIR") return undefined;
    throw error;
  }
}

export function toBytes(content: FileContent): Uint8Array {
  return typeof content === "string" ? new TextEncoder().encode(content) : content;
}

export function concatBytes(pieces: readonly Uint8Array[]): Uint8Array {
  if (pieces.length === 1) return pieces[0]!;
  const whole = new Uint8Array(pieces.reduce((size, piece) => size + piece.length, 0));
  let offset = 0;
  for (const piece of pieces) {
    whole.set(piece, offset);
    offset += piece.length;
  }
  return whole;
}

/** Reads to the end. `size` is only a guess: pipes report none, and files can grow. */
export function readToEnd(
  read: (into: Uint8Array, done: number) => number,
  size: number,
  atMost: number,
): Uint8Array {
  // One byte spare, so that a file of the stated size ends without a second buffer.
  let bytes = new Uint8Array(Math.min(size + 1, atMost));
  let total = 0;
  for (let length; total < atMost && (length = read(bytes.subarray(total), total)) > 0;) {
    total += length;
    if (total < bytes.length || total === atMost) continue;
    const larger = new Uint8Array(Math.min(2 * total + 16384, atMost));
    larger.set(bytes);
    bytes = larger;
  }
  return bytes.subarray(0, total);
}

export function changedEnv(
  inherited: Record<string, string | undefined>,
  changes: RunOptions["env"],
): Record<string, string> {
  const entries = Object.entries({ ...inherited, ...changes });
  return Object.fromEntries(entries.filter((entry): entry is [string, string] => entry[1] !== undefined));
}

export interface Child {
  exited: Promise<number>;
  /** Passes on each piece of output, and resolves when both streams have ended. */
  readOutput(onPiece: NonNullable<RunOptions["onOutput"]>): Promise<unknown>;
  kill(signal: "SIGTERM" | "SIGKILL"): void;
  closeOutput(): void;
}

/** Signals a process and, if it leads a group, all that it started. */
export function signalGroup(leader: number, send: (pid: number) => void): void {
  for (const pid of [-leader, leader]) {
    try {
      return send(pid);
    } catch { /* There is no such group, or the process has ended. */ }
  }
}

export async function superviseChild(start: () => Child, options: RunOptions): Promise<RunResult> {
  const { signal, onOutput, collect = true } = options;
  signal?.throwIfAborted();
  const child = start();
  const pieces = { stdout: [] as Uint8Array[], stderr: [] as Uint8Array[] };
  const output = child.readOutput((piece, stream) => {
    onOutput?.(piece, stream);
    if (collect) pieces[stream].push(piece);
  });
  let cancelForce: (() => void) | undefined;
  const stop = () => {
    // SIGTERM comes before SIGKILL, so that git can remove its lock files.
    child.kill("SIGTERM");
    child.closeOutput();
    cancelForce = afterTime(1000, () => child.kill("SIGKILL"));
  };
  signal?.addEventListener("abort", stop);
  try {
    const [code] = await Promise.all([child.exited, output]);
    signal?.throwIfAborted();
    return { code, stdout: concatBytes(pieces.stdout), stderr: concatBytes(pieces.stderr) };
  } finally {
    cancelForce?.();
    signal?.removeEventListener("abort", stop);
  }
}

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

/** For systems where opening a file is what locks it, and fails while another process has it. */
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

/** IPv4 first. A link-local address is no use in a link. */
export function outwardAddresses(interfaces: readonly { address: string }[]): string[] {
  const addresses = interfaces.map(({ address }) => address).filter((address) =>
    !/^(127\.|::1$|fe80:|169\.254\.)/i.test(address)
  );
  return addresses.sort((a, b) => Number(a.includes(":")) - Number(b.includes(":")));
}
