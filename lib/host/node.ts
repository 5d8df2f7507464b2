// The `Host` (see types.ts) for Node. The build puts it in the place of deno.ts for the npm package.
import type { ChildProcess } from "node:child_process";
import type { Stats } from "node:fs";
import type { Server as HttpServer } from "node:http";
import { Failure, systemCode } from "../errors.ts";
import { dirname } from "./path.ts";
import { renameWhenFree } from "./rename.ts";
import { toBytes } from "./bytes.ts";
import { changedEnv, type Child, signalGroup, superviseChild } from "./child_process.ts";
import { openWhenFree, readToEnd, unlessAbsent } from "./file_access.ts";
import { outwardAddresses } from "./network.ts";
import type { FileContent, FileInfo, Host, RunOptions } from "./types.ts";

// This file only runs as CommonJS. Requiring a module on first use spares most commands its start-up cost.
declare const require: <T>(name: string) => T;
declare const process: NodeJS.Process;
declare const setImmediate: (run: () => void) => void;
declare const Buffer: typeof import("node:buffer").Buffer;
const fs = require<typeof import("node:fs")>("node:fs");
const nodeCrypto = () => require<typeof import("node:crypto")>("node:crypto");
const nodeOs = () => require<typeof import("node:os")>("node:os");
const childProcess = () => require<typeof import("node:child_process")>("node:child_process");

const DESCRIPTORS = { stdin: 0, stdout: 1, stderr: 2 };
const STDIN_PIECE_BYTES = 65536;
// Node passes these flags of `open` on, but has no names for them: O_EXLOCK and UV_FS_O_EXLOCK.
const MACOS_EXCLUSIVE_LOCK = 0x20;
const WINDOWS_EXCLUSIVE_LOCK = 0x10000000;
/** The exit code that is reported for a process that a signal has ended. */
const KILLED = 128;

const SYSTEMS: Record<string, Host["os"]> = { linux: "linux", darwin: "darwin", win32: "windows" };
const os = SYSTEMS[process.platform] ?? "other";

