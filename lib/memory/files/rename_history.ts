// Asks git which files were renamed. Git finds renames only by reading history, which is slow, so what it has found is
// kept in a file. That file's first line says how much history has been read, and each further line is one rename.
// Both exported lookups return such lines of renames, for the class `Renames` to search.
import { join } from "../../host/path.ts";
import { ifWritable, readLine, replaceFile } from "../../storage/files.ts";
import { currentBranch, readRef, type Repository } from "../../storage/git/repository.ts";
import { OFFLINE, tryGit } from "../../storage/git/run.ts";
import { PLAIN_LISTING, splitListing } from "./history.ts";
import { type Rename, renameLines } from "./renames.ts";

/** The file's first line. Every commit that leads to one of the `tips` has been read, back to the time `since`. */
interface Header {
  /** A time in seconds. */
  since: number;
  tips: string[];
  /** The length of the rest of the file, by which a torn file is noticed. */
  length: number;
}

const NOTHING_SAVED = { header: { since: Infinity, tips: [], length: 0 }, lines: "" };

/** Forgetting an older tip only means that some commits are read again. */
const MAX_TIPS = 20;

export function renamesPath(memoryFolder: string): string {
  return join(memoryFolder, "renames");
}

/** Returns the renames that are staged, and in no commit yet. */
export async function stagedRenames(repository: Repository): Promise<string> {
  return renameLines(await listRenames(repository, "diff", ["--cached"]) ?? []);
}

/**
 * Returns the renames in the checked-out history since a time, in milliseconds. It reads only the commits that have
 * not been read before. `maxCommits` limits how far it goes into history that is older than any that has been read.
 */
export async function committedRenames(
  repository: Repository,
  memoryFolder: string,
  sinceMs: number,
  maxCommits?: number,
): Promise<string> {
  const { header: saved, lines: savedLines } = readSavedRenames(memoryFolder);
  const head = await headCommit(repository);
  if (head === undefined || sinceMs === Infinity) return savedLines;

  let wantedSince = Math.floor(sinceMs / 1000) - 1;
  if (maxCommits !== undefined && wantedSince < saved.since) {
    wantedSince = Math.max(wantedSince, await timeOfAncestor(repository, head, maxCommits));
  }
  const since = Math.min(wantedSince, saved.since);
  // To go further back, git must walk through the commits that it has read before, so the old tips cannot stop it.
  const tips = since === saved.since ? saved.tips : [];
  if (tips.includes(head)) return savedLines;

  const range = [`--max-age=${Math.max(since, 0)}`, "--ignore-missing", head, "--not", ...tips];
  const found = await listRenames(repository, "log", ["--format=%ct", "--no-merges", ...range]);
  if (found === undefined) return savedLines;
  const lines = [...new Set((savedLines + renameLines(found)).split("\n"))].join("\n");
  const header: Header = { since, tips: [head, ...tips].slice(0, MAX_TIPS), length: lines.length };
  ifWritable(() => replaceFile(renamesPath(memoryFolder), JSON.stringify(header) + lines));
  return lines;
}

/** A file that is damaged counts as absent, so that the history is read again. */
function readSavedRenames(memoryFolder: string): { header: Header; lines: string } {
  const text = readLine(renamesPath(memoryFolder)) ?? "";
  const [firstLine = ""] = text.split("\n", 1);
  const lines = text.slice(firstLine.length);
  try {
    const header: Header = JSON.parse(firstLine);
    return header.length === lines.length ? { header, lines } : NOTHING_SAVED;
  } catch {
    return NOTHING_SAVED;
  }
}

/** A branch's commit can usually be read from a file, which saves starting git. */
async function headCommit(repository: Repository): Promise<string | undefined> {
  const branch = await currentBranch(repository);
  if (branch !== undefined) return readRef(repository, `refs/heads/${branch}`);
  return tryGit(repository, ["rev-parse", "--verify", "--quiet", "HEAD"]);
}

/** Returns the time, in seconds, of the commit that is `distance` commits back. It is 0 if the history is shorter. */
async function timeOfAncestor(repository: Repository, commit: string, distance: number): Promise<number> {
  const time = await tryGit(repository, ["log", "-1", `--skip=${distance}`, "--format=%ct", commit, "--"]);
  return Number(time ?? 0);
}

/** Returns undefined if git fails. */
async function listRenames(
  repository: Repository,
  command: "diff" | "log",
  args: readonly string[],
): Promise<Rename[] | undefined> {
  const onlyRenames = [...PLAIN_LISTING, "--name-status", "--diff-filter=R"];
  const run = (detection: string) =>
    tryGit(repository, [command, detection, ...onlyRenames, ...args, "--"], OFFLINE);
  // A partial clone lacks the contents to compare, so there only the files that moved unchanged can be found.
  const listing = await run("-M") ?? await run("-M100%");
  return listing === undefined ? undefined : parseRenames(splitListing(listing));
}

/** A log gives a commit's time as one field, and then three fields for each rename. A diff gives no time. */
function parseRenames(fields: readonly string[]): Rename[] {
  const renames: Rename[] = [];
  let time = Math.floor(Date.now() / 1000);
  let at = 0;
  while (at < fields.length) {
    if (/^\s*\d+$/.test(fields[at]!)) {
      time = Number(fields[at]);
      at += 1;
    } else {
      const [_status, from, to] = fields.slice(at, at + 3);
      renames.push([to!, from!, time]);
      at += 3;
    }
  }
  return renames;
}
