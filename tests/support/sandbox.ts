// Real processes and real git in a temporary folder, cut off from the user's configuration and from the network.
import { assertEquals } from "@std/assert/equals";
import { fromFileUrl } from "@std/path/from-file-url";
import { dirname, join } from "../../lib/host/path.ts";

export const ROOT = fromFileUrl(new URL("../..", import.meta.url));
export const NODE_IDD = Deno.env.get("IDD_NODE_BIN") ?? join(ROOT, "dist", "idd.cjs");
export const DENO_IDD = join(ROOT, "build", "deno", "idd.js");
export const BINARY_IDD = join(ROOT, "build", Deno.build.os === "windows" ? "idd.exe" : "idd");
/** `npm test` runs the command tests on the installed package, and some again with IDD_UNDER_TEST=binary. */
export const IDD = Deno.env.get("IDD_UNDER_TEST") === "binary" ? BINARY_IDD : NODE_IDD;

export const BRANCH_HASH = "ab".repeat(32);
export const TIME = "2027-01-31T09:30:00.000Z";

export interface RunOptions {
  /** Text and bytes go as they are; anything else as JSON. */
  stdin?: unknown;
  /** Leave standard input open, for `write`. */
  interactive?: boolean;
  env?: Record<string, string>;
  /** Which idd to run, where a test mixes them. */
  program?: string;
}

export class Result {
  constructor(readonly code: number, readonly stdout: string, readonly stderr: string) {}

  get json() {
    return JSON.parse(this.stdout);
  }
}

/** The command line that starts an idd; Windows does not read `#!`. */
export function commandOf(program = IDD) {
  if (program === DENO_IDD) return [Deno.execPath(), "run", "-A", program];
  return program.endsWith(".cjs") ? ["node", program] : [program];
}

export class Running {
  stdout = "";
  stderr = "";
  ended = false;
  readonly result: Promise<Result>;
  readonly #child: Deno.ChildProcess;
  readonly #stdin: WritableStreamDefaultWriter<Uint8Array>;

  constructor([command, ...args]: string[], cwd: string, env: Record<string, string>, options: RunOptions) {
    const pipes = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
    this.#child = new Deno.Command(command!, { args, cwd, env, clearEnv: true, ...pipes }).spawn();
    this.#stdin = this.#child.stdin.getWriter();
    const written = options.stdin === undefined ? Promise.resolve() : this.write(options.stdin);
    if (!options.interactive) written.then(() => this.closeStdin());
    const read = async (stream: "stdout" | "stderr") => {
      for await (const text of this.#child[stream].pipeThrough(new TextDecoderStream())) this[stream] += text;
    };
    this.result = Promise.all([this.#child.status, read("stdout"), read("stderr")]).then(
      async ([{ code }]) => {
        this.ended = true;
        await this.closeStdin();
        return new Result(code, this.stdout, this.stderr);
      },
    );
  }

  get pid() {
    return this.#child.pid;
  }

  write(data: unknown) {
    const text = typeof data === "string" ? data : data instanceof Uint8Array ? "" : JSON.stringify(data);
    return this.#stdin.write(data instanceof Uint8Array ? data : new TextEncoder().encode(text)).catch(
      () => {},
    );
  }

  closeStdin() {
    return this.#stdin.close().catch(() => {});
  }

  kill(signal: Deno.Signal = "SIGKILL") {
    try {
      this.#child.kill(signal);
    } catch { /* It has ended. */ }
    return this.result;
  }
}

/** Polls until `probe` gives something truthy. The limit only ends a failing test; it measures nothing. */
export async function until<T>(probe: () => T | Promise<T>, what = "the condition", limitMs = 60_000) {
  for (const deadline = Date.now() + limitMs; Date.now() < deadline;) {
    const value = await probe();
    if (value) return value;
    await new Promise((resolve) => setTimeout(resolve, 25));
  }
  throw new Error(`Gave up waiting for ${what}`);
}

export function draft(title = "Save on click or on Enter?") {
  return {
    title,
    body: "The form has one field.",
    options: [{ key: "A", text: "On click" }, { key: "B", text: "On Enter" }],
  };
}

export function answerDocument(sChoice = "A", sNote = "", dtm = TIME) {
  return { sChoice, sNote, dtm };
}

/** A folder in a sandbox, and the programs run in it. */
export class Folder {
  constructor(readonly sandbox: Sandbox, readonly path: string) {}

  at(path: string) {
    return new Folder(this.sandbox, join(this.path, path));
  }

  spawn(command: string[], options: RunOptions = {}) {
    const running = new Running(command, this.path, { ...this.sandbox.env, ...options.env }, options);
    this.sandbox.processes.push(running);
    return running;
  }

  start(args: string[], options: RunOptions = {}) {
    return this.spawn([...commandOf(options.program), ...args], options);
  }

  /** Runs idd, whatever its exit code. */
  idd(args: string[], options?: RunOptions) {
    return this.start(args, options).result;
  }

  /** Runs idd, which must exit 0, and gives its output. */
  async ok(args: string[], options?: RunOptions) {
    const { code, stdout, stderr } = await this.idd(args, options);
    assertEquals(code, 0, `idd ${args.join(" ")}\n${stderr}${stdout}`);
    return stdout.trimEnd();
  }

