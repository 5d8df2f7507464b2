// A questionnaire as a commit holds it.
import { Failure } from "../../errors.ts";
import { deltaBetween } from "../../model/merge/delta.ts";
import { fileName, NO_RECORDS } from "../../model/format/files.ts";
import { overlay, toPlain } from "../../model/records/items.ts";
import { isMarkers, type Markers, MARKERS_PATH, NO_MARKERS } from "../../model/operations/markers.ts";
import type { Action, Carried } from "../../model/operations/operations.ts";
import { isOtherFile } from "../../model/format/other_files.ts";
import { isSealedPath } from "../../model/format/sealing.ts";
import type { Records } from "../../model/records/types.ts";
import { checkFile, decodeSealed, inspect, unreadable, validRecords } from "../decode.ts";
import { changedPaths, readFiles, readTree, type Tree } from "../git/objects.ts";
import { type Repository, tryGit } from "../git/run.ts";
import { parseLeniently } from "../purge/purged_history.ts";

/** The purge markers that a commit holds. Throws if their file is invalid. */
export async function readMarkers(repository: Repository, commit: string): Promise<Markers> {
  const text = await tryGit(repository, ["cat-file", "blob", `${commit}:${MARKERS_PATH}`]);
  if (text === undefined) return NO_MARKERS;
  const markers = parseLeniently(text);
  if (isMarkers(markers)) return markers;
  throw new Failure([`${MARKERS_PATH}: must be a JSON object with an array of hashes for each salt`], {
    code: "invalid-files",
  });
}

/** The checked records of the files that `wanted` names. Throws if they are invalid. */
export async function readLiveRecords(
  repository: Repository,
  tree: Tree,
  wanted: (name: string) => boolean = () => true,
): Promise<Records> {
  const files = new Map(
    ["page", "questions"].filter(wanted).map((name) => [name, unreadable(name, "is missing")]),
  );
  const entries = [...tree].filter(([path]) => fileName(path) !== undefined && wanted(fileName(path)!));
  for (const [path, bytes] of await readFiles(repository, entries)) {
    files.set(fileName(path)!, checkFile(fileName(path)!, bytes));
  }
  return validRecords(inspect(files, { links: true }));
}

/** All the records of a commit or a tree, with no cache. */
export async function readAllRecords(repository: Repository, source: Tree | string): Promise<Records> {
  const tree = typeof source === "string" ? await readTree(repository, source) : source;
  const live = await readLiveRecords(repository, tree);
  const sealed = [...tree].filter(([path]) => isSealedPath(path));
  return overlay(decodeSealed(await readFiles(repository, sealed)).map(toPlain), live);
}

/** With no common commit, or an invalid one, a merge's base is empty: it is then a union, and loses nothing. */
export async function readRecordsOrNone(
  repository: Repository,
  source: Tree | string = "",
): Promise<Records> {
  const isEmpty = typeof source === "string" ? source === "" : source.size === 0;
  return isEmpty ? NO_RECORDS : await readAllRecords(repository, source).catch((error) => {
    if (error instanceof Failure && error.code === "invalid-files") return NO_RECORDS;
    throw error;
  });
}

export async function mergeBase(
  repository: Repository,
  a: string,
  b: string | undefined,
): Promise<string | undefined> {
  return b && await tryGit(repository, ["merge-base", a, b]);
}

/** The files that are no records and that only `local` has changed, such as a README. */
export function carriedFiles(base: Tree, local: Tree, published: Tree): Carried["files"] {
  const theirs = new Set(changedPaths(base, published));
  const ours = changedPaths(base, local).filter((path) => isOtherFile(path) && !theirs.has(path));
  return Object.fromEntries(ours.map((path) => [path, local.get(path) ?? null]));
}

/** What `commit` has beyond `base`, as an edit that merges it into `published` or anything later. */
export async function editBetween(
  repository: Repository,
  { base, commit, published }: { base: string | undefined; commit: string; published: string | undefined },
): Promise<Action & { kind: "edit" }> {
  const trees = await Promise.all([base, commit, published].map((each) => readTree(repository, each)));
  const [from, to, theirs] = trees as [Tree, Tree, Tree];
  const delta = deltaBetween(await readRecordsOrNone(repository, from), await readAllRecords(repository, to));
  return { kind: "edit", delta, files: carriedFiles(from, to, theirs) };
}
