// The git commands that fetch data branches. The caller must hold the remote's lock.
import { join } from "../../host/path.ts";
import type { Clone } from "../clone.ts";
import { exists } from "../files.ts";
import { DATA_PREFIX, dataBranchTips, holdsPage } from "../git/repository.ts";
import { type Repository, STREAM_LARGE_FILES } from "../git/run.ts";
import type { Task } from "../task.ts";
import {
  fetchedTips,
  fitsWildcard,
  keepFetchedRefs,
  parseListing,
  refspecOf,
  takeFetchedNames,
  WILDCARD_REFSPEC,
} from "./fetched_refs.ts";
import { contactRemote, fetchFailure, readRemote, recordReached, remoteName } from "./remote.ts";

/** Finds the code branches that are named like a data branch. Fetching one would copy the project's whole history. */
async function codeBranchesNamedLikeData(
  repository: Repository,
  remote: string,
  known: ReadonlyMap<string, string>,
): Promise<string[]> {
  const excluded: string[] = [];
  for (const [name, tip] of await dataBranchTips(repository, remote)) {
    if (!known.has(name) && await holdsPage(repository, tip) === false) excluded.push(name);
  }
  return excluded;
}

const FETCH = [
  "fetch",
  "--progress",
  "--no-tags",
  "--no-prune-tags",
  "--no-write-fetch-head",
  "--no-recurse-submodules",
  "--no-auto-gc",
  "--prune",
];

/** A branch that was copied from the user's shallow or partial clone lacks its history until the next fetch. */
const isShallow = ({ dataRepository }: Clone): boolean => exists(join(dataRepository.gitDir, "shallow"));

function fetchArguments(clone: Clone): string[] {
  const deepen = isShallow(clone) ? ["--unshallow"] : [];
  return ["-c", "fetch.unpackLimit=1", ...STREAM_LARGE_FILES, ...FETCH, ...deepen];
}

/**
 * Fetches all data branches over one connection. Returns false if one has a capital in its name, which the wildcard
 * cannot escape. The refs may then be wrong, and git may have failed.
 */
async function fetchByWildcard(
  clone: Clone,
  task: Task,
  remote: string,
  excluded: readonly string[],
): Promise<boolean> {
  const refspecs = [WILDCARD_REFSPEC, ...excluded.map((name) => `^refs/heads/${name}`)];
  const args = [...fetchArguments(clone), "--write-fetch-head", "--", remote, ...refspecs];
  const { code, errorText } = await contactRemote(clone, task, args);
  if (!fitsWildcard(takeFetchedNames(clone))) return false;
  if (code !== 0) throw fetchFailure(clone, remote, errorText);
  return true;
}

/** Lists the remote's data branches, and then fetches each one that has moved into its escaped ref. */
async function fetchByName(
  clone: Clone,
  task: Task,
  remote: string,
  excluded: readonly string[],
): Promise<void> {
  const listing = ["ls-remote", "--heads", "--", remote, `refs/heads/${DATA_PREFIX}*`];
  const tips = parseListing(await readRemote(clone, task, remote, listing));
  for (const name of excluded) tips.delete(name);
  await keepFetchedRefs(clone, tips.keys());
  const fetched = await fetchedTips(clone);
  const wanted = [...tips.keys()].filter((name) => isShallow(clone) || fetched.get(name) !== tips.get(name));
  if (wanted.length === 0) return;
  const args = [...fetchArguments(clone), "--no-prune", "--refmap=", "--stdin", "--", remote];
  await readRemote(clone, task, remote, args, {
    input: wanted.map((name) => `${refspecOf(name)}\n`).join(""),
  });
}

/** Fetches every data branch into idd's own repository. */
export async function fetchTips(clone: Clone, task: Task): Promise<void> {
  const remote = (await remoteName(clone))!;
  const known = await fetchedTips(clone);
  const excluded = await codeBranchesNamedLikeData(clone.repository, remote, known);
  const isFetched = fitsWildcard(known.keys()) && await fetchByWildcard(clone, task, remote, excluded);
  if (!isFetched) await fetchByName(clone, task, remote, excluded);
  recordReached(clone, task, remote);
}

/** Fetches a data branch, or all of them, into the user's repository, for a user who keeps a data branch of their own. */
export async function fetchForUser(
  clone: Clone,
  task: Task,
  name: string = `${DATA_PREFIX}*`,
): Promise<void> {
  const remote = (await remoteName(clone))!;
  const refspec = `+refs/heads/${name}:refs/remotes/${remote}/${name}`;
  // A partial clone would otherwise go to the network whenever a file is read.
  const args = [...FETCH, "--no-filter", "--refmap=", "--", remote, refspec];
  await readRemote(clone, task, remote, args, { repository: clone.repository });
}
