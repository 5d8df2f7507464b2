// Every git command that idd runs goes through here, cut off from the user's hooks, index and terminal.
import { Failure, systemCode } from "../../errors.ts";
import { host, type RunOptions } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import { withSignal } from "../../host/signals.ts";
import { maskCredentials } from "../../model/text/credentials.ts";
import { waitForRefLock } from "./abandoned_locks.ts";
import { withGitSlot } from "./concurrency.ts";

export interface Repository {
  /** The top of the checkout; a bare repository has none. */
  top: string | undefined;
  gitDir: string;
  /** The git folder that all worktrees share. */
  commonDir: string;
}

export interface GitOptions extends Pick<RunOptions, "cwd" | "env" | "input" | "signal" | "onOutput"> {
  /** Stops git as `signal` does, but does not promise a time limit. */
  cancel?: AbortSignal;
}

/** Without this, git holds a file of up to 512 MiB in memory to index or print it. */
export const STREAM_LARGE_FILES: readonly string[] = ["-c", "core.bigFileThreshold=32m"];

export interface GitResult {
  code: number;
  stdout: Uint8Array;
  /** Git's complaint on one line, without credentials. */
  errorText: string;
}

/** Hooks export these, pointing at the user's own checkout. */
const LOCATING_VARIABLES = [
  "GIT_DIR",
  "GIT_WORK_TREE",
  "GIT_COMMON_DIR",
  "GIT_INDEX_FILE",
  "GIT_OBJECT_DIRECTORY",
  "GIT_ALTERNATE_OBJECT_DIRECTORIES",
  "GIT_QUARANTINE_PATH",
  "GIT_NAMESPACE",
  "GIT_PREFIX",
  "GIT_SHALLOW_FILE",
  "GIT_GRAFT_FILE",
  "GIT_AUTHOR_DATE",
  "GIT_LITERAL_PATHSPECS",
];

const ENVIRONMENT = {
  ...Object.fromEntries(LOCATING_VARIABLES.map((name) => [name, undefined])),
  GIT_TERMINAL_PROMPT: "0",
  GCM_INTERACTIVE: "never",
  SSH_ASKPASS: undefined,
  SSH_ASKPASS_REQUIRE: "never",
  GIT_OPTIONAL_LOCKS: "0",
  LC_ALL: "C",
};

const CONFIG = [
  "core.hooksPath=/dev/null",
  // Hooks that newer gits read from the configuration, for the events that idd's commands raise.
  "hook.reference-transaction.enabled=false",
  "hook.post-index-change.enabled=false",
  "core.fsmonitor=false",
  "core.sparseCheckout=false",
  "core.safecrlf=false",
  "submodule.recurse=false",
  "log.showSignature=false",
].flatMap((setting) => ["-c", setting]);

const trusted = new Set<string>();

/** Keeps a partial clone from fetching what it lacks, which would be a contact with no time limit. */
export const OFFLINE: GitOptions = { env: { GIT_ALLOW_PROTOCOL: "", GIT_NO_LAZY_FETCH: "1" } };

export function textOf(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes).trimEnd();
}

const NOISE = /^hint:|^(remote:\s*)?($|Total \d|Delta compression|[A-Z][a-z]+ (objects|deltas):)/;

function complaintOf(stderr: Uint8Array): string {
  const lines = textOf(stderr).split(/[\r\n]+/).map((line) => line.trim()).filter((line) =>
    !NOISE.test(line)
  );
  // A forge's own message comes first and may be long. Git's verdict comes last.
  lines.splice(8, Math.max(lines.length - 12, 0));
  return maskCredentials(lines.join(" ").replace(/(?<=:\/\/)[^\s/@]+@/g, ""));
}

/** Runs git in a folder that need not be a repository. */
export async function runGitIn(
  cwd: string,
  args: readonly string[],
  options: GitOptions = {},
): Promise<GitResult> {
  try {
    const env = { ...ENVIRONMENT, ...options.env };
    const { cancel, ...rest } = options;
    const run = (signal?: AbortSignal) =>
      withGitSlot(() => host.run("git", [...CONFIG, ...args], { ...rest, cwd, env, signal }));
    const { code, stdout, stderr } = await (cancel && rest.signal
      ? withSignal({ parents: [cancel, rest.signal] }, run)
      : run(cancel ?? rest.signal));
    return { code, stdout, errorText: code === 0 ? "" : complaintOf(stderr) };
  } catch (error) {
    if (systemCode(error) !== "ENOENT" && (error as Error).name !== "NotFound") throw error;
    throw new Failure("git was not found", {
      code: "git",
      hint: "Install git 2.32 or later, and put it on PATH.",
    });
  }
}

/** `--git-dir` skips git's guard against running another user's configuration, so that guard is asked first. */
async function refuseForeignRepository({ top, gitDir }: Repository): Promise<void> {
  if (trusted.has(gitDir)) return;
  if ((host.stat(gitDir)?.owner ?? host.userId()) !== host.userId()) {
    const { code, errorText } = await runGitIn(top ?? gitDir, ["rev-parse", "--git-dir"]);
    if (code !== 0) throw new Failure(errorText, { code: "git" });
  }
  trusted.add(gitDir);
}

