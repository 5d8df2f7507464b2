// Runs git. Every git command of idd's goes through here, so that none runs the user's hooks, touches their index or
// prompts on their terminal.
import { Failure, systemCode } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import { withSignal } from "../../host/signals.ts";
import type { RunOptions } from "../../host/types.ts";
import { maskCredentials } from "../../model/text/credentials.ts";
import { waitForRefLock } from "./abandoned_locks.ts";
import { withGitSlot } from "./concurrency.ts";

export interface Repository {
  /** The top folder of the checkout. A bare repository has none. */
  top: string | undefined;
  /** The git folder of this worktree. */
  gitDir: string;
  /** The git folder that all worktrees share. */
  commonDir: string;
}

/** A caller that passes `signal` is taken to have set a time limit with it. */
export interface GitOptions extends Pick<RunOptions, "cwd" | "env" | "input" | "signal" | "onOutput"> {
  /** Stops git as `signal` does, but is not taken for a time limit. */
  cancel?: AbortSignal;
}

export interface GitResult {
  code: number;
  stdout: Uint8Array;
  /** Git's error message on one line, without credentials. It is empty if git succeeded. */
  errorText: string;
}

/** Without these arguments, git holds a file of up to 512 MiB in memory to index or print it. */
export const STREAM_LARGE_FILES: readonly string[] = ["-c", "core.bigFileThreshold=32m"];

/** Stops a partial clone from fetching the objects that it lacks, which it would do with no time limit. */
export const OFFLINE: GitOptions = { env: { GIT_ALLOW_PROTOCOL: "", GIT_NO_LAZY_FETCH: "1" } };

/** When idd runs inside a git hook, these variables describe the user's checkout and commit. They are unset. */
const HOOK_VARIABLES = [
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
  ...Object.fromEntries(HOOK_VARIABLES.map((name) => [name, undefined])),
  GIT_TERMINAL_PROMPT: "0",
  GCM_INTERACTIVE: "never",
  SSH_ASKPASS: undefined,
  SSH_ASKPASS_REQUIRE: "never",
  GIT_OPTIONAL_LOCKS: "0",
  LC_ALL: "C",
};

const CONFIG_ARGUMENTS = [
  "core.hooksPath=/dev/null",
  // Newer versions of git also read hooks from the configuration. These are the events that idd's commands raise.
  "hook.reference-transaction.enabled=false",
  "hook.post-index-change.enabled=false",
  "core.fsmonitor=false",
  "core.sparseCheckout=false",
  "core.safecrlf=false",
  "submodule.recurse=false",
  "log.showSignature=false",
].flatMap((setting) => ["-c", setting]);

/** Decodes git's output, without the final newline. */
export function textOf(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes).trimEnd();
}

const HINT_OR_PROGRESS = /^hint:|^(remote:\s*)?($|Total \d|Delta compression|[A-Z][a-z]+ (objects|deltas):)/;
/** A forge's own message comes first and may be long, and git's verdict comes last. So the middle is left out. */
const FIRST_LINES_KEPT = 8;
const LAST_LINES_KEPT = 4;

function summariseError(stderr: Uint8Array): string {
  const allLines = textOf(stderr).split(/[\r\n]+/).map((line) => line.trim());
  const lines = allLines.filter((line) => !HINT_OR_PROGRESS.test(line));
  lines.splice(FIRST_LINES_KEPT, Math.max(lines.length - FIRST_LINES_KEPT - LAST_LINES_KEPT, 0));
  const withoutLogins = lines.join(" ").replace(/(?<=:\/\/)[^\s/@]+@/g, "");
  return maskCredentials(withoutLogins);
}

/** Runs git in a folder that need not be a repository. */
export async function runGitIn(
  cwd: string,
  args: readonly string[],
  options: GitOptions = {},
): Promise<GitResult> {
  try {
    const env = { ...ENVIRONMENT, ...options.env };
    const { cancel, ...runOptions } = options;
    const run = (signal?: AbortSignal) =>
      withGitSlot(() => host.run("git", [...CONFIG_ARGUMENTS, ...args], { ...runOptions, cwd, env, signal }));
    const running = cancel && options.signal
      ? withSignal({ parents: [cancel, options.signal] }, run)
      : run(cancel ?? options.signal);
    const { code, stdout, stderr } = await running;
    return { code, stdout, errorText: code === 0 ? "" : summariseError(stderr) };
  } catch (error) {
    if (systemCode(error) !== "ENOENT" && (error as Error).name !== "NotFound") throw error;
    throw new Failure("git was not found", {
      code: "git",
      hint: "Install git 2.32 or later, and put it on PATH.",
    });
  }
}

const trustedGitDirs = new Set<string>();

/**
 * Git refuses to use another user's repository unless it is listed in `safe.directory`. Passing `--git-dir` skips that
 * check, so git is first run once without it.
 */
async function refuseUntrustedRepository({ top, gitDir }: Repository): Promise<void> {
  if (trustedGitDirs.has(gitDir)) return;
  const owner = host.stat(gitDir)?.owner ?? host.userId();
  if (owner !== host.userId()) {
    const { code, errorText } = await runGitIn(top ?? gitDir, ["rev-parse", "--git-dir"]);
    if (code !== 0) throw new Failure(errorText, { code: "git" });
  }
  trustedGitDirs.add(gitDir);
}

// In a partial clone, any git command may fetch the objects that it lacks. Git calls that a lazy fetch.
const LAZY_FETCH_LIMIT_MS = 4500;
const LAZY_FETCH_PAUSE_MS = 10_000;
/** When the remote last failed, by git folder. */
const remoteFailedAt = new Map<string, number>();

