// The three things idd asks of a git remote: its tips, a fetch, a push.
import { Failure } from "../errors.ts";
import { host } from "../host/mod.ts";
import { join } from "../host/path.ts";
import { withSignal } from "../host/signals.ts";
import { withLock } from "../store/lock.ts";
import { mainCheckout, type Task } from "./data_branch.ts";
import { cloneFolder, DATA_PREFIX, type Repository, repositoryAt } from "./repository.ts";
import { type GitResult, runGit, textOf } from "./run.ts";

/** How long a remote may stay silent. A slow transfer that reports progress is not cut off. */
function silenceMs(): number {
  return (Number(host.env("IDD_GIT_TIMEOUT")) || 20) * 1000;
}

/** One run at a time talks to the remote for a clone, so the others can share what it achieved. */
export function withNetworkLock<T>(
  repository: Repository,
  { signal }: Task,
  work: () => Promise<T>,
): Promise<T> {
  host.makeFolder(cloneFolder(repository));
  return withLock(join(cloneFolder(repository), "network.lock"), "the remote's branches", work, {
    waitMs: 120_000,
    signal,
  });
}

function contact(repository: Repository, args: readonly string[], task: Task): Promise<GitResult> {
  return withSignal({ parents: [task.signal], limitMs: silenceMs() }, async (signal, onOutput) => {
    try {
      // From the main checkout, where a remote's relative path starts.
      return await runGit(repositoryAt(mainCheckout(repository)) ?? repository, args, { signal, onOutput });
    } catch (error) {
      task.signal.throwIfAborted();
      if (!signal.aborted) throw error;
      return { code: 128, stdout: new Uint8Array(), complaint: `no answer for ${silenceMs() / 1000} s` };
    }
  });
}

function unreachable(remote: string, { complaint }: GitResult): Failure {
  return new Failure(
    `cannot fetch from ${remote}: ${complaint.replace(/ Please make sure you have.*/, "")}`,
    {
      code: "unreachable",
    },
  );
}

export interface RemoteTips {
  /** The `idd-*` branches by name. */
  tips: Map<string, string>;
  defaultBranch: string | undefined;
}

/** One round trip, and no objects. */
export async function listRemote(
  repository: Repository,
  remote: string,
  task: Task,
  { withHead = false } = {},
): Promise<RemoteTips> {
  const args = [
    "ls-remote",
    withHead ? "--symref" : "--heads",
    "--",
    remote,
    `refs/heads/${DATA_PREFIX}*`,
    "HEAD",
  ];
  const result = await contact(repository, args, task);
  if (result.code !== 0) throw unreachable(remote, result);
  const listing = textOf(result.stdout);
  const matches = listing.matchAll(new RegExp(`^(\\w+)\trefs/heads/(${DATA_PREFIX}.*)$`, "gm"));
  return {
    tips: new Map([...matches].map(([, commit, name]) => [name!, commit!])),
    defaultBranch: /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(listing)?.[1],
  };
}

const FETCH = [
  "fetch",
  "--progress",
  "--prune",
  "--no-tags",
  "--no-write-fetch-head",
  "--no-recurse-submodules",
  "--no-auto-gc",
  // A partial clone would otherwise go to the network whenever a file is read.
  "--no-filter",
  "--refmap=",
];

/** Git's `--unshallow`, and the greatest depth, which means the same, would deepen the user's branches too. */
const WHOLE_HISTORY = "--depth=1000000000";

/** Updates the remote-tracking refs of every `idd-*` branch, or of one. Callers hold the network lock. */
export async function fetchDataBranches(
  repository: Repository,
  remote: string,
  task: Task,
  { name = `${DATA_PREFIX}*`, deepen = false } = {},
): Promise<void> {
  const refspec = `+refs/heads/${name}:refs/remotes/${remote}/${name}`;
  const result = await contact(repository, [
    ...FETCH,
    ...deepen ? [WHOLE_HISTORY] : [],
    "--",
    remote,
    refspec,
  ], task);
  if (result.code !== 0) throw unreachable(remote, result);
}

const PUSH = [
  "push",
  "--progress",
  "--no-verify",
  "--no-follow-tags",
  "--no-signed",
  "--recurse-submodules=no",
];

export interface Push {
  remote: string;
  name: string;
  commit: string;
  /** The remote's tip, an ancestor of `commit`; undefined if the branch must not be there yet. */
  onto: string | undefined;
}

/**
 * Gives git's complaint, or undefined on success. The lease forces nothing, as the push is a fast-forward of the
 * leased tip. It stops the plain push's one hazard: bringing back history that was purged from the remote.
 */
export async function pushCommit(
  repository: Repository,
  { remote, name, commit, onto }: Push,
  task: Task,
): Promise<string | undefined> {
  const ref = `refs/heads/${name}`;
  const config = ["-c", `remote.${remote}.mirror=false`, "-c", "pack.compression=1"];
  const lease = `--force-with-lease=${ref}:${onto ?? ""}`;
  const result = await contact(
    repository,
    [...config, ...PUSH, lease, "--", remote, `${commit}:${ref}`],
    task,
  );
  return result.code === 0 ? undefined : result.complaint;
}
