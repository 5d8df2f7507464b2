// The git commands that fetch data branches. Callers hold the remote's lock.
import { join } from "../../host/path.ts";
import type { Clone } from "../clone.ts";
import {
  fetchedTips,
  fitsWildcard,
  keepFetchedRefs,
  parseListing,
  refspecOf,
  takeFetchedNames,
  WILDCARD_REFSPEC,
} from "./fetched_refs.ts";
import { exists } from "../files.ts";
import { DATA_PREFIX, dataBranchTips, holdsPage } from "../git/repository.ts";
import { type Repository, STREAM_LARGE_FILES } from "../git/run.ts";
import { contact, fetchFailure, noteReached, readRemote, remoteName } from "./remote.ts";
import type { Task } from "../task.ts";

/** Code branches with a data branch's name. Fetching one would copy the project's whole history. */
async function foreignBranches(
  repository: Repository,
  remote: string,
  known: ReadonlyMap<string, string>,
): Promise<string[]> {
  const foreign: string[] = [];
  for (const [name, tip] of await dataBranchTips(repository, remote)) {
    if (!known.has(name) && await holdsPage(repository, tip) === false) foreign.push(name);
  }
  return foreign;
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

/** What was taken over from a shallow or partial clone lacks its history. */
const isShallow = ({ dataRepository }: Clone): boolean => exists(join(dataRepository.gitDir, "shallow"));

function fetchArguments(clone: Clone): string[] {
  const deepen = isShallow(clone) ? ["--unshallow"] : [];
  return ["-c", "fetch.unpackLimit=1", ...STREAM_LARGE_FILES, ...FETCH, ...deepen];
}

/** False if it met a name that the wildcard cannot store. The refs may then be wrong, and git may have failed. */
async function fetchByWildcard(
  clone: Clone,
  task: Task,
  remote: string,
  foreign: readonly string[],
): Promise<boolean> {
  const refspecs = [WILDCARD_REFSPEC, ...foreign.map((name) => `^refs/heads/${name}`)];
  const args = [...fetchArguments(clone), "--write-fetch-head", "--", remote, ...refspecs];
  const { code, errorText } = await contact(clone, task, args);
  if (!fitsWildcard(takeFetchedNames(clone))) return false;
  if (code !== 0) throw fetchFailure(clone, remote, errorText);
  return true;
}

async function fetchByName(
  clone: Clone,
  task: Task,
  remote: string,
  foreign: readonly string[],
): Promise<void> {
  const listing = ["ls-remote", "--heads", "--", remote, `refs/heads/${DATA_PREFIX}*`];
  const tips = parseListing(await readRemote(clone, task, remote, listing));
  for (const name of foreign) tips.delete(name);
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
  const foreign = await foreignBranches(clone.repository, remote, known);
  const isFetched = fitsWildcard(known.keys()) && await fetchByWildcard(clone, task, remote, foreign);
  if (!isFetched) await fetchByName(clone, task, remote, foreign);
  noteReached(clone, task, remote);
}

/** Fetches a data branch, or all of them, into the user's repository, for those who keep them by hand. */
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