/** Notes that the remote has just failed, so that the next few git commands do not wait for it. */
export function pauseLazyFetches({ commonDir }: Repository): void {
  remoteFailedAt.set(commonDir, Date.now());
}

function isPartialClone({ commonDir }: Repository): boolean {
  return host.listFolder(join(commonDir, "objects", "pack")).some((name) => name.endsWith(".promisor"));
}

/** Runs git with a time limit. If that runs out, git is run again with only the objects that the clone has. */
async function runInPartialClone(
  repository: Repository,
  args: readonly string[],
  options?: GitOptions,
): Promise<GitResult> {
  const failedAt = remoteFailedAt.get(repository.commonDir) ?? 0;
  if (Date.now() - failedAt > LAZY_FETCH_PAUSE_MS) {
    const signal = AbortSignal.timeout(LAZY_FETCH_LIMIT_MS);
    try {
      return await runGit(repository, args, { ...options, signal });
    } catch (error) {
      if (!signal.aborted) throw error;
      pauseLazyFetches(repository);
    }
  }
  return runGit(repository, args, { ...options, env: { ...options?.env, ...OFFLINE.env } });
}

/** How often a command is run again after it has found one of idd's refs locked. */
const MAX_LOCK_RETRIES = 3;

/** Runs git in a repository, and returns its result whatever the exit code. */
export async function runGit(
  repository: Repository,
  args: readonly string[],
  options?: GitOptions,
): Promise<GitResult> {
  await refuseUntrustedRepository(repository);
  const cannotHang = options?.signal !== undefined || options?.env?.GIT_NO_LAZY_FETCH !== undefined;
  if (!cannotHang && isPartialClone(repository)) return runInPartialClone(repository, args, options);
  const { top, gitDir } = repository;
  const location = [`--git-dir=${gitDir}`];
  if (top !== undefined) location.push(`--work-tree=${top}`);
  for (let retries = 0;; retries++) {
    const result = await runGitIn(options?.cwd ?? top ?? gitDir, [...location, ...args], options);
    if (result.code === 0 || retries === MAX_LOCK_RETRIES) return result;
    if (!await waitForRefLock(result.errorText)) return result;
  }
}

/** Starts git in the background, and does not wait for it. */
export function startGit({ gitDir }: Repository, args: readonly string[]): void {
  const allArgs = [...CONFIG_ARGUMENTS, `--git-dir=${gitDir}`, ...args];
  host.startDetached("git", allArgs, { cwd: gitDir, env: ENVIRONMENT });
}

/** Returns git's output as bytes, and throws if git fails. */
export async function gitBytes(
  repository: Repository,
  args: readonly string[],
  options?: GitOptions,
): Promise<Uint8Array> {
  const { code, stdout, errorText } = await runGit(repository, args, options);
  if (code === 0) return stdout;
  const subcommand = args.find((word) => /^[a-z][a-z-]*$/.test(word));
  const reason = errorText || `exit code ${code}`;
  throw new Failure(`git ${subcommand} failed: ${reason}`, { code: "git" });
}

/** Returns git's output as text, and throws if git fails. */
export async function git(
  repository: Repository,
  args: readonly string[],
  options?: GitOptions,
): Promise<string> {
  return textOf(await gitBytes(repository, args, options));
}

/** Returns git's output as text, or undefined if git fails. It is for commands that say "no" by failing. */
export async function tryGit(
  repository: Repository,
  args: readonly string[],
  options?: GitOptions,
): Promise<string | undefined> {
  const { code, stdout } = await runGit(repository, args, options);
  return code === 0 ? textOf(stdout) : undefined;
}

/** Whether `descendant` is `ancestor` or has it in its history. */
export async function isAncestor(
  repository: Repository,
  ancestor: string,
  descendant: string,
): Promise<boolean> {
  if (ancestor === descendant) return true;
  return await tryGit(repository, ["merge-base", "--is-ancestor", ancestor, descendant], OFFLINE) !==
    undefined;
}

/** Deletes every ref in a folder such as `refs/scratch/`. */
export async function deleteRefs(repository: Repository, folder: string): Promise<void> {
  const deletions = await git(repository, ["for-each-ref", "--format=delete %(refname)", folder]);
  if (deletions !== "") await git(repository, ["update-ref", "--stdin"], { input: `${deletions}\n` });
}

type ConfigEntry = readonly [key: string, value: string];

const CONFIG_MAX_AGE_MS = 5000;
const configsByGitDir = new Map<
  string,
  { readAt: number; version?: string; entries: Promise<ConfigEntry[]> }
>();

async function listConfig(repository: Repository): Promise<ConfigEntry[]> {
  const listing = await git(repository, ["config", "--list", "-z"]);
  // A key with no value means true.
  return Array.from(
    listing.matchAll(/([^\n\0]+)(?:\n([^\0]*))?\0/g),
    ([, key, value = "true"]) => [key!, value],
  );
}

/**
 * Returns git's whole configuration, in order. A command reads it once. A server reads it again after a few seconds,
 * or as soon as the repository's own configuration file changes.
 */
export function configEntries(repository: Repository): Promise<ConfigEntry[]> {
  const known = configsByGitDir.get(repository.gitDir);
  const version = host.stat(join(repository.commonDir, "config"))?.version;
  if (known !== undefined && known.version === version && Date.now() - known.readAt < CONFIG_MAX_AGE_MS) {
    return known.entries;
  }
  const entries = listConfig(repository);
  configsByGitDir.set(repository.gitDir, { readAt: Date.now(), version, entries });
  return entries;
}

/** Returns git's configuration by key. If a key has several values, the last one counts. */
export async function gitConfig(repository: Repository): Promise<Map<string, string>> {
  return new Map(await configEntries(repository));
}