/** Retries a read or write until it goes through, because a parent may hand down a non-blocking pipe. */
function whenReady(transfer: () => number): number {
  while (true) {
    try {
      return transfer();
    } catch (error) {
      if (systemCode(error) === "EOF") return 0;
      if (systemCode(error) !== "EAGAIN") throw error;
      // This sleeps for a millisecond.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

function writeAll(descriptor: number, content: FileContent): void {
  const bytes = toBytes(content);
  let written = 0;
  while (written < bytes.length) written += whenReady(() => fs.writeSync(descriptor, bytes, written));
}

function withFile<T>(descriptor: number, use: (descriptor: number) => T): T {
  try {
    return use(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

function kindOf(info: Stats): FileInfo["kind"] {
  if (info.isFile()) return "file";
  if (info.isDirectory()) return "folder";
  return info.isSymbolicLink() ? "link" : "other";
}

function toFileInfo(info: Stats): FileInfo {
  return {
    kind: kindOf(info),
    size: info.size,
    mode: info.mode & 0o777,
    owner: os === "windows" ? undefined : info.uid,
    modifiedMs: info.mtimeMs,
    changedMs: info.ctimeMs,
    version: `${info.ino}:${info.size}:${info.mtimeMs}:${info.ctimeMs}`,
  };
}

function exitCodeOf(child: ChildProcess): Promise<number> {
  return new Promise((resolve, reject) =>
    child.on("error", reject).on("exit", (code) => resolve(code ?? KILLED))
  );
}

/**
 * Opens and locks a file, and returns undefined after `waitMs`. Node has no flock call, so the `flock` program takes
 * the lock on a descriptor that it inherits. The lock stays with this process when that program ends.
 */
async function openWithFlock(path: string, waitMs: number): Promise<number | undefined> {
  const descriptor = fs.openSync(path, "a");
  let code: number | undefined;
  try {
    code = await exitCodeOf(
      childProcess().spawn("flock", ["-x", "3"], {
        stdio: ["ignore", "ignore", "ignore", descriptor],
        timeout: waitMs,
        // With no locale to load, flock starts sooner.
        env: { PATH: process.env.PATH },
      }),
    );
  } catch (error) {
    throw new Failure(`cannot run flock to lock ${path}: ${(error as Error).message}`, {
      hint: "Install util-linux, or use idd's standalone binary.",
    });
  } finally {
    if (code !== 0) fs.closeSync(descriptor);
  }
  // Node kills flock when the time is up.
  if (code !== 0 && code !== KILLED) throw new Failure(`flock could not lock ${path} (exit code ${code})`);
  return code === 0 ? descriptor : undefined;
}

async function lock(path: string, waitMs: number): Promise<(() => void) | undefined> {
  const { O_CREAT, O_NONBLOCK, O_WRONLY } = fs.constants;
  const flag = os === "darwin" ? MACOS_EXCLUSIVE_LOCK | O_NONBLOCK : WINDOWS_EXCLUSIVE_LOCK;
  const descriptor = os === "darwin" || os === "windows"
    ? await openWhenFree(() => fs.openSync(path, O_CREAT | O_WRONLY | flag), waitMs)
    : await openWithFlock(path, waitMs);
  return descriptor === undefined ? undefined : () => fs.closeSync(descriptor);
}

/** Reading `process.env` is slow, so it is copied once. */
let inheritedEnv: NodeJS.ProcessEnv | undefined;

function startChild(command: string, args: readonly string[], options: RunOptions): Child {
  inheritedEnv ??= { ...process.env };
  const child = childProcess().spawn(command, args, {
    cwd: options.cwd,
    env: changedEnv(inheritedEnv, options.env),
    stdio: [options.input === undefined ? "ignore" : "pipe", "pipe", "pipe"],
    // A child that may be aborted leads a process group, so that its own children can be ended with it.
    detached: options.signal !== undefined && os !== "windows",
    windowsHide: true,
  });
  // The exit code alone says how it went: a sandbox may refuse to shut the pipe of a child that succeeds.
  for (const stream of child.stdio ?? []) stream?.on("error", () => {});
  child.stdin?.end(options.input);
  return {
    exited: exitCodeOf(child),
    readOutput: (onPiece) =>
      Promise.all(
        (["stdout", "stderr"] as const).map((stream) =>
          new Promise((resolve) =>
            child[stream]?.on("data", (piece) => onPiece(piece, stream)).on("close", resolve)
          )
        ),
      ),
    kill: (signal) => signalGroup(child.pid!, (pid) => process.kill(pid, signal)),
    closeOutput() {
      child.stdout?.destroy();
      child.stderr?.destroy();
    },
  };
}

function sha256(content: string | Uint8Array): string {
  return nodeCrypto().createHash("sha256").update(content).digest("hex");
}

let stdinPieces: AsyncIterator<Uint8Array, undefined> | undefined;

export const host: Host = {
  os,
  args: process.argv.slice(2),
  selfCommand: () => [process.execPath, fs.realpathSync(process.argv[1]!)],
  cwd: () => process.cwd(),
  env: (name) => process.env[name],
  envNames: () => Object.keys(process.env),
  userId: () => process.getuid?.(),
  exit: (code) => process.exit(code),
  onInterrupt: (listener) => void process.on("SIGINT", listener).on("SIGTERM", listener),
  onStall: (listener) => void process.once("beforeExit", listener),
  nextTurn: () => new Promise((resolve) => setImmediate(resolve)),

  isTerminal: (stream) =>
    fs.fstatSync(DESCRIPTORS[stream]).isCharacterDevice() &&
    require<typeof import("node:tty")>("node:tty").isatty(DESCRIPTORS[stream]),
  readStdin() {
    const piece = new Uint8Array(STDIN_PIECE_BYTES);
    const length = whenReady(() => fs.readSync(0, piece));
    return length === 0 ? undefined : piece.slice(0, length);
  },
  async readStdinAsync() {
    stdinPieces ??= process.stdin[Symbol.asyncIterator]();
    return (await stdinPieces.next()).value;
  },
  write(stream, text) {
    // A Windows console needs Node's conversion to UTF-16. Elsewhere the stream only costs start-up time.
    if (os === "windows") return void process[stream].write(text);
    writeAll(DESCRIPTORS[stream], text);
  },

  stat(path, options) {
    const stat = options?.followLinks === false ? fs.lstatSync : fs.statSync;
    const info = unlessAbsent(() => stat(path, { throwIfNoEntry: false }));
    return info && toFileInfo(info);
  },
  readFile: (path, atMost = Infinity, start) =>
    unlessAbsent(() =>
      withFile(fs.openSync(path, "r"), (file) => {
        // A pipe has no positions.
        const read = (into: Uint8Array, done: number) =>
          fs.readSync(file, into, 0, into.length, start === undefined ? null : start + done);
        return readToEnd(read, fs.fstatSync(file).size, atMost);
      })
    ),
  writeFile: (path, content, options = {}) =>
    withFile(fs.openSync(path, "w", options.mode), (file) => {
      writeAll(file, content);
      if (options.durable) fs.fsyncSync(file);
    }),
  listFolder: (path) => unlessAbsent(() => fs.readdirSync(path)) ?? [],
  makeFolder(path, mode) {
    try {
      fs.mkdirSync(path, { recursive: true, mode });
    } catch (error) {
      if (systemCode(error) !== "ENOENT" || dirname(path) === path) throw error;
      // Node reports a read-only file system as ENOENT here. One folder at a time gives the real cause.
      host.makeFolder(dirname(path));
      fs.mkdirSync(path, { mode });
    }
  },
  makeTempFolder: (prefix) => fs.mkdtempSync(`${nodeOs().tmpdir()}/${prefix}`),
  syncFolder(path) {
    if (os !== "windows") withFile(fs.openSync(path, "r"), fs.fsyncSync);
  },
  rename: (from, to) => os === "windows" ? renameWhenFree(fs.renameSync, from, to) : fs.renameSync(from, to),
  remove(path) {
    const kind = host.stat(path, { followLinks: false })?.kind;
    if (kind === "folder") fs.rmSync(path, { recursive: true, force: true });
    else if (kind !== undefined) unlessAbsent(() => fs.unlinkSync(path));
  },
  realPath: (path) => fs.realpathSync.native(path),
  lock,

  run: (command, args, options = {}) => superviseChild(() => startChild(command, args, options), options),
  startDetached(command, args, { cwd, env }) {
    const options = { cwd, env: changedEnv(process.env, env), detached: true, windowsHide: true };
    childProcess().spawn(command, args, { ...options, stdio: "ignore" }).on("error", () => {}).unref();
  },
  networkAddresses: () =>
    outwardAddresses(Object.values(nodeOs().networkInterfaces()).flatMap((list) => list ?? [])),
  async serve(address, handler) {
    // Only servers need this library.
    const { serve } = await import("@hono/node-server");
    return new Promise((resolve, reject) => {
      const server = serve(
        { ...address, fetch: (request, { incoming }) => handler(request, incoming.socket.remoteAddress) },
        ({ port }) => resolve({ port, close }),
      ) as HttpServer;
      const close = () => Promise.resolve(server.close().closeAllConnections());
      server.on("error", reject);
    });
  },
  // Node's HTTP modules are slow to load, and most commands make no request.
  fetch: async (url, init, { proxy }) => (await import("./node_fetch.ts")).fetchOnNode(url, init, proxy),
  gzip(bytes) {
    const zlib = require<typeof import("node:zlib")>("node:zlib");
    // A worker thread is worth its cost only for content so large that compressing it would hold up other requests.
    if (bytes.length < 256 * 1024) return Promise.resolve(zlib.gzipSync(bytes));
    return new Promise((resolve, reject) =>
      zlib.gzip(bytes, (error, done) => error ? reject(error) : resolve(done))
    );
  },
  // Left to itself, V8 lets the heap grow to four times what is in use.
  keepHeapSmall: () =>
    require<typeof import("node:v8")>("node:v8").setFlagsFromString("--heap-growing-percent=50"),

  sha256,
  digest: (bytes) => Promise.resolve(sha256(bytes)),
  sameBytes: (a, b) => Buffer.compare(a, b) === 0,
  randomHex: (bytes) => nodeCrypto().randomBytes(bytes).toString("hex"),
};
