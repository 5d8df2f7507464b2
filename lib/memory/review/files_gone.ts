// Finds the decisions whose files have all been deleted. A file that was renamed is not gone.
import type { Project } from "../../project/project.ts";
import { memoryFolder } from "../../storage/paths.ts";
import { OFFLINE, tryGit } from "../../storage/git/run.ts";
import type { Decision } from "../decisions/decision.ts";
import { CheckoutFiles } from "../files/checkout_files.ts";
import { PLAIN_LISTING, splitListing } from "../files/history.ts";
import { isGlob } from "../files/paths.ts";
import { covers } from "../files/patterns.ts";
import { committedRenames, stagedRenames } from "../files/rename_history.ts";
import { Renames } from "../files/renames.ts";
import type { DecisionIndex } from "../index/decision_index.ts";
import { ageMs, DAY_MS, fileList, type Observation } from "./finding.ts";

/** A decision often comes before its files. For this long, a path that has never existed is no reason to look. */
const TIME_TO_CREATE_MS = 14 * DAY_MS;

/** Returns a test of whether a pattern means any of these files. A text may name a file by the end of its path. */
function matcherFor(paths: readonly string[]): (pattern: string) => boolean {
  const listing = `/${paths.join("\0/")}\0`;
  return (pattern) =>
    listing.includes(`/${pattern}\0`) || listing.includes(`/${pattern.replace(/\/$/, "")}/`) ||
    (isGlob(pattern) && paths.some((path) => covers(pattern, { path })));
}

/** Returns the former names of the files that exist. */
async function formerNames(project: Project, index: DecisionIndex, files: CheckoutFiles): Promise<string[]> {
  const checkout = project.checkout!;
  const lists = await Promise.all([
    committedRenames(checkout, memoryFolder(project.store.scratch), index.firstPathDecisionTime()),
    stagedRenames(checkout),
  ]);
  const renames = new Renames(lists.join(""));
  const present = renames.newNames().filter((path) => files.has(path));
  return present.flatMap((path) => renames.formerNames({ path }).map((former) => former.path));
}

/** Lists the files that the checked-out history has deleted, and those whose deletion is not committed yet. */
async function deletedFiles({ checkout }: Project): Promise<string[]> {
  const options = ["--diff-filter=D", "--no-renames", "--name-only", ...PLAIN_LISTING, "HEAD", "--"];
  const listings = await Promise.all([
    tryGit(checkout!, ["log", "--format=", "--no-show-signature", ...options], OFFLINE),
    tryGit(checkout!, ["diff", ...options], OFFLINE),
  ]);
  return splitListing(listings.join("\0").normalize());
}

/** The project must have a checkout. */
export async function findFilesGone(
  project: Project,
  index: DecisionIndex,
  decisions: readonly Decision[],
  nowMs: number,
): Promise<Observation[]> {
  const files = new CheckoutFiles(project.checkout);
  const linked = decisions.map((decision) => {
    const patterns = [...decision.paths ?? [], ...index.get(decision.id)?.namedPaths ?? []];
    return { decision, patterns: [...new Set(patterns.map((pattern) => pattern.normalize()))] };
  });
  const absent = linked.filter(({ patterns }) =>
    patterns.length > 0 && !patterns.some((path) => files.has(path))
  );
  if (absent.length === 0) return [];

  const [tracked, former, deleted] = await Promise.all([
    files.load(),
    formerNames(project, index, files),
    deletedFiles(project),
  ]);
  const removed = new Set(deleted.filter((path) => !files.has(path)));
  const exists = matcherFor([...splitListing(tracked).filter((path) => !removed.has(path)), ...former]);
  const wasDeleted = matcherFor([...removed]);
  return absent.flatMap(({ decision, patterns }): Observation[] => {
    if (patterns.some(exists)) return [];
    // Much that looks like a path in a text never was one, so only given paths count without a deletion.
    const neverCreated = ageMs(decision, nowMs) > TIME_TO_CREATE_MS ? decision.paths ?? [] : [];
    const gone = [...new Set([...patterns.filter(wasDeleted), ...neverCreated])].sort();
    if (gone.length === 0) return [];
    return [{ decision, reason: "files-gone", detail: `Nothing is left of ${fileList(gone)}`, facts: gone }];
  });
}