  async json([command, ...args]: string[], options?: RunOptions) {
    return JSON.parse(await this.ok(["--json", command!, ...args], options));
  }

  /** Runs git, which must exit 0, and gives its output. */
  async git(...args: string[]) {
    const { code, stdout, stderr } = await this.spawn(["git", ...args]).result;
    assertEquals(code, 0, `git ${args.join(" ")}\n${stderr}${stdout}`);
    return stdout.trimEnd();
  }

  async commitAll(message = "Change") {
    await this.git("add", "--all");
    await this.git("commit", "--quiet", "--allow-empty", "-m", message);
  }

  has(path: string) {
    try {
      return Boolean(Deno.lstatSync(join(this.path, path)));
    } catch {
      return false;
    }
  }

  read(path: string) {
    return Deno.readTextFileSync(join(this.path, path));
  }

  readJson(path: string) {
    return JSON.parse(this.read(path));
  }

  /** Text and bytes are written as they are; anything else as JSON. */
  write(path: string, content: unknown, mode?: number) {
    const file = join(this.path, path);
    Deno.mkdirSync(dirname(file), { recursive: true });
    const text = typeof content === "string" || content instanceof Uint8Array
      ? content
      : `${JSON.stringify(content, null, 2)}\n`;
    Deno.writeFileSync(file, typeof text === "string" ? new TextEncoder().encode(text) : text, { mode });
  }

  remove(path: string) {
    Deno.removeSync(join(this.path, path), { recursive: true });
  }

  /** Every file's text by path, apart from git's and idd's scratch folders: compare two to show that nothing changed. */
  snapshot(prefix = ""): Record<string, string> {
    const entries = [...Deno.readDirSync(join(this.path, prefix))].map((entry) => ({
      ...entry,
      path: prefix + entry.name,
    }));
    const seen = entries.filter(({ path }) => !/(^|\/)(\.git|tmp\/idd|\.idd\/local)$/.test(path));
    return Object.assign(
      {},
      ...seen.map(({ path, isDirectory, isFile }) =>
        isDirectory ? this.snapshot(`${path}/`) : { [path]: isFile ? this.read(path) : "" }
      ),
    );
  }
}

export class Sandbox extends Folder {
  readonly processes: Running[] = [];
  readonly env: Record<string, string>;

  constructor(path: string) {
    super(undefined!, path);
    Object.assign(this, { sandbox: this });
    const home = join(path, "home");
    this.write(
      "home/.gitconfig",
      "[user]\nname = Tester\nemail = tester@example.test\n[init]\ndefaultBranch = main\n",
    );
    const inherited = ["PATH", "SystemRoot", "TMPDIR", "TEMP", "PATHEXT"].filter((name) =>
      Deno.env.has(name)
    );
    this.env = {
      ...Object.fromEntries(inherited.map((name) => [name, Deno.env.get(name)!])),
      HOME: home,
      USERPROFILE: home,
      GIT_CONFIG_NOSYSTEM: "1",
      DENO_NO_UPDATE_CHECK: "1",
      GIT_ALLOW_PROTOCOL: "file",
      // A busy machine must not pass for a silent remote.
      IDD_GIT_TIMEOUT: "60",
      IDD_GATHER_SECONDS: "0",
      npm_config_yes: "false",
      npm_config_offline: "true",
    };
  }

  folder(name: string) {
    Deno.mkdirSync(join(this.path, name), { recursive: true });
    return this.at(name);
  }

  /** A plain folder after `idd init`. */
  async project(name = "project") {
    const folder = this.folder(name);
    await folder.ok(["init", "Open questions", BRANCH_HASH]);
    return folder;
  }

  /** A repository with one commit on main, and no remote. */
  async repository(name = "repository") {
    const folder = this.folder(name);
    await folder.git("init", "--quiet");
    folder.write("README.md", "# Shop\n");
    await folder.commitAll("Start");
    return folder;
  }

  /** A bare repository with one commit on main. */
  async remote(name = "remote.git") {
    const seed = await this.repository(`${name}-seed`);
    await this.git("clone", "--quiet", "--bare", seed.path, name);
    return this.at(name);
  }

  async clone(remote: Folder, name: string, ...options: string[]) {
    await this.git("clone", "--quiet", ...options, remote.path, name);
    return this.at(name);
  }

  /** A remote, and clones of it in which `idd setup` has run. */
  async team<const Names extends string[]>(...names: Names) {
    const remote = await this.remote();
    const clones: Record<string, Folder> = {};
    for (const name of names) {
      clones[name] = await this.clone(remote, name);
      await clones[name].ok(["setup", "--remote", "origin"]);
    }
    return { remote, ...clones } as Record<Names[number] | "remote", Folder>;
  }

  async [Symbol.asyncDispose]() {
    await Promise.all(this.processes.filter((running) => !running.ended).map((running) => running.kill()));
    // A killed idd's git may still be writing.
    await until(
      () => Deno.remove(this.path, { recursive: true }).then(() => true, () => false),
      "the sandbox's removal",
    );
  }
}

/** Use with `await using`, which ends its processes and removes it. */
export function sandbox() {
  return new Sandbox(Deno.realPathSync(Deno.makeTempDirSync({ prefix: "idd-test-" })));
}
