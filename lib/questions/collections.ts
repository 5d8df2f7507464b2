// Reads and changes collections. A collection is a list of records that a plugin keeps in a file of its own beside the
// questions, and that is synced with them. The file may have further top-level members, such as a version.
import { Refusal } from "../errors.ts";
import { fileProblems } from "../model/format/check_file.ts";
import { contentOfCollection, filePath, isCollectionName, withEntry } from "../model/format/files.ts";
import { parseJson, sameJson } from "../model/format/json.ts";
import { deltaBetween } from "../model/merge/delta.ts";
import { markerTest } from "../model/operations/markers.ts";
import type { CollectionContent, CollectionRecord, Records } from "../model/records/types.ts";
import { refuseCredentials } from "../model/text/credentials.ts";
import type { Caller } from "../project/caller.ts";
import type { Project } from "../project/project.ts";
import { readingInput } from "../storage/files.ts";
import { type Publication, publish } from "../sync/publish.ts";

/**
 * Returns the parts of a collection that are to change, or nothing. It is called again if another clone changes the
 * collection first, so it should have no side effects.
 */
export type CollectionChange<T extends { id: string } = CollectionRecord> = (
  content: CollectionContent<T>,
) => Partial<CollectionContent<T>> | undefined;

/** Returns the value as it will be when it is next read from the collection's file. */
function asStored<T>(name: string, value: T): T {
  // A record is two levels deep in its file. Nesting it as deep here makes the parser's limit on depth apply now.
  const nested = readingInput(filePath(name), () => parseJson(JSON.stringify([[value]]))) as T[][];
  return nested[0]![0]!;
}

/** Applies a plugin's change. Only new and changed records are checked, so a large collection stays cheap. */
function applyChange(before: Records, name: string, change: CollectionChange): Records {
  const oldCollection = before.collections.get(name);
  const content = contentOfCollection(name, oldCollection);
  const { records = content.records, members = content.members } = change(content) ?? {};
  const unchanged = new Set(content.records);
  const stored = records.map((record) => unchanged.has(record) ? record : asStored(name, record));
  const collection = { ...asStored(name, members), [name]: stored };
  if (sameJson(collection, oldCollection ?? { [name]: [] })) return before;

  const after = { ...before, collections: withEntry(before.collections, name, collection) };
  const changed = deltaBetween(before, after).after[name];
  const problems = fileProblems(name, changed);
  const ids = new Set(stored.map((record) => record?.id));
  if (ids.size < stored.length) problems.push("two records share an id");
  if (problems.length > 0) throw new Refusal(problems.map((problem) => `${filePath(name)}: ${problem}`));
  refuseCredentials(changed);
  return after;
}

/** Returns the name if a collection may have it, and refuses it otherwise. */
export function collectionName(name: string | undefined): string {
  if (name !== undefined && isCollectionName(name)) return name;
  throw new Refusal(`${name} is not the name of a plugin's collection`);
}

/** Reads a collection, with no network. One that does not exist yet is empty. */
export async function readCollection({ store }: Project, name: string): Promise<CollectionContent> {
  const { live } = await store.read([name]);
  return contentOfCollection(name, live.collections.get(name));
}

/** Returns a function that says whether a record was purged. idd never stores such a record again. */
export function purgedTest({ store }: Project): (record: { id: string }) => boolean {
  return markerTest(store.purgeMarkers());
}

/**
 * Changes a collection and publishes it. An `exclusive` change is decided on the remote's tip, so that only one of
 * several racing clones makes it.
 */
export async function updateCollection(
  { store }: Pick<Project, "store">,
  caller: Caller,
  name: string,
  change: CollectionChange,
  { exclusive = false } = {},
): Promise<Publication> {
  const edit = {
    subject: `update ${name}`,
    scope: [name],
    decide: (records: Records) => applyChange(records, name, change),
  };
  if (exclusive) await store.editExclusively(edit, caller);
  else await store.edit(edit, caller);
  return await publish(store, caller);
}
