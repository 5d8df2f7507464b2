// Reads and checks the records that a commit holds, with no cache, and turns the difference between two commits into
// an operation.
import { Failure } from "../../errors.ts";
import { fileName, NO_RECORDS } from "../../model/format/files.ts";
import { isOtherFile } from "../../model/format/other_files.ts";
import { isSealedPath } from "../../model/format/sealing.ts";
import { deltaBetween } from "../../model/merge/delta.ts";
import { isMarkers, MARKERS_PATH, NO_MARKERS, type PurgeMarkers } from "../../model/operations/markers.ts";
import type { Action, Carried } from "../../model/operations/operations.ts";
import { overlay, toPlain } from "../../model/records/items.ts";
import type { Records } from "../../model/records/types.ts";
import { checkFile, decodeSealed, inspect, unreadable, validRecords } from "../decode.ts";
import { changedPaths, readFiles, readTree, type Tree } from "../git/objects.ts";
import { type Repository, tryGit } from "../git/run.ts";
import { parseLeniently } from "../purge/purged_history.ts";

/** Returns the purge markers that a commit holds. Throws if their file is invalid. */
export async function readMarkers(repository: Repository, commit: string): Promise<PurgeMarkers> {
  const text = await tryGit(repository, ["cat-file", "blob", `${commit}:${MARKERS_PATH}`]);
  if (text === undefined) return NO_MARKERS;
  const markers = parseLeniently(text);
  if (isMarkers(markers)) return markers;
  throw new Failure([`${MARKERS_PATH}: must be a JSON object with an array of hashes for each salt`], {
    code: "invalid-files",
  });
}

const REQUIRED_FILES = ["page", "questions"];

/** Reads the records that are not sealed, from the files whose names `isWanted` accepts. Throws if they are invalid. */
export async function readLiveRecords(
  repository: Repository,
  tree: Tree,
  isWanted: (name: string) => boolean = () => true,
): Promise<Records> {
  const files = new Map(
    REQUIRED_FILES.filter(isWanted).map((name) => [name, unreadable(name, "is missing")]),
  );
  const entries = [...tree].filter(([path]) => {
    const name = fileName(path);
    return name !== undefined && isWanted(name);
  });
  for (const [path, bytes] of await readFiles(repository, entries)) {
    const name = fileName(path)!;
    files.set(name, checkFile(name, bytes));
  }
  return validRecords(inspect(files, { links: true }));
}

/** Reads all the records of a commit or a tree, including the sealed ones. Throws if they are invalid. */
export async function readAllRecords(repository: Repository, source: Tree | string): Promise<Records> {
  const tree = typeof source === "string" ? await readTree(repository, source) : source;
  const live = await readLiveRecords(repository, tree);
  const sealedFiles = await readFiles(repository, [...tree].filter(([path]) => isSealedPath(path)));
  return overlay(decodeSealed(sealedFiles).map(toPlain), live);
}

/**
 * Like `readAllRecords`, but a missing or invalid commit has no records. That suits the base of a merge, because a
 * merge with an empty base is a union and loses nothing.
 */
export async function readRecordsOrNone(
  repository: Repository,
  source: Tree | string = "",
): Promise<Records> {
  const isEmpty = typeof source === "string" ? source === "" : source.size === 0;
  if (isEmpty) return NO_RECORDS;
  try {
    return await readAllRecords(repository, source);
  } catch (error) {
    if (error instanceof Failure && error.code === "invalid-files") return NO_RECORDS;
    throw error;
  }
}

/** Returns the newest commit that both have in their history, if there is one. */
export async function mergeBase(
  repository: Repository,
  a: string,
  b: string | undefined,
): Promise<string | undefined> {
  return b && await tryGit(repository, ["merge-base", a, b]);
}

/** Returns the files without records, such as a README, that only `local` has changed. A deleted one is null. */
export function carriedFiles(base: Tree, local: Tree, published: Tree): Carried["files"] {
  const changedByOthers = new Set(changedPaths(base, published));
  const paths = changedPaths(base, local).filter((path) => isOtherFile(path) && !changedByOthers.has(path));
  return Object.fromEntries(paths.map((path) => [path, local.get(path) ?? null]));
}

/** Returns an edit that merges the changes from `base` to `commit` into `published`, or into any later commit. */
export async function editBetween(
  repository: Repository,
  { base, commit, published }: { base: string | undefined; commit: string; published: string | undefined },
): Promise<Action & { kind: "edit" }> {
  const [baseTree, localTree, publishedTree] = await Promise.all([
    readTree(repository, base),
    readTree(repository, commit),
    readTree(repository, published),
  ]);
  const before = await readRecordsOrNone(repository, baseTree);
  const after = await readAllRecords(repository, localTree);
  const files = carriedFiles(baseTree, localTree, publishedTree);
  return { kind: "edit", delta: deltaBetween(before, after), files };
}
