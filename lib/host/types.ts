// The interface between idd and its runtime. deno.ts and node.ts implement it.

/** All that idd asks of its runtime. File errors carry the system's `code`. */
export interface Host {
  readonly os: "linux" | "darwin" | "windows" | "other";
  readonly args: readonly string[];
  /** The command line that starts this program again. */
  selfCommand(): string[];
  cwd(): string;
  env(name: string): string | undefined;
  envNames(): string[];
  userId(): number | undefined;
  exit(code: number): never;
  /** Calls `listener` on Ctrl-C and on a request to terminate. */
  onInterrupt(listener: () => void): void;
  /** Calls `listener` if the process is about to end because nothing is left that could make it go on. */
  onStall(listener: () => void): void;
  /** Resolves in the next turn of the event loop, after everything that is ready has run. */
  nextTurn(): Promise<void>;

  isTerminal(stream: "stdin" | "stdout" | "stderr"): boolean;
  /** Returns the next piece of standard input, or undefined at its end. It blocks, so no timer runs meanwhile. */
  readStdin(): Uint8Array | undefined;
  /** Works like `readStdin`, but lets the program do other work while it waits. */
  readStdinAsync(): Promise<Uint8Array | undefined>;
  write(stream: "stdout" | "stderr", text: FileContent): void;

  /** Returns undefined if the path does not exist. */
  stat(path: string, options?: { followLinks: boolean }): FileInfo | undefined;
  /** Returns undefined if the file does not exist. It stops after `atMost` bytes, counted from `start`. */
  readFile(path: string, atMost?: number, start?: number): Uint8Array | undefined;
  writeFile(path: string, content: FileContent, options?: WriteOptions): void;
  /** Returns the names in no particular order, and none if the folder does not exist. */
  listFolder(path: string): string[];
  makeFolder(path: string, mode?: number): void;
  makeTempFolder(prefix: string): string;
  /** Makes the renames in a folder durable. */
  syncFolder(path: string): void;
  rename(from: string, to: string): void;
  /** Removes a file or a whole folder, if it is there. */
  remove(path: string): void;
  realPath(path: string): string;
  /** Takes the kernel's exclusive lock on a file. Returns a function that releases it, or undefined after `waitMs`. */
  lock(path: string, waitMs: number): Promise<(() => void) | undefined>;

  /** Runs a program to its end. An exit code other than 0 is not an error. */
  run(command: string, args: readonly string[], options?: RunOptions): Promise<RunResult>;
  /** Starts a program that outlives this one, with no input or output. A failure to start it is ignored. */
  startDetached(command: string, args: readonly string[], options: Pick<RunOptions, "cwd" | "env">): void;
  /** This machine's IPv4 and IPv6 addresses, without loopback. */
  networkAddresses(): string[];
  /** Starts an HTTP server, and resolves once it listens. */
  serve(address: Address, handler: Handler): Promise<Server>;
  /** Sends one request. Call `httpFetch` in http.ts instead, which chooses the route and follows redirects. */
  fetch(url: URL, init: RequestInit, route: HttpRoute): Promise<Response>;
  gzip(bytes: Uint8Array): Promise<Uint8Array<ArrayBuffer>>;
  /** Makes a long-running process collect garbage sooner, if the runtime allows that. */
  keepHeapSmall(): void;

  /** Returns the SHA-256 of a short text's UTF-8, in lower-case hexadecimal. */
  sha256(text: string): string;
  /** Works like `sha256`, for large content. */
  digest(bytes: Uint8Array): Promise<string>;
  sameBytes(a: Uint8Array, b: Uint8Array): boolean;
  randomHex(bytes: number): string;
}

export type FileContent = string | Uint8Array;

export interface FileInfo {
  kind: "file" | "folder" | "link" | "other";
  size: number;
  mode: number;
  owner: number | undefined;
  modifiedMs: number;
  /** When it was last written or renamed. Unlike `modifiedMs`, no program can set this back. */
  changedMs: number;
  /** Changes whenever the file is written or replaced, within the clock's resolution. */
  version: string;
}

export interface WriteOptions {
  /** Return only once the content is on the disk. */
  durable?: boolean;
  /** Permissions of a new file. */
  mode?: number;
}

export interface RunOptions {
  cwd?: string;
  /** Changes to the inherited environment; undefined removes a variable. */
  env?: Readonly<Record<string, string | undefined>>;
  input?: FileContent;
  /** Ends the process and those it started; `run` then throws the signal's reason. */
  signal?: AbortSignal;
  /** Is called with each piece of output as it comes. */
  onOutput?: (piece: Uint8Array, stream: "stdout" | "stderr") => void;
  /** If false, the output goes only to `onOutput`, and is not kept for the result. */
  collect?: boolean;
}

export interface RunResult {
  /** The exit code; 128 or more after a signal. */
  code: number;
  stdout: Uint8Array;
  stderr: Uint8Array;
}

/** What the proxy variables say. The URLs have not been checked. */
export interface ProxySettings {
  httpProxy?: string;
  httpsProxy?: string;
  /** The hosts that are reached directly. */
  exemptHosts: readonly string[];
}

/** How a request reaches its host. */
export interface HttpRoute {
  /** Undefined for a direct connection. */
  proxy: URL | undefined;
  /** The settings that led to `proxy`, for a runtime that cannot be given a proxy for a single request. */
  settings: ProxySettings;
}

export interface Address {
  hostname: string;
  port: number;
}

/** `peer` is the address that the request came from. */
export type Handler = (request: Request, peer?: string) => Response | Promise<Response>;

export interface Server {
  port: number;
  close(): Promise<void>;
}
