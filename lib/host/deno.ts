// The `Host` (see types.ts) for Deno, and so for the standalone binary.
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { fromFileUrl } from "@std/path/from-file-url";
import { isProxyUrl } from "./proxies.ts";
import { renameWhenFree } from "./rename.ts";
import { toBytes } from "./bytes.ts";
import { changedEnv, type Child, signalGroup, superviseChild } from "./child_process.ts";
import { openWhenFree, readToEnd, unlessAbsent } from "./file_access.ts";
import { outwardAddresses } from "./network.ts";
import { afterTime } from "./signals.ts";
import type { FileContent, FileInfo, Host, HttpRoute, RunOptions } from "./types.ts";

const STDIN_PIECE_BYTES = 65536;

const os = (["linux", "darwin", "windows"] as const).find((name) => name === Deno.build.os) ?? "other";

function writeAll(target: { writeSync(bytes: Uint8Array): number }, content: FileContent): void {
  const bytes = toBytes(content);
  let written = 0;
  while (written < bytes.length) written += target.writeSync(bytes.subarray(written));
}

function withFile<T>(path: string, options: Deno.OpenOptions, use: (file: Deno.FsFile) => T): T {
  const file = Deno.openSync(path, options);
  try {
    return use(file);
  } finally {
    file.close();
  }
}

function kindOf(info: Deno.FileInfo): FileInfo["kind"] {
  if (info.isFile) return "file";
  if (info.isDirectory) return "folder";
  return info.isSymlink ? "link" : "other";
}

function toFileInfo(info: Deno.FileInfo): FileInfo {
  const modifiedMs = info.mtime?.getTime() ?? 0;
  return {
    kind: kindOf(info),
    size: info.size,
    mode: (info.mode ?? 0o666) & 0o777,
    owner: info.uid ?? undefined,
    modifiedMs,
    changedMs: info.ctime?.getTime() ?? modifiedMs,
    version: `${info.ino}:${info.size}:${modifiedMs}:${info.ctime?.getTime()}`,
  };
}

/** Deno has no native comparison, so this compares four bytes at a time. */
function sameBytes(a: Uint8Array, b: Uint8Array): boolean {
  if (a.length !== b.length) return false;
  const left = new DataView(a.buffer, a.byteOffset, a.length);
  const right = new DataView(b.buffer, b.byteOffset, b.length);
  let at = 0;
  for (; at + 4 <= a.length; at += 4) {
    if (left.getInt32(at) !== right.getInt32(at)) return false;
  }
  return a.subarray(at).every((byte, index) => byte === b[at + index]);
}

async function lock(path: string, waitMs: number): Promise<(() => void) | undefined> {
  const file = await openWhenFree(() => Deno.openSync(path, { write: true, create: true }), waitMs);
  if (file === undefined) return undefined;
  const locking = file.lock(true).then(() => true);
  let cancelTimer = () => {};
  const timeout = new Promise<false>((resolve) => {
    cancelTimer = afterTime(waitMs, () => resolve(false));
  });
  const isLocked = await Promise.race([locking, timeout]).finally(cancelTimer);
  if (isLocked) return () => file.close();
  // The request cannot be taken back, so the lock is released as soon as it comes.
  locking.then(() => file.close(), () => file.close());
  return undefined;
}

function startChild(command: string, args: readonly string[], options: RunOptions): Child {
  // A child that may be aborted leads a process group, so that its own children can be ended with it.
  const ownGroup = options.signal !== undefined && os !== "windows";
  const child = new Deno.Command(command, {
    args: [...args],
    cwd: options.cwd,
    clearEnv: true,
    env: changedEnv(Deno.env.toObject(), options.env),
    stdin: options.input === undefined ? "null" : "piped",
    stdout: "piped",
    stderr: "piped",
    detached: ownGroup,
  }).spawn();
  if (options.input !== undefined) {
    const writer = child.stdin.getWriter();
    // A child that ends without reading says why in its exit code.
    writer.write(toBytes(options.input) as Uint8Array<ArrayBuffer>).then(() => writer.close()).catch(
      () => {},
    );
  }
  const readers = { stdout: child.stdout.getReader(), stderr: child.stderr.getReader() };
  return {
    exited: child.status.then((status) => status.code),
    readOutput: (onPiece) =>
      Promise.all((["stdout", "stderr"] as const).map(async (stream) => {
        while (true) {
          const { done, value } = await readers[stream].read();
          if (done) return;
          onPiece(value, stream);
        }
      })),
    kill: (signal) => signalGroup(child.pid, (pid) => Deno.kill(pid, signal)),
    closeOutput() {
      readers.stdout.cancel();
      readers.stderr.cancel();
    },
  };
}

function setVariables(variables: Record<string, string | undefined>): void {
  for (const [name, value] of Object.entries(variables)) {
    if (value === undefined) Deno.env.delete(name);
    else Deno.env.set(name, value);
  }
}

/**
 * Deno's `fetch` takes its proxies from the environment when it is first called, and has no option to exempt a host.
 * So the variables are set for the moment of the call, and restored before any child process can inherit them.
 */
