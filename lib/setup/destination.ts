// What `setup` must settle first: the remote that questions go to, and the branch whose questionnaire is shared.
import { Failure, Refusal } from "../errors.ts";
import { resolve } from "../host/path.ts";
import { dataBranches } from "../storage/branch/branches.ts";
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
import { remoteHead, remoteName, withRemote } from "../storage/remote/remote.ts";
import { attempt, type Task } from "../storage/task.ts";

export interface DestinationRequest {
  /** A remote's name, or a URL or path. */
  remote?: string;
  local?: boolean;
  /** Asks whether to publish to a remote, where there is a person to ask. */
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

/** A remote's address, fit to be shown. */
export async function addressOf(repository: Repository, remote: string): Promise<string> {
  return withoutCredentials((await remoteUrls(repository)).get(remote) ?? remote);
}

/** The clone as it would be with this remote, before the settings say so. */
export const aimedAt = (clone: Clone, remote: string | undefined): Clone => ({
  ...clone,
  remote,
  id: undefined,
});

/** A URL gets a remote of its own, which fetches only data branches. */
async function namedRemote(clone: Clone, task: Task, cwd: string, given: string): Promise<string> {
  const { repository } = clone;
  const urls = await remoteUrls(repository);
  const url = exists(resolve(cwd, given)) ? resolve(cwd, given) : given;
  if (urls.has(given)) return given;
  for (const [name, other] of urls) if (other === url && await pushUrlOf(repository, name)) return name;
  if (!/[:/\\]/.test(url) || url.startsWith("-")) {
    throw new Refusal(`${given} is neither a remote of this repository nor a URL`, {
      hint: urls.size > 0
        ? `Its remotes are: ${[...urls.keys()].join(", ")}.`
        : "It has no remote; give a URL, or use --local.",
    });
  }
  const aimed = aimedAt(clone, withoutCredentials(url));
  await withRemote(aimed, task, async () => void await remoteHead(aimed, task, url));
  let name = "idd";
  for (let number = 2; urls.has(name); number++) name = `idd${number}`;
  await git(repository, ["remote", "add", "--no-tags", "-t", `${DATA_PREFIX}*`, "--", name, url]);
  return name;
}

async function holdsAnyPage(repository: Repository, tips: ReadonlyMap<string, string>): Promise<boolean> {
  for (const tip of tips.values()) if (await holdsPage(repository, tip)) return true;
  return false;
}

/** With no choice made, joins a remote that has a questionnaire; else asks; else stays local, if it could look. */
async function discoverRemote(
  clone: Clone,
  task: Task,
  confirm: DestinationRequest["confirm"],
): Promise<string | undefined> {
  const { repository } = clone;
  const remotes = [...(await remoteUrls(repository)).keys()];
  const likeliest = remotes.includes("origin") ? "origin" : remotes[0];
  if (likeliest === undefined) return undefined;
  const aimed = aimedAt(clone, likeliest);
  const failure = await attempt(() => withRemote(aimed, task, () => fetchTips(aimed, task)));
  if (failure === undefined && await holdsAnyPage(clone.own, await fetchedTips(clone))) return likeliest;
  if (failure !== undefined) task.progress(failure.message);
  // Otherwise it goes by what the user's git has fetched.
  for (
    const remote of new Set([
      ...failure ? [likeliest] : [],
      ...remotes.filter((remote) => remote !== likeliest),
    ])
  ) {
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
  return await confirm?.(likeliest, await addressOf(repository, likeliest)) ? likeliest : undefined;
}

/** Undefined keeps questions in this clone. */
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

async function headOfRemote(clone: Clone, task: Task): Promise<string | undefined> {
  const { repository, remote } = clone;
  const folder = `refs/remotes/${remote ?? "origin"}/`;
  let head: string | undefined;
  const ask = async () => void (head = await remoteHead(clone, task, remote!));
  if (remote !== undefined) await attempt(() => withRemote(clone, task, ask));
  return head ??
    (await tryGit(repository, ["symbolic-ref", "--quiet", `${folder}HEAD`]))?.slice(folder.length);
}

/** Clones must agree on this, so the remote's word comes before this clone's habits. */
export async function defaultBranchOf(clone: Clone, task: Task): Promise<string> {
  const { repository } = clone;
  const published = [...(await fetchedTips(clone)).keys(), ...await dataBranches(clone)];
  if (clone.defaultBranch !== undefined && published.includes(DATA_PREFIX + clone.defaultBranch)) {
    return clone.defaultBranch;
  }
  const stated = [clone.defaultBranch, await headOfRemote(clone, task)].filter((name) => name !== undefined);
  const usual = [(await gitConfig(repository)).get("init.defaultbranch") ?? "main", "main", "master"];

  // An existing questionnaire is kept to, even if its code branch has been renamed since.
  for (const names of [published, [...(await dataBranchTips(repository)).keys()]]) {
    const existing = [...stated, ...usual].find((name) => names.includes(DATA_PREFIX + name));
    if (existing !== undefined) return existing;
  }
  let name: string | undefined = stated[0];
  for (const candidate of usual) {
    if (name === undefined && await branchExists(clone.repository, clone.remote, candidate)) name = candidate;
  }
  name ??= await currentBranch({ ...repository, gitDir: repository.commonDir }) ?? "main";
  // A repository may hold nothing but the questionnaire, whose branch then passes for the default one.
  const isData = name.startsWith(DATA_PREFIX) &&
    ((await dataBranches(clone)).includes(name) || await holdsPage(repository, `refs/heads/${name}`));
  return isData ? name.slice(DATA_PREFIX.length) : name;
}
