// Works out which code branches a git merge joins, for the merge hooks. Git reliably gives only the commits.
// It keeps the branches' names in a different place at each stage of a merge, and sometimes nowhere.
import { currentBranch, DATA_PREFIX, type Repository } from "../../storage/git/repository.ts";
import { gitConfig, tryGit } from "../../storage/git/run.ts";
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import { exists, readLine, replaceFile } from "../../storage/files.ts";

export interface CodeSide {
  /** Null for a detached HEAD, and for a commit that is on no branch. */
  branch: string | null;
  commit: string;
}

export interface CodeMerge {
  target: CodeSide;
  /** An octopus merge has several sources. There are none when a branch only merges its own upstream. */
  sources: CodeSide[];
}

/** The file in which `saveSourceNames` keeps "<target commit> <source commit> <branch>" for each source. */
const sourceNamesPath = ({ gitDir }: Repository): string => join(gitDir, "idd", "merge-sources");

/** Resolves a revision to a commit's id, or returns undefined if it names no commit. */
export function commitOf(repository: Repository, revision: string): Promise<string | undefined> {
  return tryGit(repository, ["rev-parse", "--quiet", "--verify", `${revision}^{commit}`]);
}

/**
 * Returns the commits that a running `git merge` is merging. It gives each to its hooks as an environment
 * variable, `GITHEAD_<commit>=<what the user typed>`.
 */
export function commitsFromEnvironment(): string[] {
  return host.envNames().flatMap((name) =>
    /^GITHEAD_([0-9a-f]{40,64})$/i.exec(name)?.[1]?.toLowerCase() ?? []
  );
}

/** Returns the commits of a merge that has stopped and is waiting for `git commit`. */
export function commitsFromMergeHead({ gitDir }: Repository): string[] {
  return readLine(join(gitDir, "MERGE_HEAD"))?.match(/^[0-9a-f]{40,64}$/gm) ?? [];
}

/** Returns the branch that a full ref names. A remote's `origin/x` counts as `x`. */
export async function branchOfRef(repository: Repository, ref: string): Promise<string | undefined> {
  if (ref.startsWith("refs/heads/")) return ref.slice("refs/heads/".length);
  const remotes = [...(await gitConfig(repository)).keys()].flatMap((key) =>
    /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []
  );
  // A remote's name may hold slashes, so the configured names are tried before assuming that it has none.
  const prefix = remotes.map((remote) => `refs/remotes/${remote}/`).find((prefix) => ref.startsWith(prefix));
  const name = prefix === undefined ? /^refs\/remotes\/[^/]+\/(.+)/.exec(ref)?.[1] : ref.slice(prefix.length);
  return name === "HEAD" ? undefined : name;
}

/**
 * Lists the local and remote branches that pass a filter of `git for-each-ref`, such as
 * `--contains=<commit>`.
 */
async function branchesWhere(repository: Repository, filter: string): Promise<string[]> {
  const listing = await tryGit(repository, [
    "for-each-ref",
    "--format=%(refname)",
    filter,
    "refs/heads",
    "refs/remotes",
  ]);
  const names = await Promise.all((listing ?? "").split("\n").map((ref) => branchOfRef(repository, ref)));
  return [...new Set(names.flatMap((name) => name ?? []))];
}

/** Returns the branch that a revision such as `origin/x~2` starts from, as a list of one name or none. */
async function branchOfRevision(repository: Repository, revision: string | undefined): Promise<string[]> {
  const name = revision?.replace(/[~^].*/, "");
  if (!name || name.startsWith("-")) return [];
  const ref = await tryGit(repository, ["rev-parse", "--quiet", "--verify", "--symbolic-full-name", name]);
  const branch = await branchOfRef(repository, ref ?? "");
  return branch === undefined ? [] : [branch];
}

/** Returns the rest of each line of a file that starts with `prefix`. */
function linesAfterPrefix(path: string, prefix: string): string[] {
  const lines = readLine(path)?.split("\n") ?? [];
  return lines.filter((line) => line.startsWith(prefix)).map((line) => line.slice(prefix.length));
}

