// Asks the user's git repository which files a commit or a branch has changed.
import { Refusal } from "../../errors.ts";
import { quoteKey } from "../../model/format/problems.ts";
import type { Repository } from "../../storage/git/repository.ts";
import { git, OFFLINE, tryGit } from "../../storage/git/run.ts";

/** With these options git separates names by NUL, and the user's configuration cannot change what it lists. */
export const PLAIN_LISTING = ["-z", "--no-ext-diff", "--no-relative", "--no-color"];
/** Without the detection of renames, a renamed file is listed under both its names. */
const NAMES_ONLY = ["--no-renames", "--name-only", ...PLAIN_LISTING];

/** Splits what git printed with `PLAIN_LISTING`. */
export function splitListing(listing: string): string[] {
  return listing.split("\0").filter(Boolean);
}

/** Returns the hash of the commit that a revision names, and refuses a revision that names none. */
export async function resolveCommit(repository: Repository, revision: string): Promise<string> {
  const args = ["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`];
  const commit = await tryGit(repository, args, OFFLINE);
  if (commit !== undefined) return commit;
  throw new Refusal(`${quoteKey(revision)} is no commit of this repository`, {
    code: "unknown-commit",
    hint: "Give a hash, a branch or HEAD.",
  });
}

/** Lists the files that a commit changed. A merge is compared with its first parent. */
export async function filesOfCommit(repository: Repository, commit: string): Promise<string[]> {
  const args = [
    "log",
    "-1",
    "--format=",
    "--root",
    "--diff-merges=first-parent",
    ...NAMES_ONLY,
    commit,
    "--",
  ];
  return splitListing(await git(repository, args, OFFLINE));
}

/**
 * Lists the files that have changed since the checkout's branch left a commit, whether or not the changes are
 * committed. As in git, the range `base...tip` compares commits only, and an empty side of it means HEAD.
 */
export async function filesChangedSince(repository: Repository, range: string): Promise<string[]> {
  const revisions = range.split("...", 2).map((name) => name || "HEAD");
  const diffArgs = ["diff", ...NAMES_ONLY, "--merge-base", "--end-of-options", ...revisions, "--"];
  const listing = await tryGit(repository, diffArgs);
  if (listing !== undefined) return splitListing(listing);

  // Git refuses that for a bad revision, for unrelated commits, and where there are several merge bases. Taking it
  // step by step gives a clear error for the first two, and a result for the third.
  const [base, tip] = revisions as [string, string?];
  const [baseCommit, tipCommit] = await Promise.all([
    resolveCommit(repository, base),
    resolveCommit(repository, tip ?? "HEAD"),
  ]);
  const mergeBase = await tryGit(repository, ["merge-base", baseCommit, tipCommit], OFFLINE);
  if (mergeBase === undefined) {
    throw new Refusal(`${quoteKey(base)} and ${tip ?? "HEAD"} have no commit in common`, {
      hint: "In a shallow clone, run `git fetch --unshallow` first.",
    });
  }
  const compared = tip === undefined ? [mergeBase] : [mergeBase, tipCommit];
  return splitListing(await git(repository, ["diff", ...NAMES_ONLY, ...compared, "--"]));
}

/** Leaves out the files that the repository's .gitattributes marks as `linguist-generated`. */
export async function withoutMarkedGenerated(
  repository: Repository,
  paths: readonly string[],
): Promise<string[]> {
  const args = ["check-attr", "-z", "--stdin", "linguist-generated"];
  const listing = await git(repository, args, {
    ...OFFLINE,
    input: paths.map((path) => `${path}\0`).join(""),
  });
  // Git gives three fields for each path: the path, the attribute and its value.
  const fields = listing.split("\0");
  return paths.filter((_, at) => !["set", "true"].includes(fields[3 * at + 2]!));
}
