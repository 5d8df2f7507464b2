// The parts of running another program that the Node and Deno hosts have in common.
import { concatBytes } from "./bytes.ts";
import { afterTime } from "./signals.ts";
import type { RunOptions, RunResult } from "./types.ts";

/** How long a program has to end after SIGTERM, before it gets SIGKILL. */
const GRACE_MS = 1000;

/** Applies `changes` to an environment. A variable that is set to undefined is removed. */
export function changedEnv(
  inherited: Record<string, string | undefined>,
  changes: RunOptions["env"],
): Record<string, string> {
  const entries = Object.entries({ ...inherited, ...changes });
  return Object.fromEntries(entries.filter((entry): entry is [string, string] => entry[1] !== undefined));
}

/** A running program, in a form that is the same on both runtimes. */
export interface Child {
  exited: Promise<number>;
  /** Passes on each piece of output, and resolves when both streams have ended. */
  readOutput(onPiece: NonNullable<RunOptions["onOutput"]>): Promise<unknown>;
  kill(signal: "SIGTERM" | "SIGKILL"): void;
  closeOutput(): void;
}

/** Sends a signal to the process group that `leader` leads, or to the process alone if it leads none. */
export function signalGroup(leader: number, send: (pid: number) => void): void {
  for (const pid of [-leader, leader]) {
    try {
      return send(pid);
    } catch { /* There is no such group, or the process has ended. */ }
  }
}

/** Implements `Host.run`: starts the program, collects its output, and ends it if the signal aborts. */
export async function superviseChild(start: () => Child, options: RunOptions): Promise<RunResult> {
  const { signal, onOutput, collect = true } = options;
  signal?.throwIfAborted();
  const child = start();
  const pieces = { stdout: [] as Uint8Array[], stderr: [] as Uint8Array[] };
  const output = child.readOutput((piece, stream) => {
    onOutput?.(piece, stream);
    if (collect) pieces[stream].push(piece);
  });
  let cancelKill: (() => void) | undefined;
  const stop = () => {
    // SIGTERM comes before SIGKILL, so that git can remove its lock files.
    child.kill("SIGTERM");
    child.closeOutput();
    cancelKill = afterTime(GRACE_MS, () => child.kill("SIGKILL"));
  };
  signal?.addEventListener("abort", stop);
  try {
    const [code] = await Promise.all([child.exited, output]);
    signal?.throwIfAborted();
    return { code, stdout: concatBytes(pieces.stdout), stderr: concatBytes(pieces.stderr) };
  } finally {
    cancelKill?.();
    signal?.removeEventListener("abort", stop);
  }
}
