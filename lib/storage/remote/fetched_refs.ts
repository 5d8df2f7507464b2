// The refs in idd's own repository that hold each data branch's tip as it was last fetched.
//
// One refspec with a wildcard fetches all data branches, but it copies their names as they are. Where a name has a
// capital, the remote's branches are listed first, and each one that has moved is fetched into its escaped ref.
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import { escapeCapitals, unescapeName } from "../branch/branch_names.ts";
import { type Clone, REMOTE_REFS } from "../clone.ts";
import { readLine } from "../files.ts";
import { DATA_PREFIX, readRefs } from "../git/repository.ts";
import { git } from "../git/run.ts";

export const WILDCARD_REFSPEC = `+refs/heads/${DATA_PREFIX}*:${REMOTE_REFS}${DATA_PREFIX}*`;

export const fetchedRef = (name: string): string => REMOTE_REFS + escapeCapitals(name);

/** Returns the refspec that fetches one data branch into its escaped ref. */
export const refspecOf = (name: string): string => `+refs/heads/${name}:${fetchedRef(name)}`;

/** Whether none of the names needs escaping, so that the wildcard can fetch them all. */
export function fitsWildcard(names: Iterable<string>): boolean {
  return [...names].every((name) => escapeCapitals(name) === name);
}

/** Returns the fetched tip of each data branch, by its name. */
export async function fetchedTips({ dataRepository }: Clone): Promise<Map<string, string>> {
  const refs = [...await readRefs(dataRepository, REMOTE_REFS)];
  return new Map(refs.map(([stored, commit]) => [unescapeName(stored), commit]));
}

/**
 * Returns the true names of the branches that the last fetch met, and deletes git's list of them. The refs cannot show
 * those names on a disk that ignores case.
 */
export function takeFetchedNames({ dataRepository }: Clone): string[] {
  const path = join(dataRepository.gitDir, "FETCH_HEAD");
  const lines = readLine(path) ?? "";
  host.remove(path);
  return Array.from(lines.matchAll(/\tbranch '(\S+)' of /g), ([, name]) => name!);
}

/** Returns the data branches and their commits in the output of `git ls-remote`. */
export function parseListing(listing: string): Map<string, string> {
  const branches = Array.from(listing.matchAll(/^(\w+)\trefs\/heads\/(.+)$/gm));
  const data = branches.filter(([, , name]) => name!.startsWith(DATA_PREFIX));
  return new Map(data.map(([, commit, name]) => [name!, commit!]));
}

/** Deletes every fetched ref but those of `names`. That includes any that the wildcard wrote with a capital. */
export async function keepFetchedRefs({ dataRepository }: Clone, names: Iterable<string>): Promise<void> {
  const wanted = new Set(Array.from(names, fetchedRef));
  for (const stored of (await readRefs(dataRepository, REMOTE_REFS)).keys()) {
    if (!wanted.has(REMOTE_REFS + stored)) {
      await git(dataRepository, ["update-ref", "-d", REMOTE_REFS + stored]);
    }
  }
}
