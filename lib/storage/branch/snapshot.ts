// Finds the commit of a data branch that counts in this clone, and returns it as a snapshot: parsed, checked and
// usually cached. With a remote, that is the "accepted" tip, which is the last commit that the clone has fetched and
// found sound, or has pushed. Without one, it is the tip of a local ref.
//
// A cached snapshot needs no git, so the code that reads commits is loaded only when the cache is out of date.
import { Failure } from "../../errors.ts";
import { fileName, filePath, isCollectionName } from "../../model/format/files.ts";
import { isSealedPath } from "../../model/format/sealing.ts";
import { MARKERS_PATH, NO_MARKERS, type PurgeMarkers } from "../../model/operations/markers.ts";
import type { FileScope } from "../../model/operations/operations.ts";
import type { Collection, Records } from "../../model/records/types.ts";
import { type Clone, LOCAL_REFS } from "../clone.ts";
import { ifWritable } from "../files.ts";
import type { TreeEntry } from "../git/objects.ts";
import { readFiles, readTree } from "../git/objects.ts";
import { readRef, readRefs } from "../git/repository.ts";
import { git } from "../git/run.ts";
import { rememberMarkers } from "../purge/known_markers.ts";
import { fetchedTips } from "../remote/fetched_refs.ts";
import { View } from "../view.ts";
import {
  hasWrittenTo,
  noteWrittenTo,
  readAcceptedRef,
  readAcceptedRefs,
  writeAcceptedRef,
} from "./accepted_tips.ts";
import { flatName, oldFlatName } from "./branch_names.ts";
import {
  asCloneWithRemote,
  cacheCollections,
  cachedCollection,
  cacheFolder,
  cacheSnapshot,
  namesWithRemoteSnapshot,
  savedSnapshot,
  type Snapshot,
} from "./snapshot_cache.ts";

/** Reading a commit needs the schemas of all the files. A command that finds a current snapshot is spared them. */
const loadCommitReader = () => import("./commits.ts");

/** A commit's message lists its operations after this word, so that none is applied again after a lost reply or a kill. */
export const OPERATIONS_TRAILER = "Operations:";

/** Returns the ids of the operations that some commit messages list. */
export function operationsIn(messages: string): string[] {
  const trailers = messages.split("\n").filter((line) => line.startsWith(OPERATIONS_TRAILER));
  return trailers.flatMap((line) => line.split(" ").slice(1));
}

/** Returns the ref that holds a branch's tip in a clone without a remote. */
export const localRef = (name: string): string => LOCAL_REFS + flatName(name);

/** Release 0.2.0 had no ref for the accepted tip, and moves none if it shares the clone. So its snapshot counts. */
function tipSavedByOldRelease(clone: Clone, name: string): string | undefined {
  const saved = savedSnapshot(asCloneWithRemote(clone), name);
  return saved?.markers === undefined ? saved?.commit : undefined;
}

/** Returns the commit of a data branch that this clone last accepted from the remote, or published there. */
export function acceptedTip(clone: Clone, name: string): string | undefined {
  return tipSavedByOldRelease(clone, name) ?? readAcceptedRef(clone, name);
}

/** Returns the data branches that have an accepted tip. */
export function acceptedNames(clone: Clone): string[] {
  const withRef = readAcceptedRefs(clone);
  const withoutRef = namesWithRemoteSnapshot(clone)
    .filter((name) => !withRef.has(name) && tipSavedByOldRelease(clone, name));
  return [...withRef.keys(), ...withoutRef].sort();
}

/** Gives each snapshot of release 0.2.0 its ref. The caller must hold the remote's lock. */
export async function migrateSnapshots(clone: Clone): Promise<void> {
  for (const name of namesWithRemoteSnapshot(clone)) {
    const saved = savedSnapshot(clone, name);
    if (saved === undefined || saved.markers !== undefined) continue;
    saveSnapshot(clone, name, { ...saved, markers: await markersOf(clone, saved) });
  }
}

/** Returns the purge markers of a snapshot's commit. They are taken from `known` if their file is the same there. */
async function markersOf(
  clone: Clone,
  { commit, objects }: Snapshot,
  known?: Snapshot,
): Promise<PurgeMarkers> {
  if (objects[MARKERS_PATH] === undefined) return NO_MARKERS;
  if (known?.markers && known.objects[MARKERS_PATH] === objects[MARKERS_PATH]) return known.markers;
  const commits = await loadCommitReader();
  return await commits.readMarkers(clone.dataRepository, commit);
}

/** Saves a snapshot. With a remote, its commit becomes the accepted tip, and the caller must hold the remote's lock. */
export function saveSnapshot(clone: Clone, name: string, snapshot: Snapshot): void {
  rememberMarkers(clone, snapshot.markers ?? NO_MARKERS);
  if (snapshot.wasWritten) noteWrittenTo(clone, name);
  if (clone.remote !== undefined) writeAcceptedRef(clone, name, snapshot.commit);
  cacheSnapshot(clone, name, snapshot);
}

function invalidBranch(clone: Clone, name: string, cause: Failure): Failure {
  const branch = clone.remote === undefined ? name : `${clone.remote}/${name}`;
  const problems = cause.problems ?? [cause.message];
  return new Failure(problems.map((problem) => `${branch}: ${problem}`), {
    code: "invalid-branch",
    hint:
      `Nothing from ${branch} was taken in, and local work is kept. If a newer idd wrote it, upgrade idd. ` +
      "Otherwise repair it with git, then run `idd sync`.",
  });
}

/**
 * Reads a commit from git and checks it. Collections that are the same as in `known` are skipped. Returns undefined
 * if the commit has no page file, and so is not a questionnaire.
 */
