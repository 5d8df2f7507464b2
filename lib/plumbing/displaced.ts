// When two clones change the same record of a plugin's collection, the merge keeps one version and puts the
// other in the `displaced` collection. This file lists those versions, and restores or discards one for `idd
// displaced`.
import { Refusal } from "../errors.ts";
import { recordsOf, withEntry } from "../model/format/files.ts";
import { DISPLACED } from "../model/merge/merge_collections.ts";
import type { CollectionRecord, Records } from "../model/records/types.ts";
import { onlyMatch } from "../project/find.ts";

/** A version that lost a merge. It has either `record` or `member`. */
export interface Displaced {
  id: string;
  collection: string;
  /** The id of the record that it is a version of. */
  record?: string;
  /** The name of the collection's top-level member that it is a version of. */
  member?: string;
  /** The version that lost. */
  value: unknown;
}

/** Lists the displaced versions that nobody has restored or discarded yet. */
export function listDisplaced({ collections }: Records): readonly Displaced[] {
  return recordsOf(DISPLACED, collections.get(DISPLACED)) as unknown as Displaced[];
}

/** Returns the version that the collection holds now, to compare with the displaced one. */
export function currentVersionOf(
  { collections }: Records,
  { collection, record, member }: Displaced,
): unknown {
  const content = collections.get(collection);
  return member === undefined
    ? recordsOf(collection, content).find(({ id }) => id === record)
    : content?.[member];
}

/**
 * Puts a displaced version in the place of the current one. A collection's records are in the member that has
 * its name.
 */
function restore(records: Records, { collection, member, value }: Displaced): Records {
  const content = records.collections.get(collection);
  const byId = new Map(recordsOf(collection, content).map((record) => [record.id, record]));
  if (member === undefined) byId.set((value as CollectionRecord).id, value as CollectionRecord);
  const restored = {
    ...content,
    ...member !== undefined && { [member]: value },
    [collection]: [...byId.values()],
  };
  return { ...records, collections: withEntry(records.collections, collection, restored) };
}

/**
 * Removes the version whose id starts with `prefix` from the list. With `shouldRestore`, it also replaces the
 * current version.
 */
export function settleDisplaced(records: Records, prefix: string, shouldRestore: boolean): Records {
  const versions = listDisplaced(records);
  const matches = versions.filter(({ id }) => id.startsWith(prefix));
  const collectionById = new Map(matches.map(({ id, collection }) => [id, collection]));
  // `onlyMatch` throws if several ids start with the prefix.
  if (onlyMatch(collectionById, prefix) === undefined) {
    throw new Refusal(`no displaced version has an id that starts with ${prefix}`, {
      code: "unknown-id",
      hint: "`idd displaced` lists them.",
    });
  }
  const chosen = matches[0]!;
  const remaining = { [DISPLACED]: versions.filter((version) => version !== chosen) };
  const updated = { ...records, collections: withEntry(records.collections, DISPLACED, remaining) };
  return shouldRestore ? restore(updated, chosen) : updated;
}
