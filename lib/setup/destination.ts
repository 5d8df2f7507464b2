// Makes the two choices that `idd setup` starts with: the remote to which questions are published, and the
// default branch, whose questionnaire is shared by all branches that have none of their own.
import { Failure, Refusal } from "../errors.ts";
import { resolve } from "../host/path.ts";
import { dataBranches } from "../storage/branch/read_branch.ts";
import type { Clone } from "../storage/clone.ts";
import { fetchedTips } from "../storage/remote/fetched_refs.ts";
import { exists } from "../storage/files.ts";
import { pushUrlOf, withoutCredentials } from "../storage/git/remote_config.ts";
import {
  branchExists,
  currentBranch,
  DATA_PREFIX,
  dataBranchTips,
  holdsPage,
  type Repository,
} from "../storage/git/repository.ts";
import { git, gitConfig, tryGit } from "../storage/git/run.ts";
import { fetchTips } from "../storage/remote/fetch_tips.ts";
import { remoteHead, remoteName, withRemoteLock } from "../storage/remote/remote.ts";
import { attempt, type Task } from "../storage/task.ts";

/** What the user said about where questions should go. */
export interface DestinationRequest {
  /** A remote's name, or a URL or path. */
  remote?: string;
  /** Keep questions in this clone. */
  local?: boolean;
  /** Asks the user whether to publish to a remote. It is undefined if there is no terminal. */
  confirm?: (remote: string, url: string) => Promise<boolean>;
}

async function remoteUrls(repository: Repository): Promise<Map<string, string>> {
  const urls = new Map<string, string>();
  for (const [key, url] of await gitConfig(repository)) {
    const name = /^remote\.(.+)\.url$/.exec(key)?.[1];
    if (name !== undefined) urls.set(name, url);
  }
  return urls;
}

/** Returns a remote's URL without any credentials, so that it can be shown. */
export async function addressOf(repository: Repository, remote: string): Promise<string> {
  return withoutCredentials((await remoteUrls(repository)).get(remote) ?? remote);
}

/** Returns the clone as it would be with this remote, without changing its settings. */
export const withRemoteChoice = (clone: Clone, remote: string | undefined): Clone => ({
  ...clone,
  remote,
  id: undefined,
});

/**
 * Returns the name of the remote for a name, URL or path. A new URL is added as a remote that fetches only
 * data branches.
 */
async function namedRemote(clone: Clone, task: Task, cwd: string, given: string): Promise<string> {
  const { repository } = clone;
  const urls = await remoteUrls(repository);
  const url = exists(resolve(cwd, given)) ? resolve(cwd, given) : given;
  if (urls.has(given)) return given;
  for (const [name, remoteUrl] of urls) {
    if (remoteUrl === url && await pushUrlOf(repository, name)) return name;
  }
  if (!/[:/\\]/.test(url) || url.startsWith("-")) {
    throw new Refusal(`${given} is neither a remote of this repository nor a URL`, {
      hint: urls.size > 0
        ? `Its remotes are: ${[...urls.keys()].join(", ")}.`
        : "It has no remote; give a URL, or use --local.",
    });
  }
  // A URL that does not answer throws here, before it is added to git's configuration.
  const withNewRemote = withRemoteChoice(clone, withoutCredentials(url));
  await withRemoteLock(withNewRemote, task, async () => void await remoteHead(withNewRemote, task, url));
  let name = "idd";
  for (let number = 2; urls.has(name); number++) name = `idd${number}`;
  await git(repository, ["remote", "add", "--no-tags", "-t", `${DATA_PREFIX}*`, "--", name, url]);
  return name;
}

async function holdsAnyPage(repository: Repository, tips: ReadonlyMap<string, string>): Promise<boolean> {
  for (const tip of tips.values()) if (await holdsPage(repository, tip)) return true;
  return false;
}

/**
 * Chooses a remote when the user has named none. A remote that already has a questionnaire is joined. Otherwise
 * the user is asked, and if there is nobody to ask, questions stay in this clone.
 */