const LAZY_FETCH_MS = 4500;
const OFFLINE_MS = 10_000;
/** By git folder, when the remote last failed. */
const failedAt = new Map<string, number>();

export function pauseLazyFetches({ commonDir }: Repository): void {
  failedAt.set(commonDir, Date.now());
}

function isPartial({ commonDir }: Repository): boolean {
  return host.listFolder(join(commonDir, "objects", "pack")).some((name) => name.endsWith(".promisor"));
}

/** In a partial clone any command may fetch. One that takes long is run again with what the clone has. */
async function runInPartialClone(
  repository: Repository,
  args: readonly string[],
  options?: GitOptions,
): Promise<GitResult> {
  if (Date.now() - (failedAt.get(repository.commonDir) ?? 0) > OFFLINE_MS) {
    const signal = AbortSignal.timeout(LAZY_FETCH_MS);
    try {
      return await runGit(repository, args, { ...options, signal });
    } catch (error) {
      if (!signal.aborted) throw error;
      pauseLazyFetches(repository);
    }
  }
  return runGit(repository, args, { ...options, env: { ...options?.env, ...OFFLINE.env } });
}

export async function runGit(
  repository: Repository,
  args: readonly string[],
  options?: GitOptions,
): Promise<GitResult> {
  await refuseForeignRepository(repository);
  const isBounded = options?.signal !== undefined || options?.env?.GIT_NO_LAZY_FETCH !== undefined;
  if (!isBounded && isPartial(repository)) return runInPartialClone(repository, args, options);
  const { top, gitDir } = repository;
  const located = [`--git-dir=${gitDir}`, ...(top === undefined ? [] : [`--work-tree=${top}`]), ...args];
  for (let attempt = 1;; attempt++) {
    const result = await runGitIn(options?.cwd ?? top ?? gitDir, located, options);
    if (result.code === 0 || attempt > 3 || !await waitForRefLock(result.errorText)) {
      return result;
    }
  }
}

/** Starts git and does not wait for it. */
export function startGit({ gitDir }: Repository, args: readonly string[]): void {
  host.startDetached("git", [...CONFIG, `--git-dir=${gitDir}`, ...args], { cwd: gitDir, env: ENVIRONMENT });
}

export async function gitBytes(
  repository: Repository,
  args: readonly string[],
  options?: GitOptions,
): Promise<Uint8Array> {
  const { code, stdout, errorText } = await runGit(repository, args, options);
  if (code !== 0) {
    throw new Failure(
      `git ${args.find((word) => /^[a-z][a-z-]*$/.test(word))} failed: ${errorText || `exit code ${code}`}`,
      { code: "git" },
    );
  }
  return stdout;
}

/** Git's output; a failure is thrown. */
export async function git(
  repository: Repository,
  args: readonly string[],
  options?: GitOptions,
): Promise<string> {
  return textOf(await gitBytes(repository, args, options));
}

/** Git's output, or undefined where failing is an answer. */
export async function tryGit(
  repository: Repository,
  args: readonly string[],
  options?: GitOptions,
): Promise<string | undefined> {
  const { code, stdout } = await runGit(repository, args, options);
  return code === 0 ? textOf(stdout) : undefined;
}

export async function isAncestor(
  repository: Repository,
  ancestor: string,
  descendant: string,
): Promise<boolean> {
  return ancestor === descendant ||
    await tryGit(repository, ["merge-base", "--is-ancestor", ancestor, descendant], OFFLINE) !== undefined;
}

type ConfigEntry = readonly [key: string, value: string];

const configs = new Map<string, { readAt: number; version?: string; entries: Promise<ConfigEntry[]> }>();

/** Git's configuration, in order. Read once for a command, and by a server every few seconds, or when the clone's own changes. */
export function configEntries(repository: Repository): Promise<ConfigEntry[]> {
  const known = configs.get(repository.gitDir);
  const version = host.stat(join(repository.commonDir, "config"))?.version;
  if (known !== undefined && known.version === version && Date.now() - known.readAt < 5000) {
    return known.entries;
  }
  const entries = git(repository, ["config", "--list", "-z"]).then((listing) =>
    Array.from(
      listing.matchAll(/([^\n\0]+)(?:\n([^\0]*))?\0/g),
      ([, key, value = "true"]) => [key!, value] as const,
    )
  );
  configs.set(repository.gitDir, { readAt: Date.now(), version, entries });
  return entries;
}

export async function gitConfig(repository: Repository): Promise<Map<string, string>> {
  return new Map(await configEntries(repository));
}

export async function deleteRefs(repository: Repository, folder: string): Promise<void> {
  const deletions = await git(repository, ["for-each-ref", "--format=delete %(refname)", folder]);
  if (deletions !== "") await git(repository, ["update-ref", "--stdin"], { input: `${deletions}\n` });
}
