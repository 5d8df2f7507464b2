// Finds the files of a checkout that were changed since some moment, by whatever means: a tool, a script or the shell.
//
// A file counts if it differs from HEAD or is in a commit that was made here since, and if it was written since with
// new content. So what a switch, pull, merge, rebase or reset brings does not count, and neither does older work.
import { systemCode } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { dirname, join } from "../../host/path.ts";
import { exists } from "../../storage/files.ts";
import { git, OFFLINE, type Repository, tryGit } from "../../storage/git/run.ts";

/** The state of a checkout at one moment, as far as it is needed to tell later what has changed. */
export interface Baseline {
  /** In milliseconds since 1970. */
  time: number;
  /** The latest entries of HEAD's reflog. One alone would not mark the place, since it can recur within a second. */
  reflogEntries: string[];
  /** The fingerprint of each file that had uncommitted changes, by its path. */
  uncommitted: Record<string, string | undefined>;
}

/** A move of HEAD. `action` is git's name for it, such as "commit (amend)" or "reset". */
interface HeadMove {
  action: string;
  from: string | undefined;
  to: string;
}

/** Beyond these limits, only the time at which a file was written says whether it has changed. */
const MAX_FINGERPRINTS = 200;
const MAX_FINGERPRINTED_BYTES = 1024 * 1024;
const MAX_REFLOG_ENTRIES = 200;
const BASELINE_REFLOG_ENTRIES = 10;
/** Some file systems, and Deno, round a file's times down to whole seconds. */
const TIME_RESOLUTION_MS = 2000;

const OWN_COMMIT = /^(commit( \((amend|initial|cherry-pick)\))?|cherry-pick|revert|am)$/;
/** Git keeps one of these files while it waits for a merge or a rebase to be finished. */
const UNFINISHED_MERGE_FILES = ["MERGE_HEAD", "SQUASH_MSG", "rebase-merge", "rebase-apply"];
/** The codes of `git status` for a file that has a conflict, or that has only staged changes. */
const WRITTEN_BY_MERGE = /^(U.|.U|AA|DD|. )$/;
const ABSENT = "absent";

export async function takeBaseline(checkout: Repository): Promise<Baseline> {
  const time = Date.now();
  const [changes, reflogEntries] = await Promise.all([
    uncommittedChanges(checkout),
    reflog(checkout, BASELINE_REFLOG_ENTRIES),
  ]);
  const uncommitted: Baseline["uncommitted"] = {};
  for (const { path } of changes.slice(0, MAX_FINGERPRINTS)) {
    uncommitted[path] = await fingerprint(join(checkout.top!, path));
  }
  return { time, reflogEntries, uncommitted };
}

/** Returns the paths from the top of the checkout. A file that was deleted counts as changed. */
export async function changedSince(checkout: Repository, baseline: Baseline): Promise<string[]> {
  const [changes, moves] = await Promise.all([uncommittedChanges(checkout), headMoves(checkout, baseline)]);
  const isMerging = UNFINISHED_MERGE_FILES.some((name) => exists(join(checkout.gitDir, name)));
  const uncommitted = changes.filter(({ status }) => !(isMerging && WRITTEN_BY_MERGE.test(status)));
  const candidates = new Set(uncommitted.map(({ path }) => path));
  for (const path of await leftByResets(checkout, moves, candidates)) candidates.delete(path);
  const commits = moves.filter(({ action }) => OWN_COMMIT.test(action));
  for (const path of (await blobsChangedBy(checkout, commits)).keys()) candidates.add(path);

  const changed: string[] = [];
  for (const path of candidates) {
    const absolutePath = join(checkout.top!, path);
    if (lastWritten(absolutePath) < baseline.time - TIME_RESOLUTION_MS) continue;
    // A stash, such as that of `pull --autostash`, writes older work again without changing it.
    const before = baseline.uncommitted[path];
    if (before === undefined || before !== await fingerprint(absolutePath)) changed.push(path);
  }
  return changed;
}