const MERGE_SUBJECT = /^Merge (?:remote-tracking )?branch '(\S+)'(?: \(early part\))?(?: into \S+)?$/;

/**
 * The user can write any merge message, so the branch that it names counts only if it contains the commit.
 */
async function branchInMergeMessage(repository: Repository, commit: string): Promise<string[]> {
  const subject = readLine(join(repository.gitDir, "MERGE_MSG"))?.split("\n")[0] ?? "";
  const named = await branchOfRevision(repository, MERGE_SUBJECT.exec(subject)?.[1]);
  if (named.length === 0) return [];
  const containing = await branchesWhere(repository, `--contains=${commit}`);
  return named.filter((name) => containing.includes(name));
}

/** After `git pull`, FETCH_HEAD has a line of the form "<commit>\t\tbranch '<name>' of <url>". */
function branchesInFetchHead({ gitDir }: Repository, commit: string): string[] {
  const lines = linesAfterPrefix(join(gitDir, "FETCH_HEAD"), `${commit}\t\tbranch '`);
  return lines.map((line) => line.split("' of ")[0]!);
}

async function nearestBranch(repository: Repository, commit: string): Promise<string[]> {
  const refs = ["--refs=refs/heads/*", "--refs=refs/remotes/*"];
  const revision = await tryGit(repository, ["name-rev", "--name-only", "--no-undefined", ...refs, commit]);
  return branchOfRevision(repository, revision);
}

/**
 * Names the branch that a merged commit came from, trying the most reliable evidence first. If only the
 * commit is known, every branch that points at it counts as a source.
 */
async function findSourceBranches(
  repository: Repository,
  commit: string,
  target: CodeSide,
): Promise<string[]> {
  const lookups = [
    () => branchOfRevision(repository, host.env(`GITHEAD_${commit}`)),
    () => branchInMergeMessage(repository, commit),
    () => linesAfterPrefix(sourceNamesPath(repository), `${target.commit} ${commit} `),
    () => branchesInFetchHead(repository, commit),
    async () =>
      (await branchesWhere(repository, `--points-at=${commit}`)).filter((name) => name !== target.branch),
    () => nearestBranch(repository, commit),
  ];
  for (const lookup of lookups) {
    const names = await lookup();
    if (names.length > 0) return names;
  }
  return [];
}

/**
 * Describes the merge of `commits` into HEAD. Returns undefined if there is no code merge to check: when
 * there are no commits, on a data branch, and while a rebase replays an old merge.
 */
export async function identifyMerge(
  repository: Repository,
  commits: readonly string[],
): Promise<CodeMerge | undefined> {
  if (commits.length === 0) return undefined;
  const branch = await currentBranch(repository) ?? null;
  const isReplay = branch === null && exists(join(repository.gitDir, "rebase-merge"));
  if (isReplay || branch?.startsWith(DATA_PREFIX)) return undefined;
  const head = await commitOf(repository, "HEAD");
  if (head === undefined) return undefined;
  const target = { branch, commit: head };
  const upstream = (await gitConfig(repository)).get(`branch.${branch}.merge`)?.replace(/^refs\/heads\//, "");
  const sources: CodeSide[] = [];
  for (const given of commits) {
    // MERGE_HEAD may hold an annotated tag.
    const commit = await commitOf(repository, given) ?? given;
    const names = await findSourceBranches(repository, commit, target);
    if (names.length === 0) sources.push({ branch: null, commit });
    for (const name of names) {
      if (name !== branch && name !== upstream) sources.push({ branch: name, commit });
    }
  }
  return { target, sources };
}

/**
 * Saves the sources' names for the later `git commit`. Once a hook has stopped a merge, git forgets them,
 * unless its merge message happens to hold them.
 */
export function saveSourceNames(repository: Repository, { target, sources }: CodeMerge): void {
  const lines = sources.flatMap(({ branch, commit }) =>
    branch === null ? [] : [`${target.commit} ${commit} ${branch}\n`]
  );
  replaceFile(sourceNamesPath(repository), lines.join(""), {});
}
