import type { ChildProcess } from "node:child_process";
import type { Stats } from "node:fs";
import type { Server as HttpServer } from "node:http";
import { Failure, systemCode } from "../errors.ts";
import { dirname } from "./path.ts";
import { renameWhenFree } from "./rename.ts";
import {
  changedEnv,
  type Child,
  openWhenFree,
  outwardAddresses,
  readToEnd,
  signalGroup,
  superviseChild,
  toBytes,
  unlessAbsent,
} from "./shared.ts";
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
const MACOS_EXCLUSIVE_LOCK = 0x20;
const WINDOWS_EXCLUSIVE_LOCK = 0x10000000;
const os = ({ linux: "linux", darwin: "darwin", win32: "windows" } as const)[process.platform as "linux"] as
  | Host["os"]
  | undefined ?? "other";

/** Retries a read or write until it goes through, because a parent may hand down a non-blocking pipe. */
function whenReady(transfer: () => number): number {
  while (true) {
    try {
      return transfer();
    } catch (error) {
      if (systemCode(error) === "EOF") return 0;
      if (systemCode(error) !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

function writeAll(descriptor: number, content: FileContent): void {
  const bytes = toBytes(content);
  for (let done = 0; done < bytes.length;) done += whenReady(() => fs.writeSync(descriptor, bytes, done));
}

function withFile<T>(descriptor: number, use: (descriptor: number) => T): T {
  try {
    return use(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

function describe(info: Stats): FileInfo {
  return {
    kind: info.isFile() ? "file" : info.isDirectory() ? "folder" : info.isSymbolicLink() ? "link" : "other",
    size: info.size,
    mode: info.mode & 0o777,
    owner: os === "windows" ? undefined : info.uid,
    modifiedMs: info.mtimeMs,
    version: `${info.ino}:${info.size}:${info.mtimeMs}:${info.ctimeMs}`,
  };
}

function exitOf(child: ChildProcess): Promise<number> {
  return new Promise((resolve, reject) =>
    child.on("error", reject).on("exit", (code) => resolve(code ?? 128))
  );
}

/** Node has no flock call. A lock that a child takes on our descriptor stays with us when the child ends. */
async function openWithFlock(path: string, waitMs: number): Promise<number | undefined> {
  const descriptor = fs.openSync(path, "a");
  let code: number | undefined;
  try {
    code = await exitOf(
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
  if (code !== 0 && code !== 128) throw new Failure(`flock could not lock ${path} (exit code ${code})`);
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

let inheritedEnv: NodeJS.ProcessEnv | undefined;

function startChild(command: string, args: readonly string[], options: RunOptions): Child {
  const child = childProcess().spawn(command, args, {
    cwd: options.cwd,
    env: changedEnv(inheritedEnv ??= { ...process.env }, options.env),
    stdio: [options.input === undefined ? "ignore" : "pipe", "pipe", "pipe"],
    detached: options.signal !== undefined && os !== "windows",
    windowsHide: true,
  });
  // The exit code alone says how it went: a sandbox may refuse to shut the pipe of a child that succeeds.
  for (const stream of child.stdio ?? []) stream?.on("error", () => {});
  child.stdin?.end(options.input);
  return {
    exited: exitOf(child),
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
    const piece = new Uint8Array(65536);
    const length = whenReady(() => fs.readSync(0, piece));
    return length === 0 ? undefined : piece.slice(0, length);
  },
  readStdinAsync: async () => (await (stdinPieces ??= process.stdin[Symbol.asyncIterator]()).next()).value,
  write(stream, text) {
    // A Windows console needs Node's conversion to UTF-16. Elsewhere the stream only costs start-up time.
    if (os === "windows") return void process[stream].write(text);
    writeAll(DESCRIPTORS[stream], text);
  },

  stat(path, options) {
    const stat = options?.followLinks === false ? fs.lstatSync : fs.statSync;
    const info = unlessAbsent(() => stat(path, { throwIfNoEntry: false }));
    return info && describe(info);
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
  fetch: async (url, init, { proxy }) => (await import("./node_fetch.ts")).fetchOnNode(url, init, proxy),
  gzip(bytes) {
    const zlib = require<typeof import("node:zlib")>("node:zlib");
    // Handing it to a thread pays only where it would hold up other requests.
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
