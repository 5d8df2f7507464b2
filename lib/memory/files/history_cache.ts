// Keeps what has been learnt from the checked-out history, because reading it is slow. A cache is one file. Its first
// line says how much history has been read, and each further line is one fact, such as a rename.
import { ifWritable, readLine, replaceFile } from "../../storage/files.ts";
import { currentBranch, readRef, type Repository } from "../../storage/git/repository.ts";
import { tryGit } from "../../storage/git/run.ts";

/** The file's first line. Every commit that leads to one of the `tips` has been read, back to the time `since`. */
interface Header {
  format: number;
  /** A time in seconds. */
  since: number;
  tips: string[];
  /** The length of the rest of the file, by which a torn file is noticed. */
  length: number;
}

export interface HistoryRequest {
  /** The cache's file. */
  path: string;
  /** No commit before this time is needed. */
  sinceMs: number;
  /** Limits how far to go into history that is older than any that has been read. */
  maxCommits?: number;
  /** Takes arguments for `git log`. Returns lines that each start with a newline, or undefined if git fails. */
  readCommits(range: readonly string[]): Promise<string | undefined>;
}

/** Raise this when the lines of a cache change, so that the history is read again. */
const FORMAT = 2;
const NOTHING_SAVED = { header: { format: FORMAT, since: Infinity, tips: [], length: 0 }, lines: "" };

/** Forgetting an older tip only means that some commits are read again. */
const MAX_TIPS = 20;

/** Returns the cache's lines, after adding those of the commits that have not been read before. */
export async function cachedHistory(
  repository: Repository,
  { path, sinceMs, maxCommits, readCommits }: HistoryRequest,
): Promise<string> {
  const { header: saved, lines: savedLines } = readSaved(path);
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
  const found = await readCommits(range);
  if (found === undefined) return savedLines;
  const lines = [...new Set((savedLines + found).split("\n"))].join("\n");
  const header: Header = {
    format: FORMAT,
    since,
    tips: [head, ...tips].slice(0, MAX_TIPS),
    length: lines.length,
  };
  ifWritable(() => replaceFile(path, JSON.stringify(header) + lines));
  return lines;
}

/** A file that is damaged counts as absent, so that the history is read again. */
function readSaved(path: string): { header: Header; lines: string } {
  const text = readLine(path) ?? "";
  const [firstLine = ""] = text.split("\n", 1);
  const lines = text.slice(firstLine.length);
  try {
    const header: Header = JSON.parse(firstLine);
    return header.format === FORMAT && header.length === lines.length ? { header, lines } : NOTHING_SAVED;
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

/** Returns the time, in seconds, of the commit that is `distance` commits back. It is -1 if the history is shorter. */
async function timeOfAncestor(repository: Repository, commit: string, distance: number): Promise<number> {
  const time = await tryGit(repository, ["log", "-1", `--skip=${distance}`, "--format=%ct", commit, "--"]);
  return Number(time || -1);
}