function fetchOnDeno(url: URL, init: RequestInit, { settings }: HttpRoute): Promise<Response> {
  // A request that needs a malformed proxy has been refused already, and the others must not fail for it.
  const ifValid = (proxy?: string) => proxy !== undefined && isProxyUrl(proxy) ? proxy : undefined;
  const httpProxy = ifValid(settings.httpProxy);
  const httpsProxy = ifValid(settings.httpsProxy);
  const noProxy = settings.exemptHosts.join(",");
  const variables = {
    all_proxy: undefined,
    ALL_PROXY: undefined,
    http_proxy: httpProxy,
    HTTP_PROXY: httpProxy,
    https_proxy: httpsProxy,
    HTTPS_PROXY: httpsProxy,
    no_proxy: noProxy,
    NO_PROXY: noProxy,
  };
  const original = Object.fromEntries(Object.keys(variables).map((name) => [name, Deno.env.get(name)]));
  setVariables(variables);
  try {
    return fetch(url, init);
  } finally {
    setVariables(original);
  }
}

export const host: Host = {
  os,
  args: Deno.args,
  selfCommand() {
    const runtime = Deno.execPath();
    const isCompiled = !/(^|[\\/])deno(\.exe)?$/.test(runtime);
    return isCompiled ? [runtime] : [runtime, "run", "-A", fromFileUrl(Deno.mainModule)];
  },
  cwd: () => Deno.cwd(),
  env: (name) => Deno.env.get(name),
  envNames: () => Object.keys(Deno.env.toObject()),
  userId: () => Deno.uid() ?? undefined,
  exit: (code) => Deno.exit(code),
  onInterrupt(listener) {
    Deno.addSignalListener("SIGINT", listener);
    Deno.addSignalListener(os === "windows" ? "SIGBREAK" : "SIGTERM", listener);
  },
  onStall: (listener) => addEventListener("beforeunload", listener, { once: true }),
  // Any asynchronous system call will do. A timer would too, but the first one costs 8 ms of loading.
  nextTurn: () => Deno.stat("/").then(() => {}, () => {}),

  isTerminal: (stream) => Deno[stream].isTerminal(),
  readStdin() {
    const piece = new Uint8Array(STDIN_PIECE_BYTES);
    const length = Deno.stdin.readSync(piece);
    return length === null ? undefined : piece.slice(0, length);
  },
  async readStdinAsync() {
    const piece = new Uint8Array(STDIN_PIECE_BYTES);
    const length = await Deno.stdin.read(piece);
    return length === null ? undefined : piece.slice(0, length);
  },
  write: (stream, text) => writeAll(Deno[stream], text),

  stat: (path, options) =>
    unlessAbsent(() =>
      toFileInfo(options?.followLinks === false ? Deno.lstatSync(path) : Deno.statSync(path))
    ),
  readFile: (path, atMost = Infinity, start) =>
    unlessAbsent(() =>
      withFile(path, { read: true }, (file) => {
        if (start !== undefined) file.seekSync(start, Deno.SeekMode.Start);
        return readToEnd((into) => file.readSync(into) ?? 0, file.statSync().size, atMost);
      })
    ),
  writeFile: (path, content, options = {}) =>
    withFile(path, { write: true, create: true, truncate: true, mode: options.mode }, (file) => {
      writeAll(file, content);
      if (options.durable) file.syncSync();
    }),
  listFolder: (path) => unlessAbsent(() => Array.from(Deno.readDirSync(path), (entry) => entry.name)) ?? [],
  makeFolder: (path, mode) => Deno.mkdirSync(path, { recursive: true, mode }),
  makeTempFolder: (prefix) => Deno.makeTempDirSync({ prefix }),
  syncFolder(path) {
    if (os !== "windows") withFile(path, { read: true }, (folder) => folder.syncSync());
  },
  rename: (from, to) =>
    os === "windows" ? renameWhenFree(Deno.renameSync, from, to) : Deno.renameSync(from, to),
  remove: (path) => unlessAbsent(() => Deno.removeSync(path, { recursive: true })),
  realPath: (path) => Deno.realPathSync(path),
  lock,

  run: (command, args, options = {}) => superviseChild(() => startChild(command, args, options), options),
  startDetached(command, args, { cwd, env }) {
    const options = { args: [...args], cwd, clearEnv: true, env: changedEnv(Deno.env.toObject(), env) };
    const streams = { stdin: "null", stdout: "null", stderr: "null" } as const;
    unlessAbsent(() => new Deno.Command(command, { ...options, ...streams, detached: true }).spawn().unref());
  },
  networkAddresses: () => outwardAddresses(Deno.networkInterfaces()),
  serve: (address, handler) =>
    new Promise((resolve) => {
      const stop = new AbortController();
      const close = () => Promise.resolve(stop.abort());
      Deno.serve(
        { ...address, signal: stop.signal, onListen: ({ port }) => resolve({ port, close }) },
        (request, { remoteAddr }) => handler(request, remoteAddr.hostname),
      );
    }),
  fetch: fetchOnDeno,
  async gzip(bytes) {
    const stream = new Blob([bytes as Uint8Array<ArrayBuffer>]).stream().pipeThrough(
      new CompressionStream("gzip"),
    );
    return new Uint8Array(await new Response(stream).arrayBuffer());
  },
  keepHeapSmall() {},

  // Loading node:crypto would double Deno's start-up, and crypto.subtle is slow on many short texts.
  sha256: (text) => bytesToHex(sha256(toBytes(text))),
  digest: async (bytes) =>
    bytesToHex(new Uint8Array(await crypto.subtle.digest("SHA-256", bytes as Uint8Array<ArrayBuffer>))),
  sameBytes,
  randomHex: (bytes) => bytesToHex(crypto.getRandomValues(new Uint8Array(bytes))),
};
