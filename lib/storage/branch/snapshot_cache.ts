// A snapshot is one commit of a data branch, parsed and checked, so that reading it needs no git process. This module
// keeps snapshots in files. They are only a cache: a ref says which commit counts, and a file that is deleted, torn or
// out of date is made again. Plugins' collections are cached in separate files, since most commands need none.
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import { AMENDMENTS } from "../../model/amendments/amendment.ts";
import { filePath } from "../../model/format/files.ts";
import { BASE_FORMAT, formatNeeded } from "../../model/format/format.ts";
import { MARKERS_PATH, type PurgeMarkers } from "../../model/operations/markers.ts";
import { fromPlain, type PlainRecords, toPlain } from "../../model/records/items.ts";
import type { Collection, Records } from "../../model/records/types.ts";
import type { Clone } from "../clone.ts";
import { ifWritable, readCache, writeCache } from "../files.ts";
import { pathIn } from "../paths.ts";
import { flatName, oldFlatName } from "./branch_names.ts";

export interface Snapshot {
  commit: string;
  /** The ids of the operations that the commit holds, and that may still be in the queue. */
  applied: readonly string[];
  /** The git object id of each file, by path. */
  objects: Readonly<Record<string, string>>;
  /** The records that are not sealed. Plugins' collections may be left out. */
  records: Records;
  /** The purge markers that the commit holds. Only a snapshot that release 0.2.0 saved lacks this member. */
  markers?: PurgeMarkers;
  /** Whether this clone has ever committed to the branch. */
  wasWritten?: boolean;
}

/**
 * Release 0.2.0 trusts a saved snapshot, and never looks at its format. So records that it would misread are saved
 * under another name. It then takes the file for a torn one, reads the commit instead, and says "upgrade idd".
 */
type StoredSnapshot = Omit<Snapshot, "records"> & { records?: PlainRecords; format3Records?: PlainRecords };

/** A snapshot may lack its collections, so the amendments are recognised by their file. */
function needsFormat3({ objects, records }: Snapshot): boolean {
  return filePath(AMENDMENTS) in objects ||
    formatNeeded(records, { hasPurges: MARKERS_PATH in objects }) > BASE_FORMAT;
}

/** The snapshots of a remote's tips are kept apart from those of the commits that a clone makes without a remote. */
export function snapshotFolder({ folder, remote }: Pick<Clone, "folder" | "remote">): string {
  return join(pathIn(folder, "snapshots/"), remote === undefined ? "local" : "remote");
}

/** Returns the clone as if it had a remote, to reach the snapshots from the time when it had one. */
export const asCloneWithRemote = (clone: Clone): Clone => ({ ...clone, remote: clone.remote ?? "" });

/** A file that still has its name from release 0.2.0 is used until it is renamed. */
export function snapshotPath(clone: Clone, name: string): string {
  const folder = snapshotFolder(clone);
  const file = `${flatName(name)}.json`;
  const oldFile = `${oldFlatName(name)}.json`;
  // On a disk that ignores case, only a listing shows a name's true case.
  const hasOldName = oldFile !== file && host.listFolder(folder).includes(oldFile);
  return join(folder, hasOldName ? oldFile : file);
}

/** Returns the data branches that have a saved snapshot of a remote's tip. */
export function namesWithRemoteSnapshot(clone: Clone): string[] {
  return host.listFolder(snapshotFolder(asCloneWithRemote(clone)))
    .filter((file) => file.endsWith(".json"))
    .map((file) => decodeURIComponent(file.slice(0, -".json".length)));
}

/** Returns the snapshot as it was saved, even if the branch has moved since. */
export function savedSnapshot(clone: Clone, name: string): Snapshot | undefined {
  const revive = ({ records, format3Records, ...rest }: StoredSnapshot) => ({
    ...rest,
    records: fromPlain(format3Records ?? records!),
  });
  return readCache(snapshotPath(clone, name), revive);
}

/** Saves the snapshot, and any collections that its records hold. */
export function cacheSnapshot(clone: Clone, name: string, snapshot: Snapshot): void {
  cacheCollections(clone, name, snapshot, snapshot.records);
  const records = { ...snapshot.records, collections: new Map() };
  const stored: StoredSnapshot = needsFormat3(snapshot)
    ? { ...snapshot, records: undefined, format3Records: toPlain(records) }
    : { ...snapshot, records: toPlain(records) };
  writeCache(snapshotPath(clone, name), stored, { ...snapshot, records });
}

/** Returns the folder for a branch's cached collections, and for the indexes of its sealed files. */
export const cacheFolder = ({ folder }: Clone, name: string): string =>
  join(pathIn(folder, "cache/"), flatName(name));

/** The id of the git object that a collection was parsed from, and its content. */
type CachedCollection = [object: string | undefined, content: Collection];

const collectionPath = (clone: Clone, name: string, collection: string): string =>
  join(cacheFolder(clone, name), `${collection}.json`);

/** Returns the cached collection if it is the version that the snapshot's commit holds. */
export function cachedCollection(
  clone: Clone,
  name: string,
  { objects }: Snapshot,
  collection: string,
): Collection | undefined {
  const [object, content] = readCache<CachedCollection>(collectionPath(clone, name, collection)) ?? [];
  return object === objects[filePath(collection)] ? content : undefined;
}

export function cacheCollections(
  clone: Clone,
  name: string,
  snapshot: Snapshot,
  { collections }: Records,
): void {
  for (const [collection, content] of collections) {
    if (cachedCollection(clone, name, snapshot, collection) === content) continue;
    const cached: CachedCollection = [snapshot.objects[filePath(collection)], content];
    ifWritable(() => writeCache(collectionPath(clone, name, collection), cached));
  }
}