async function discoverRemote(
  clone: Clone,
  task: Task,
  confirm: DestinationRequest["confirm"],
): Promise<string | undefined> {
  const { repository } = clone;
  const remotes = [...(await remoteUrls(repository)).keys()];
  const likeliest = remotes.includes("origin") ? "origin" : remotes[0];
  if (likeliest === undefined) return undefined;
  const withNewRemote = withRemoteChoice(clone, likeliest);
  const failure = await attempt(() =>
    withRemoteLock(withNewRemote, task, () => fetchTips(withNewRemote, task))
  );
  if (failure === undefined && await holdsAnyPage(clone.dataRepository, await fetchedTips(clone))) {
    return likeliest;
  }
  if (failure !== undefined) task.progress(failure.message);
  // For the remotes that were not fetched just now, use what the user's own git has fetched.
  const unfetched = remotes.filter((remote) => remote !== likeliest);
  if (failure !== undefined) unfetched.unshift(likeliest);
  for (const remote of unfetched) {
    if (await holdsAnyPage(repository, await dataBranchTips(repository, remote))) return remote;
  }
  // Staying local lasts until somebody changes it, so it must not follow from a passing outage.
  if (failure !== undefined && confirm === undefined) {
    throw new Failure(`cannot tell whether ${likeliest} has a questionnaire to join, so nothing was set up`, {
      code: failure.code,
      hint:
        `Run this again when ${likeliest} can be reached. Or choose now: \`idd setup --remote ${likeliest}\` ` +
        "publishes there once it is back, and `idd setup --local` keeps questions in this clone.",
    });
  }
  const isConfirmed = await confirm?.(likeliest, await addressOf(repository, likeliest));
  return isConfirmed ? likeliest : undefined;
}

/** Returns the name of the remote to publish to, or undefined to keep questions in this clone. */
export async function chooseRemote(
  clone: Clone,
  task: Task,
  cwd: string,
  request: DestinationRequest,
): Promise<string | undefined> {
  if (request.local) return undefined;
  if (request.remote !== undefined) return await namedRemote(clone, task, cwd, request.remote);
  return clone.defaultBranch === undefined ? discoverRemote(clone, task, request.confirm) : remoteName(clone);
}

/** Returns the remote's default branch. If the remote cannot be asked, it is the one that git last recorded. */
async function headOfRemote(clone: Clone, task: Task): Promise<string | undefined> {
  const { repository, remote } = clone;
  let head: string | undefined;
  if (remote !== undefined) {
    await attempt(() =>
      withRemoteLock(clone, task, async () => {
        head = await remoteHead(clone, task, remote);
      })
    );
  }
  if (head !== undefined) return head;
  const prefix = `refs/remotes/${remote ?? "origin"}/`;
  const recorded = await tryGit(repository, ["symbolic-ref", "--quiet", `${prefix}HEAD`]);
  return recorded?.slice(prefix.length);
}

async function firstExistingBranch(clone: Clone, names: readonly string[]): Promise<string | undefined> {
  for (const name of names) {
    if (await branchExists(clone.repository, clone.remote, name)) return name;
  }
}

/** Returns the default code branch. All clones must agree on it, so the remote counts for more than local settings. */
export async function defaultBranchOf(clone: Clone, task: Task): Promise<string> {
  const { repository } = clone;
  const knownBranches = [...(await fetchedTips(clone)).keys(), ...await dataBranches(clone)];
  if (clone.defaultBranch !== undefined && knownBranches.includes(DATA_PREFIX + clone.defaultBranch)) {
    return clone.defaultBranch;
  }
  const stated = [clone.defaultBranch, await headOfRemote(clone, task)].filter((name) => name !== undefined);
  const usual = [(await gitConfig(repository)).get("init.defaultbranch") ?? "main", "main", "master"];

  // An existing questionnaire stays in use, even if its code branch has been renamed since.
  const userBranches = [...(await dataBranchTips(repository)).keys()];
  for (const branches of [knownBranches, userBranches]) {
    const existing = [...stated, ...usual].find((name) => branches.includes(DATA_PREFIX + name));
    if (existing !== undefined) return existing;
  }
  const mainWorktree = { ...repository, gitDir: repository.commonDir };
  const name = stated[0] ?? await firstExistingBranch(clone, usual) ?? await currentBranch(mainWorktree) ??
    "main";
  // If a repository holds nothing but a questionnaire, git reports the data branch as its default.
  const isDataBranch = name.startsWith(DATA_PREFIX) &&
    ((await dataBranches(clone)).includes(name) || await holdsPage(repository, `refs/heads/${name}`));
  return isDataBranch ? name.slice(DATA_PREFIX.length) : name;
}
