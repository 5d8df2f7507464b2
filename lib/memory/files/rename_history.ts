// Asks git which files and folders were renamed. Both exported lookups return lines of renames, for the class
// `Renames` to search.
import { join } from "../../host/path.ts";
import { exists } from "../../storage/files.ts";
import type { Repository } from "../../storage/git/repository.ts";
import { OFFLINE, tryGit } from "../../storage/git/run.ts";
import { PLAIN_LISTING, splitListing } from "./history.ts";
import { cachedHistory } from "./history_cache.ts";
import { type Rename, renameLines } from "./renames.ts";

interface FoundRename {
  from: string;
  to: string;
  /** In seconds. */
  time: number;
  /** Absent if the rename is only staged. */
  commit?: string;
}

export function renamesPath(memoryFolder: string): string {
  return join(memoryFolder, "renames");
}

/** Returns the renames that are staged, and in no commit yet. */
export async function stagedRenames(repository: Repository): Promise<string> {
  return await listRenames(repository, "diff", ["--cached"]) ?? "";
}

/**
 * Returns the renames in the checked-out history since a time, in milliseconds. It reads only the commits that have
 * not been read before. `maxCommits` limits how far it goes into history that is older than any that has been read.
 */
export function committedRenames(
  repository: Repository,
  memoryFolder: string,
  sinceMs: number,
  maxCommits?: number,
): Promise<string> {
  const readCommits = (range: readonly string[]) =>
    listRenames(repository, "log", ["--format=%ct %H", "--no-merges", "--no-show-signature", ...range]);
  return cachedHistory(repository, { path: renamesPath(memoryFolder), sinceMs, maxCommits, readCommits });
}

/** Returns undefined if git fails. */
async function listRenames(
  repository: Repository,
  command: "diff" | "log",
  args: readonly string[],
): Promise<string | undefined> {
  const onlyRenames = [...PLAIN_LISTING, "--name-status", "--diff-filter=R"];
  const run = (detection: string) =>
    tryGit(repository, [command, detection, ...onlyRenames, ...args, "--"], OFFLINE);
  // A partial clone lacks the contents to compare, so there only the files that moved unchanged can be found.
  const listing = await run("-M") ?? await run("-M100%");
  if (listing === undefined) return undefined;
  const files = parseRenames(splitListing(listing));
  const folders = await movedFolders(repository, files);
  return renameLines([...files, ...folders].map(({ to, from, time }): Rename => [to, from, time]));
}

/** A log gives a commit's time and hash as one field, and then three fields for each rename. A diff gives only those. */
function parseRenames(fields: readonly string[]): FoundRename[] {
  const renames: FoundRename[] = [];
  let time = Math.floor(Date.now() / 1000);
  let commit: string | undefined;
  let at = 0;
  while (at < fields.length) {
    const heading = /^\s*(\d+) (\w+)$/.exec(fields[at]!);
    if (heading) {
      time = Number(heading[1]);
      commit = heading[2];
      at += 1;
    } else {
      const [_status, from, to] = fields.slice(at, at + 3);
      renames.push({ from: from!, to: to!, time, commit });
      at += 3;
    }
  }
  return renames;
}

/**
 * Git knows only of files. A folder has moved if files left it for a folder that is new, and nothing stayed behind.
 * The paths in the result end in a slash.
 */
async function movedFolders(repository: Repository, files: readonly FoundRename[]): Promise<FoundRename[]> {
  const distinct = new Map(files.flatMap(possibleFolderMoves).map((move) => [JSON.stringify(move), move]));
  // Git is asked with one name on each line.
  const moves = [...distinct.values()].filter(({ from, to }) => !/[\r\n]/.test(from + to));
  if (moves.length === 0) return [];
  const names = moves.flatMap(({ from, to, commit }) => [
    `${commit ? `${commit}^` : "HEAD"}:${to}`,
    `${commit ?? "HEAD"}:${from}`,
  ]);
  const input = `${names.join("\n")}\n`;
  const types = await tryGit(repository, ["cat-file", "--batch-check=%(objecttype)"], { ...OFFLINE, input });
  if (types === undefined) return [];
  const isFolder = types.split("\n").map((type) => type === "tree");
  return moves.filter(({ from, commit }, at) => {
    const existedBefore = isFolder[2 * at];
    const remains = commit ? isFolder[2 * at + 1] : exists(join(repository.top!, from));
    return !existedBefore && !remains;
  });
}

/** For `a/tax/x.ts` renamed to `b/tax/x.ts`, these are `a/tax/` to `b/tax/`, and `a/` to `b/`. */
function possibleFolderMoves(rename: FoundRename): FoundRename[] {
  const from = rename.from.split("/");
  const to = rename.to.split("/");
  const moves: FoundRename[] = [];
  while (from.pop() === to.pop() && from.length > 0 && to.length > 0) {
    moves.push({ ...rename, from: `${from.join("/")}/`, to: `${to.join("/")}/` });
  }
  return moves;
}