/** Lists the files that differ from HEAD, with the untracked ones that are not ignored. */
async function uncommittedChanges(checkout: Repository): Promise<{ status: string; path: string }[]> {
  const options = ["--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules"];
  const listing = await git(checkout, ["status", ...options], OFFLINE);
  return listing.split("\0").filter(Boolean).map((line) => ({
    status: line.slice(0, 2),
    path: line.slice(3),
  }));
}

/** Returns the latest entries, the newest first, as "<commit> HEAD@{<time>} <action>: <details>". */
async function reflog(checkout: Repository, count: number): Promise<string[]> {
  const options = ["--walk-reflogs", `--max-count=${count}`, "--date=unix", "--format=%H %gd %gs"];
  // This fails on a branch that has no commit yet.
  const listing = await tryGit(checkout, ["log", ...options, "HEAD", "--"], OFFLINE);
  return listing ? listing.split("\n").map((line) => line.trimEnd()) : [];
}

async function headMoves(checkout: Repository, { reflogEntries }: Baseline): Promise<HeadMove[]> {
  const entries = await reflog(checkout, MAX_REFLOG_ENTRIES);
  const baselineIndex = entries.findLastIndex((_, start) =>
    reflogEntries.length > 0 && reflogEntries.every((entry, offset) => entries[start + offset] === entry)
  );
  const newEntries = baselineIndex === -1 ? entries : entries.slice(0, baselineIndex);
  const commitOf = (entry: string) => entry.slice(0, entry.indexOf(" "));
  return newEntries.map((entry, index) => {
    const previous = entries[index + 1];
    return {
      action: /\} ([^:]*)/.exec(entry)?.[1] ?? "",
      from: previous && commitOf(previous),
      to: commitOf(entry),
    };
  });
}

/** Maps each path that the moves changed to the id of its blob before the move, or to `ABSENT`. */
async function blobsChangedBy(
  checkout: Repository,
  moves: readonly HeadMove[],
): Promise<Map<string, string>> {
  const blobs = new Map<string, string>();
  if (moves.length === 0) return blobs;
  const input = moves.map(({ from, to }) => from === undefined ? `${to}\n` : `${to} ${from}\n`).join("");
  const options = ["--stdin", "-r", "-z", "--root", "--no-commit-id", "--no-renames"];
  const listing = await git(checkout, ["diff-tree", ...options], { ...OFFLINE, input });
  for (const [, blob, path] of listing.matchAll(/:\d+ \d+ (\w+) \w+ \w\0([^\0]+)\0/g)) {
    blobs.set(path!, /^0+$/.test(blob!) ? ABSENT : blob!);
  }
  return blobs;
}

/** Returns those of the paths that differ from HEAD only because a soft or mixed reset has moved it away from them. */
async function leftByResets(
  checkout: Repository,
  moves: readonly HeadMove[],
  paths: ReadonlySet<string>,
): Promise<string[]> {
  const blobsBefore = await blobsChangedBy(checkout, moves.filter(({ action }) => action === "reset"));
  const affected = [...blobsBefore.keys()].filter((path) => paths.has(path) && !path.includes("\n"));
  const present = affected.filter((path) => host.stat(join(checkout.top!, path))?.kind === "file");
  const blobsNow = new Map<string, string>();
  if (present.length > 0) {
    const listing = await git(checkout, ["hash-object", "--stdin-paths"], {
      input: `${present.join("\n")}\n`,
    });
    listing.split("\n").forEach((blob, index) => blobsNow.set(present[index]!, blob));
  }
  return affected.filter((path) => blobsBefore.get(path) === (blobsNow.get(path) ?? ABSENT));
}

/** For a file that is gone, returns when the nearest folder that is left was last written. */
function lastWritten(path: string): number {
  return host.stat(path, { followLinks: false })?.changedMs ?? lastWritten(dirname(path));
}

/** Returns a hash of the file's content, or undefined if it is large, unreadable or no ordinary file. */
async function fingerprint(path: string): Promise<string | undefined> {
  try {
    const info = host.stat(path, { followLinks: false });
    if (info === undefined) return ABSENT;
    if (info.kind !== "file" || info.size > MAX_FINGERPRINTED_BYTES) return undefined;
    return await host.digest(host.readFile(path) ?? new Uint8Array());
  } catch (error) {
    if (systemCode(error) === undefined) throw error;
    return undefined;
  }
}
