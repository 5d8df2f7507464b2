// The versions of plugins' records that lost a merge, and a person's choice about each.
import { Refusal } from "../errors.ts";
import { recordsOf, withEntry } from "../model/files.ts";
import { DISPLACED } from "../model/merge_collections.ts";
import type { CollectionRecord, Records } from "../model/types.ts";
import { onlyMatch } from "../service/find.ts";

/** It is about one record of the collection, or about one of its other members. */
export interface Displaced {
  id: string;
  collection: string;
  record?: string;
  member?: string;
  /** The version that lost. */
  value: unknown;
}

export const displacedIn = ({ collections }: Records): readonly Displaced[] =>
  recordsOf(DISPLACED, collections.get(DISPLACED)) as unknown as Displaced[];

/** The version that the collection holds now. */
export function currentOf({ collections }: Records, { collection, record, member }: Displaced): unknown {
  const content = collections.get(collection);
  return member === undefined
    ? recordsOf(collection, content).find(({ id }) => id === record)
    : content?.[member];
}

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

/** Takes the version whose id starts with `prefix` off the list. With `restores`, it replaces the current one. */
export function settleDisplaced(records: Records, prefix: string, restores: boolean): Records {
  const all = displacedIn(records);
  const matches = all.filter(({ id }) => id.startsWith(prefix));
  if (onlyMatch(new Map(matches.map(({ id, collection }) => [id, collection])), prefix) === undefined) {
    throw new Refusal(`no displaced version has an id that starts with ${prefix}`, {
      code: "unknown-id",
      hint: "`idd displaced` lists them.",
    });
  }
  const rest = { [DISPLACED]: all.filter((each) => each !== matches[0]) };
  const without = { ...records, collections: withEntry(records.collections, DISPLACED, rest) };
  return restores ? restore(without, matches[0]!) : without;
}
