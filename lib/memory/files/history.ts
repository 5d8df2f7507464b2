// What the user's git history says of files: which a commit changed, and which were renamed.
import { Refusal } from "../../errors.ts";
import { quoteKey } from "../../model/format/problems.ts";
import { ifWritable, replaceFile } from "../../storage/files.ts";
import { currentBranch, readRef, type Repository } from "../../storage/git/repository.ts";
import { git, OFFLINE, tryGit } from "../../storage/git/run.ts";
import { type Rename, renameLines, renamesPath, savedRenames } from "./renames.ts";

/** The user's configuration must not change what git lists. */
const PLAIN = ["-z", "--no-ext-diff", "--no-relative", "--no-color"];
const RENAMES_ONLY = [...PLAIN, "--name-status", "--diff-filter=R"];
const MOST_TIPS = 20;

const namesIn = (listing: string): string[] => listing.split("\0").filter(Boolean);

export async function commitNamed(repository: Repository, revision: string): Promise<string> {
  const args = ["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`];
  const commit = await tryGit(repository, args, OFFLINE);
  if (commit !== undefined) return commit;
  throw new Refusal(`${quoteKey(revision)} is no commit of this repository`, {
    code: "unknown-commit",
    hint: "Give a hash, a branch or HEAD.",
  });
}

/** A merge counts against its first parent. A renamed file is listed under both names. */
export async function filesOfCommit(repository: Repository, commit: string): Promise<string[]> {
  const args = [
    "log",
    "-1",
    "--format=",
    "--root",
    "--diff-merges=first-parent",
    "--no-renames",
    "--name-only",
  ];
  return namesIn(await git(repository, [...args, ...PLAIN, commit, "--"], OFFLINE));
}

/** Since the checkout's branch left a commit, committed or not. `base...tip` is only what is committed, as in git. */
export async function filesChangedSince(repository: Repository, range: string): Promise<string[]> {
  const [base, tip] = range.split("...", 2).map((name) => name || "HEAD") as [string, string?];
  const diff = ["diff", "--no-renames", "--name-only", ...PLAIN];
  const tips = tip === undefined ? [] : [tip];
  const listing = await tryGit(repository, [
    ...diff,
    "--merge-base",
    "--end-of-options",
    base,
    ...tips,
    "--",
  ]);
  if (listing !== undefined) return namesIn(listing);
  // That fails also where there are several merge bases.
  const commits = await Promise.all([base, tip ?? "HEAD"].map((name) => commitNamed(repository, name)));
  const fork = await tryGit(repository, ["merge-base", ...commits], OFFLINE);
  if (fork === undefined) {
    throw new Refusal(`${quoteKey(base)} and ${tip ?? "HEAD"} have no commit in common`, {
      hint: "In a shallow clone, run `git fetch --unshallow` first.",
    });
  }
  return namesIn(await git(repository, [...diff, fork, ...tips.map(() => commits[1]!), "--"]));
}

/** Sorted, and each followed by a NUL. */
export function trackedFiles(repository: Repository): Promise<string> {
  return git(repository, ["ls-files", "-z", "--deduplicate"]);
}

/** In a partial clone, which lacks the contents to compare, only files that moved unchanged are found. */
async function listRenames(
  repository: Repository,
  [command, ...args]: string[],
): Promise<Rename[] | undefined> {
  const run = (likeness: string) =>
    tryGit(repository, [command!, likeness, ...RENAMES_ONLY, ...args, "--"], OFFLINE);
  const listing = await run("-M") ?? await run("-M100%");
  const renames: Rename[] = [];
  if (listing === undefined) return undefined;
  const fields = namesIn(listing);
  for (let at = 0, time = Math.floor(Date.now() / 1000); at < fields.length;) {
    if (/^\s*\d+$/.test(fields[at]!)) time = Number(fields[at++]);
    else renames.push([fields[(at += 3) - 1]!, fields[at - 2]!, time]);
  }
  return renames;
}

/** Those that are staged, and in no commit yet. */
export async function stagedRenames(repository: Repository): Promise<string> {
  return renameLines(await listRenames(repository, ["diff", "--cached"]) ?? []);
}

/** All commits that lead to one of the tips, back to this time in seconds, have been read. */
interface Progress {
  since: number;
  tips: string[];
}

async function headOf(repository: Repository): Promise<string | undefined> {
  const branch = await currentBranch(repository);
  return branch === undefined
    ? tryGit(repository, ["rev-parse", "--verify", "--quiet", "HEAD"])
    : readRef(repository, `refs/heads/${branch}`);
}

function progressIn(text: string): Progress | undefined {
  try {
    return JSON.parse(text.split("\n", 1)[0]!);
  } catch { /* Nothing has been read yet. */ }
}

/**
 * The renames since a time, in milliseconds. Only the commits that have not been read before are read.
 * `mostCommits` bounds how far back a first reading goes.
 */
export async function updateRenames(
  repository: Repository,
  memoryFolder: string,
  sinceMs: number,
  mostCommits?: number,
): Promise<string> {
  const saved = savedRenames(memoryFolder);
  const read = progressIn(saved);
  const head = await headOf(repository);
  if (head === undefined || sinceMs === Infinity) return saved;
  let since = Math.min(Math.floor(sinceMs / 1000) - 1, read?.since ?? Infinity);
  if (mostCommits !== undefined && since < (read?.since ?? Infinity)) {
    const limit = await tryGit(repository, [
      "log",
      "-1",
      `--skip=${mostCommits}`,
      "--format=%ct",
      head,
      "--",
    ]);
    since = Math.min(Math.max(since, Number(limit ?? 0)), read?.since ?? Infinity);
  }
  const tips = since === read?.since ? read.tips : [];
  if (tips.includes(head)) return saved;
  const range = [`--max-age=${Math.max(since, 0)}`, "--ignore-missing", head, "--not", ...tips];
  const found = await listRenames(repository, ["log", "--format=%ct", "--no-merges", ...range]);
  if (found === undefined) return saved;
  const lines = new Set([...saved.split("\n").slice(1), ...renameLines(found).split("\n").slice(1)]);
  const text = [JSON.stringify({ since, tips: [head, ...tips].slice(0, MOST_TIPS) }), ...lines].join("\n");
  ifWritable(() => replaceFile(renamesPath(memoryFolder), text));
  return text;
}
