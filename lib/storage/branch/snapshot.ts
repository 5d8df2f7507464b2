// The tip of each data branch, kept parsed and checked so that reading needs no git. A ref says which commit that is,
// so a snapshot that is deleted, torn or out of date is simply made again.
import { Failure } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import { fileName, filePath, isCollectionName } from "../../model/format/files.ts";
import { fromPlain, type PlainRecords, toPlain } from "../../model/records/items.ts";
import { type Markers, MARKERS_PATH, NO_MARKERS } from "../../model/operations/markers.ts";
import type { Scope } from "../../model/operations/operations.ts";
import { isSealedPath } from "../../model/format/sealing.ts";
import type { Collection, Records } from "../../model/records/types.ts";
import {
  hasWrittenTo,
  noteWrittenTo,
  readAcceptedRef,
  readAcceptedRefs,
  writeAcceptedRef,
} from "./accepted_tips.ts";
import { flatName, oldFlatName } from "./branch_names.ts";
import { type Clone, LOCAL_REFS } from "../clone.ts";
import { fetchedTips } from "../remote/fetched_refs.ts";
import { ifWritable, readCache, writeCache } from "../files.ts";
import { readRef, readRefs } from "../git/repository.ts";
import { rememberMarkers } from "../purge/known_markers.ts";
import { View } from "../view.ts";

export interface Snapshot {
  commit: string;
  /** The operations that the commit holds, and that may still be in the queue. */
  applied: readonly string[];
  /** The object of each file, by path. */
  objects: Readonly<Record<string, string>>;
  /** The live ones, without the collections. */
  records: Records;
  /** The purge markers that the commit holds. Only a snapshot that release 0.2.0 saved lacks this member. */
  markers?: Markers;
  /** Whether this clone has ever written to the branch. */
  wasWritten?: boolean;
}

/** A commit's message lists its operations, so that none is applied again after a lost reply or a kill. */
export const OPERATIONS_TRAILER = "Operations:";

export function operationsIn(messages: string): string[] {
  return messages.split("\n").filter((line) => line.startsWith(OPERATIONS_TRAILER))
    .flatMap((line) => line.split(" ").slice(1));
}

export const localRef = (name: string): string => LOCAL_REFS + flatName(name);

export function snapshotFolder({ folder, remote }: Pick<Clone, "folder" | "remote">): string {
  return join(folder, "snapshots", remote === undefined ? "local" : "remote");
}

/** The clone as it was while it had a remote, for the snapshots of that time. */
export const asCloneWithRemote = (clone: Clone): Clone => ({ ...clone, remote: clone.remote ?? "" });

/** A file under its name from 0.2.0 serves until it is renamed. Only a listing shows a name's true case. */
export function snapshotPath(clone: Clone, name: string): string {
  const folder = snapshotFolder(clone);
  const file = `${flatName(name)}.json`;
  const oldFile = `${oldFlatName(name)}.json`;
  return join(folder, oldFile !== file && host.listFolder(folder).includes(oldFile) ? oldFile : file);
}

export const cacheFolder = ({ folder }: Clone, name: string): string => join(folder, "cache", flatName(name));

/** Release 0.2.0 had no ref for the accepted tip, and moves none if it shares the clone. So its snapshot counts. */
function tipSavedByOldRelease(clone: Clone, name: string): string | undefined {
  const saved = savedSnapshot(asCloneWithRemote(clone), name);
  return saved?.markers === undefined ? saved?.commit : undefined;
}

function savedNames(clone: Clone): string[] {
  return host.listFolder(snapshotFolder(asCloneWithRemote(clone)))
    .filter((file) => file.endsWith(".json"))
    .map((file) => decodeURIComponent(file.slice(0, -".json".length)));
}

/** The commit of a data branch that this clone last accepted from the remote, or published there. */
export function acceptedTip(clone: Clone, name: string): string | undefined {
  return tipSavedByOldRelease(clone, name) ?? readAcceptedRef(clone, name);
}

/** The data branches that have an accepted tip. */
export function acceptedNames(clone: Clone): string[] {
  const withRef = readAcceptedRefs(clone);
  const withoutRef = savedNames(clone).filter((name) =>
    !withRef.has(name) && tipSavedByOldRelease(clone, name)
  );
  return [...withRef.keys(), ...withoutRef].sort();
}

