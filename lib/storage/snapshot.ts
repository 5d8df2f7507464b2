// The commit of each data branch that this clone has taken in, kept parsed and checked so that reading needs no git.
import { Failure } from "../errors.ts";
import { host } from "../host/mod.ts";
import { join } from "../host/path.ts";
import { fileName, filePath, isCollectionName } from "../model/files.ts";
import { fromPlain, type PlainRecords, toPlain } from "../model/items.ts";
import type { Scope } from "../model/operations.ts";
import { isSealedPath } from "../model/sealing.ts";
import type { Collection, Records } from "../model/types.ts";
import { type Clone, LOCAL_REFS, REMOTE_REFS } from "./clone.ts";
import { flatName, ifWritable, readCache, writeCache } from "./files.ts";
import { readRef } from "./git/repository.ts";
import { View } from "./view.ts";

export interface Snapshot {
  commit: string;
  /** The operations that the commit holds, and that may still be in the queue. */
  applied: readonly string[];
  /** The object of each file, by path. */
  objects: Readonly<Record<string, string>>;
  /** The live ones, without the collections. */
  records: Records;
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
export const asPublishing = (clone: Clone): Clone => ({ ...clone, remote: clone.remote ?? "" });

export const snapshotPath = (clone: Clone, name: string): string =>
  join(snapshotFolder(clone), `${flatName(name)}.json`);

export const cacheFolder = ({ folder }: Clone, name: string): string => join(folder, "cache", flatName(name));

/** The data branches that have a snapshot. */
export function snapshotNames(clone: Clone): string[] {
  return host.listFolder(snapshotFolder(clone)).filter((file) => file.endsWith(".json"))
    .map((file) => decodeURIComponent(file.slice(0, -".json".length)));
}

/** As it was saved, whether or not a ref has moved since. */
export function savedSnapshot(clone: Clone, name: string): Snapshot | undefined {
  type Stored = Omit<Snapshot, "records"> & { records: PlainRecords };
  return readCache(
    snapshotPath(clone, name),
    (stored: Stored) => ({ ...stored, records: fromPlain(stored.records) }),
  );
}

/** `records` may hold some of the collections. */
export function saveSnapshot(clone: Clone, name: string, snapshot: Snapshot): void {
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
  const { readLive } = await import("./commits.ts");
  const tree = await (await import("./git/objects.ts")).readTree(clone.own, commit);
  if (known === undefined && !tree.has(filePath("page"))) return undefined;
  const objects = Object.fromEntries([...tree].map(([path, { object }]) => [path, object]));
  const isNeeded = (file: string) =>
    !isCollectionName(file) || known?.objects[filePath(file)] !== objects[filePath(file)];
  try {
    const snapshot = { commit, applied: [], objects, records: await readLive(clone.own, tree, isNeeded) };
    await (await viewOf(clone, name, snapshot)).sealed();
    return snapshot;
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

/**
 * With a remote, the file says which commit was taken in, as the fetched ref may have moved on to a damaged or a
 * rewritten one. With none, the ref does.
 */
export async function readSnapshot(clone: Clone, name: string): Promise<Snapshot | undefined> {
  const saved = savedSnapshot(clone, name);
  const isLocal = clone.remote === undefined;
  if (saved !== undefined && !isLocal) return saved;
  const commit = await readRef(clone.own, isLocal ? localRef(name) : REMOTE_REFS + name);
  // A clone that has stopped publishing goes on from what it last took in.
  if (commit === undefined) return isLocal ? savedSnapshot(asPublishing(clone), name) : undefined;
  if (commit === saved?.commit) return saved;
  const loaded = await loadSnapshot(clone, name, commit, saved);
  if (loaded === undefined) return undefined;
  const message = await (await import("./git/run.ts")).git(clone.own, ["log", "-1", "--format=%B", commit]);
  const snapshot = { ...loaded, applied: operationsIn(message) };
  if (isLocal) ifWritable(() => saveSnapshot(clone, name, snapshot));
  return snapshot;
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
      const { readLive } = await import("./commits.ts");
      const tree = new Map([entryOf(filePath(collection))]);
      const records = await readLive(clone.own, tree, (each) => each === collection);
      saveCollections(clone, name, snapshot, records);
      content = records.collections.get(collection)!;
    }
    collections.set(collection, content);
  }
  return new View({ ...snapshot.records, collections }, {
    files: paths.filter(isSealedPath).sort().map((path) => [path, objects[path]!]),
    folder: cacheFolder(clone, name),
    read: async (files) =>
      (await import("./git/objects.ts")).readFiles(clone.own, files.map(([path]) => entryOf(path))),
  });
}
