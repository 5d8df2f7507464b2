// A small process that starts programs for a large one. Starting a program copies the memory map of whoever does it,
// and stops them until it runs: for a server of 300 MB that is tens of milliseconds each time. On Node, a lock takes a
// program too.
import { Failure, systemCode } from "../errors.ts";
import { frameOf, readFrames } from "./frames.ts";
import { type Host, host, type RunOptions, type RunResult } from "./mod.ts";
import { concatBytes, delay, toBytes } from "./shared.ts";
import { ownTurn } from "./turns.ts";

type Job =
  | {
    kind: "run";
    command: string;
    args: readonly string[];
    cwd: string | undefined;
    /** As a list, in which JSON keeps a variable that is to be removed. */
    env: [string, string | null | undefined][];
    hasInput: boolean;
    isStoppable: boolean;
  }
  | { kind: "lock"; path: string; waitMs: number };

/** `end` stops a program, or releases a lock. */
type Order = { id: number } & (Job | { kind: "end" });

/** An exit code, or whether the lock was taken. */
type Result = number | boolean;

type Report =
  & { id: number }
  & (
    | { kind: "output"; stream: "stdout" | "stderr" }
    | { kind: "result"; result: Result }
    | { kind: "error"; name: string; message: string; code?: string; hint?: string; isFailure: boolean }
  );

/** A program that runs longer than this is taken to be waiting for the network. */
const BUSY_MS = 40;
/** A longer queue must not look like a silent remote. */
const LONGEST_WAIT_MS = 1000;
let lastPlace: Promise<unknown> = Promise.resolve();

/** Programs start one after another, so that a crowd of them leaves the server a core. Gives the way to leave early. */
async function enter(): Promise<() => void> {
  let leave!: () => void;
  const before = lastPlace;
  lastPlace = new Promise<void>((resolve) => leave = resolve);
  await Promise.race([before, delay(LONGEST_WAIT_MS)]);
  setTimeout(leave, BUSY_MS);
  return leave;
}

/** The launcher's side, which `idd --launcher` runs. It ends with its input, and so with the server. */
export async function serveOrders(): Promise<number> {
  const endings = new Map<number, () => void>();
  const running = new Map<number, Promise<unknown>>();
  const report = (content: Report, bytes?: Uint8Array) => {
    try {
      host.write("stdout", frameOf(content, bytes));
    } catch { /* The server has been killed, and the input is about to end. */ }
  };
  const perform = async (id: number, job: Job, input: Uint8Array): Promise<Result> => {
    if (job.kind === "lock") {
      const release = await host.lock(job.path, job.waitMs);
      if (release !== undefined) endings.set(id, release);
      return release !== undefined;
    }
    const stop = new AbortController();
    endings.set(id, () => stop.abort());
    const leave = await enter();
    const { code } = await host.run(job.command, job.args, {
      cwd: job.cwd,
      env: Object.fromEntries(job.env.map(([name, value]) => [name, value ?? undefined])),
      input: job.hasInput ? input : undefined,
      signal: job.isStoppable ? stop.signal : undefined,
      onOutput: (piece, stream) => report({ id, kind: "output", stream }, piece),
      collect: false,
    }).finally(() => (leave(), endings.delete(id)));
    return code;
  };
  const end = (id: number) => (endings.get(id)?.(), endings.delete(id));
  const read = readFrames<Order>((order, input) => {
    const { id } = order;
    if (order.kind === "end") return end(id);
    const job = perform(id, order, input).then(
      (result) => report({ id, kind: "result", result }),
      (error) => {
        const { name, message, hint } = error;
        const isFailure = error instanceof Failure;
        report({ id, kind: "error", name, message, code: systemCode(error), hint, isFailure });
      },
    );
    if (order.kind === "run") running.set(id, job.finally(() => running.delete(id)));
  });
  // A service manager may signal all of the server's processes at once, and the server has work to finish.
  host.onInterrupt(() => {});
  for (let piece; (piece = await host.readStdinAsync());) read(piece);
  for (const id of endings.keys()) end(id);
  await Promise.all(running.values());
  return 0;
}

interface Pending {
  resolve(result: Result): void;
  reject(error: Error): void;
  onOutput?: RunOptions["onOutput"];
}

/** The server's side. */
class Launcher {
  readonly ended: Promise<void>;
  readonly #pending = new Map<number, Pending>();
  #write: (bytes: Uint8Array) => void = () => {};
  #count = 0;

  constructor() {
    const [program, ...args] = host.selfCommand();
    const read = readFrames<Report>((report, bytes) => this.#hear(report, bytes));
    const failAll = () => {
      for (const { reject } of this.#pending.values()) reject(new Failure("git was cut short"));
    };
    this.ended = host.run(program!, [...args, "--launcher"], {
      // With a signal it has a process group of its own, which Ctrl-C does not reach.
      signal: new AbortController().signal,
      holdInput: (write) => this.#write = write,
      onOutput: (piece, stream) => stream === "stdout" && read(piece),
      collect: false,
    }).then(failAll, failAll);
  }

  async run(command: string, args: readonly string[], options: RunOptions = {}): Promise<RunResult> {
    const { cwd, env = {}, input, signal, onOutput, collect = true } = options;
    signal?.throwIfAborted();
    const pieces = { stdout: [] as Uint8Array[], stderr: [] as Uint8Array[] };
    const has = { hasInput: input !== undefined, isStoppable: signal !== undefined };
    const { result, end } = this.#order(
      { kind: "run", command, args, cwd, env: Object.entries(env), ...has },
      toBytes(input ?? ""),
      (piece, stream) => {
        onOutput?.(piece, stream);
        if (collect) pieces[stream].push(piece);
      },
    );
    signal?.addEventListener("abort", end);
    const code = await result.finally(() => {
      signal?.removeEventListener("abort", end);
      signal?.throwIfAborted();
    });
    await ownTurn();
    return { code: Number(code), stdout: concatBytes(pieces.stdout), stderr: concatBytes(pieces.stderr) };
  }

  async lock(path: string, waitMs: number): ReturnType<Host["lock"]> {
    const { result, end } = this.#order({ kind: "lock", path, waitMs });
    return await result.finally(ownTurn) ? end : undefined;
  }

  #order(job: Job, input?: Uint8Array, onOutput?: Pending["onOutput"]) {
    const id = this.#count++;
    const result = new Promise<Result>((resolve, reject) =>
      this.#pending.set(id, { resolve, reject, onOutput })
    );
    this.#write(frameOf({ id, ...job } satisfies Order, input));
    const end = () => this.#write(frameOf({ id, kind: "end" } satisfies Order));
    return { result, end };
  }

  #hear(report: Report, bytes: Uint8Array): void {
    const pending = this.#pending.get(report.id);
    if (pending === undefined) return;
    if (report.kind === "output") return pending.onOutput?.(bytes, report.stream);
    this.#pending.delete(report.id);
    if (report.kind === "result") return pending.resolve(report.result);
    const { name, message, code, hint, isFailure } = report;
    pending.reject(
      isFailure ? new Failure(message, { hint }) : Object.assign(new Error(message), { name, code }),
    );
  }
}

/** From now on a launcher runs this process's programs and holds its locks. Should it be killed, this one does again. */
export function useLauncher(): void {
  // Other systems start a program without that copy.
  if (host.os !== "linux") return;
  const { run, lock } = host;
  const launcher = new Launcher();
  Object.assign(host, { run: launcher.run.bind(launcher), lock: launcher.lock.bind(launcher) });
  launcher.ended.then(() => Object.assign(host, { run, lock }));
}