/** Gives each snapshot of release 0.2.0 its ref. Callers hold the remote's lock. */
export async function migrateSnapshots(clone: Clone): Promise<void> {
  for (const name of savedNames(clone)) {
    const saved = savedSnapshot(clone, name);
    if (saved === undefined || saved.markers !== undefined) continue;
    saveSnapshot(clone, name, { ...saved, markers: await markersOf(clone, saved) });
  }
}

async function markersOf(
  { dataRepository }: Clone,
  { commit, objects }: Snapshot,
  known?: Snapshot,
): Promise<Markers> {
  if (objects[MARKERS_PATH] === undefined) return NO_MARKERS;
  if (known?.markers && known.objects[MARKERS_PATH] === objects[MARKERS_PATH]) return known.markers;
  return await (await import("./commits.ts")).readMarkers(dataRepository, commit);
}

/** As it was saved, whether or not a ref has moved since. */
export function savedSnapshot(clone: Clone, name: string): Snapshot | undefined {
  type Stored = Omit<Snapshot, "records"> & { records: PlainRecords };
  return readCache(
    snapshotPath(clone, name),
    (stored: Stored) => ({ ...stored, records: fromPlain(stored.records) }),
  );
}

/** With a remote, this accepts the snapshot's commit, and callers hold the remote's lock. */
export function saveSnapshot(clone: Clone, name: string, snapshot: Snapshot): void {
  rememberMarkers(clone, snapshot.markers ?? NO_MARKERS);
  if (snapshot.wasWritten) noteWrittenTo(clone, name);
  if (clone.remote !== undefined) writeAcceptedRef(clone, name, snapshot.commit);
  cacheSnapshot(clone, name, snapshot);
}

/** `records` may hold some of the collections. */
function cacheSnapshot(clone: Clone, name: string, snapshot: Snapshot): void {
  saveCollections(clone, name, snapshot, snapshot.records);
  const records = { ...snapshot.records, collections: new Map() };
  writeCache(snapshotPath(clone, name), { ...snapshot, records: toPlain(records) }, { ...snapshot, records });
}

const collectionPath = (clone: Clone, name: string, collection: string): string =>
  join(cacheFolder(clone, name), `${collection}.json`);

function cachedCollection(clone: Clone, name: string, { objects }: Snapshot, collection: string) {
  const [object, content] = readCache<[string, Collection]>(collectionPath(clone, name, collection)) ?? [];
  return object === objects[filePath(collection)] ? content : undefined;
}

function saveCollections(clone: Clone, name: string, snapshot: Snapshot, { collections }: Records): void {
  for (const [collection, content] of collections) {
    if (cachedCollection(clone, name, snapshot, collection) === content) continue;
    const cached = [snapshot.objects[filePath(collection)], content];
    ifWritable(() => writeCache(collectionPath(clone, name, collection), cached));
  }
}

/** Reads a commit from git, and checks whatever `known` does not vouch for. Undefined if it is no questionnaire. */
export async function loadSnapshot(
  clone: Clone,
  name: string,
  commit: string,
  known?: Snapshot,
): Promise<Snapshot | undefined> {
  const { readLiveRecords } = await import("./commits.ts");
  const tree = await (await import("../git/objects.ts")).readTree(clone.dataRepository, commit);
  if (known === undefined && !tree.has(filePath("page"))) return undefined;
  const objects = Object.fromEntries([...tree].map(([path, { object }]) => [path, object]));
  const isNeeded = (file: string) =>
    !isCollectionName(file) || known?.objects[filePath(file)] !== objects[filePath(file)];
  try {
    const snapshot = {
      commit,
      applied: [],
      objects,
      records: await readLiveRecords(clone.dataRepository, tree, isNeeded),
    };
    await (await viewOf(clone, name, snapshot)).sealed();
    return { ...snapshot, markers: await markersOf(clone, snapshot, known) };
  } catch (error) {
    if (!(error instanceof Failure) || error.code === "git") throw error;
    const source = `${clone.remote === undefined ? "" : `${clone.remote}/`}${name}`;
    throw new Failure((error.problems ?? [error.message]).map((problem) => `${source}: ${problem}`), {
      code: "invalid-branch",
      hint:
        `Nothing from ${source} was taken in, and local work is kept. If a newer idd wrote it, upgrade idd. ` +
        "Otherwise repair it with git, then run `idd sync`.",
    });
  }
}