export async function loadSnapshot(
  clone: Clone,
  name: string,
  commit: string,
  known?: Snapshot,
): Promise<Snapshot | undefined> {
  const commits = await loadCommitReader();
  const tree = await readTree(clone.dataRepository, commit);
  if (known === undefined && !tree.has(filePath("page"))) return undefined;
  const objects = Object.fromEntries([...tree].map(([path, { object }]) => [path, object]));
  const needsReading = (file: string) =>
    !isCollectionName(file) || known?.objects[filePath(file)] !== objects[filePath(file)];
  try {
    const records = await commits.readLiveRecords(clone.dataRepository, tree, needsReading);
    const snapshot = { commit, applied: [], objects, records };
    // Indexing the sealed files checks any that are new.
    const view = await viewOf(clone, name, snapshot);
    await view.sealed();
    return { ...snapshot, markers: await markersOf(clone, snapshot, known) };
  } catch (error) {
    if (!(error instanceof Failure) || error.code === "git") throw error;
    throw invalidBranch(clone, name, error);
  }
}

/** Reads a commit that is already a tip in this clone, together with the operations that its message lists. */
async function reloadSnapshot(clone: Clone, name: string, commit: string): Promise<Snapshot | undefined> {
  const loaded = await loadSnapshot(clone, name, commit, savedSnapshot(clone, name));
  if (loaded === undefined) return undefined;
  const message = await git(clone.dataRepository, ["log", "-1", "--format=%B", commit]);
  return { ...loaded, applied: operationsIn(message) };
}

/** Returns the snapshot of the accepted tip. The fetched tip may be a later commit that is damaged or rewritten. */
export async function acceptedSnapshot(clone: Clone, name: string): Promise<Snapshot | undefined> {
  const cloneWithRemote = asCloneWithRemote(clone);
  const commit = acceptedTip(clone, name);
  if (commit === undefined) return undefined;
  const saved = savedSnapshot(cloneWithRemote, name);
  if (saved?.commit === commit) return saved;
  const loaded = await reloadSnapshot(cloneWithRemote, name, commit);
  const snapshot = { ...loaded!, wasWritten: hasWrittenTo(clone, name) };
  ifWritable(() => cacheSnapshot(cloneWithRemote, name, snapshot));
  return snapshot;
}

async function localTip({ dataRepository }: Clone, name: string): Promise<string | undefined> {
  const commit = await readRef(dataRepository, localRef(name));
  if (commit !== undefined) return commit;
  // The ref may still have its name from release 0.2.0.
  const refs = await readRefs(dataRepository, LOCAL_REFS);
  return refs.get(oldFlatName(name));
}

async function localSnapshot(clone: Clone, name: string): Promise<Snapshot | undefined> {
  const saved = savedSnapshot(clone, name);
  const commit = await localTip(clone, name);
  // A clone that has left its remote goes on from the tip that it last accepted.
  if (commit === undefined) return acceptedSnapshot(clone, name);
  if (commit === saved?.commit) return saved;
  const snapshot = await reloadSnapshot(clone, name, commit);
  if (snapshot !== undefined) ifWritable(() => saveSnapshot(clone, name, snapshot));
  return snapshot;
}

/** Returns the snapshot that reading and publishing start from, or undefined if the branch has no commit. */
export async function readSnapshot(clone: Clone, name: string): Promise<Snapshot | undefined> {
  if (clone.remote === undefined) return localSnapshot(clone, name);
  const accepted = await acceptedSnapshot(clone, name);
  if (accepted !== undefined) return accepted;
  const fetched = (await fetchedTips(clone)).get(name);
  return fetched === undefined ? undefined : reloadSnapshot(clone, name, fetched);
}

/** Returns all of a snapshot's records, including the sealed ones and plugins' collections. */
export async function allSnapshotRecords(clone: Clone, name: string, snapshot: Snapshot): Promise<Records> {
  const view = await viewOf(clone, name, snapshot, "all");
  return view.including("all");
}

/** Returns one of the snapshot's files in the form in which git lists it. */
function treeEntry({ objects }: Snapshot, path: string): [string, TreeEntry] {
  return [path, { mode: "100644", object: objects[path]! }];
}

async function readCollection(
  clone: Clone,
  name: string,
  snapshot: Snapshot,
  collection: string,
): Promise<Collection> {
  const known = snapshot.records.collections.get(collection) ??
    cachedCollection(clone, name, snapshot, collection);
  if (known !== undefined) return known;
  const commits = await loadCommitReader();
  const tree = new Map([treeEntry(snapshot, filePath(collection))]);
  const records = await commits.readLiveRecords(clone.dataRepository, tree, (each) => each === collection);
  cacheCollections(clone, name, snapshot, records);
  return records.collections.get(collection)!;
}

/** Returns a view of the snapshot, with the plugins' collections that `scope` names. */
export async function viewOf(
  clone: Clone,
  name: string,
  snapshot: Snapshot | undefined,
  scope: FileScope = "core",
): Promise<View> {
  if (snapshot === undefined) return View.EMPTY;
  const paths = Object.keys(snapshot.objects);
  const collections = new Map<string, Collection>();
  if (scope !== "core") {
    const present = paths.map((path) => fileName(path) ?? "").filter(isCollectionName);
    for (const collection of present.filter((each) => scope === "all" || scope.includes(each))) {
      collections.set(collection, await readCollection(clone, name, snapshot, collection));
    }
  }
  return new View({ ...snapshot.records, collections }, {
    files: paths.filter(isSealedPath).sort().map((path) => [path, snapshot.objects[path]!]),
    folder: cacheFolder(clone, name),
    read(files) {
      return readFiles(clone.dataRepository, files.map(([path]) => treeEntry(snapshot, path)));
    },
  });
}