/** Reads a commit that is already a tip of this clone, with the operations that its message lists. */
async function reloadSnapshot(clone: Clone, name: string, commit: string): Promise<Snapshot | undefined> {
  const loaded = await loadSnapshot(clone, name, commit, savedSnapshot(clone, name));
  if (loaded === undefined) return undefined;
  const { git } = await import("../git/run.ts");
  return {
    ...loaded,
    applied: operationsIn(await git(clone.dataRepository, ["log", "-1", "--format=%B", commit])),
  };
}

/** The snapshot of the accepted tip. The fetched tip may have moved on to a damaged or a rewritten commit. */
export async function acceptedSnapshot(clone: Clone, name: string): Promise<Snapshot | undefined> {
  const publishing = asCloneWithRemote(clone);
  const commit = acceptedTip(clone, name);
  if (commit === undefined) return undefined;
  const saved = savedSnapshot(publishing, name);
  if (saved?.commit === commit) return saved;
  const snapshot = {
    ...(await reloadSnapshot(publishing, name, commit))!,
    wasWritten: hasWrittenTo(clone, name),
  };
  ifWritable(() => cacheSnapshot(publishing, name, snapshot));
  return snapshot;
}

async function localSnapshot(clone: Clone, name: string): Promise<Snapshot | undefined> {
  const saved = savedSnapshot(clone, name);
  const commit = await readRef(clone.dataRepository, localRef(name)) ??
    (await readRefs(clone.dataRepository, LOCAL_REFS)).get(oldFlatName(name));
  // A clone that has stopped publishing goes on from what it last accepted.
  if (commit === undefined) return acceptedSnapshot(clone, name);
  if (commit === saved?.commit) return saved;
  const snapshot = await reloadSnapshot(clone, name, commit);
  if (snapshot !== undefined) ifWritable(() => saveSnapshot(clone, name, snapshot));
  return snapshot;
}

/** The snapshot that reading and publishing start from. */
export async function readSnapshot(clone: Clone, name: string): Promise<Snapshot | undefined> {
  if (clone.remote === undefined) return localSnapshot(clone, name);
  const accepted = await acceptedSnapshot(clone, name);
  if (accepted !== undefined) return accepted;
  const fetched = (await fetchedTips(clone)).get(name);
  return fetched === undefined ? undefined : reloadSnapshot(clone, name, fetched);
}

/** All of a snapshot's records, the sealed ones and the collections included. */
export async function allSnapshotRecords(clone: Clone, name: string, snapshot: Snapshot): Promise<Records> {
  return (await viewOf(clone, name, snapshot, "all")).including("all");
}

export async function viewOf(
  clone: Clone,
  name: string,
  snapshot: Snapshot | undefined,
  scope: Scope = "core",
): Promise<View> {
  if (snapshot === undefined) return View.EMPTY;
  const { objects } = snapshot;
  const paths = Object.keys(objects);
  const collections = new Map<string, Collection>();
  const entryOf = (path: string) => [path, { mode: "100644", object: objects[path]! }] as const;
  const names = scope === "core" ? [] : paths.map((path) => fileName(path) ?? "").filter(isCollectionName);
  for (const collection of names.filter((each) => scope === "all" || scope.includes(each))) {
    let content = snapshot.records.collections.get(collection) ??
      cachedCollection(clone, name, snapshot, collection);
    if (content === undefined) {
      const { readLiveRecords } = await import("./commits.ts");
      const tree = new Map([entryOf(filePath(collection))]);
      const records = await readLiveRecords(clone.dataRepository, tree, (each) => each === collection);
      saveCollections(clone, name, snapshot, records);
      content = records.collections.get(collection)!;
    }
    collections.set(collection, content);
  }
  return new View({ ...snapshot.records, collections }, {
    files: paths.filter(isSealedPath).sort().map((path) => [path, objects[path]!]),
    folder: cacheFolder(clone, name),
    read: async (files) =>
      (await import("../git/objects.ts")).readFiles(
        clone.dataRepository,
        files.map(([path]) => entryOf(path)),
      ),
  });
}
