// Plugins' synced records.
import { Refusal } from "../errors.ts";
import { fileProblems } from "../model/format/check_file.ts";
import { refuseCredentials } from "../model/text/credentials.ts";
import { deltaBetween } from "../model/merge/delta.ts";
import { contentOfCollection, filePath, isCollectionName, withEntry } from "../model/format/files.ts";
import { parseJson, sameJson } from "../model/format/json.ts";
import { markerTest } from "../model/operations/markers.ts";
import type { CollectionContent, CollectionRecord, Records } from "../model/records/types.ts";
import { readingInput } from "../storage/files.ts";
import type { Caller } from "../project/caller.ts";
import type { Project } from "../project/project.ts";
import type { Publication } from "../sync/publish.ts";

/** Gives what is to change, or nothing. It may be called again after a lost race, so it should only compute. */
export type CollectionChange<T extends { id: string } = CollectionRecord> = (
  content: CollectionContent<T>,
) => Partial<CollectionContent<T>> | undefined;

/** Only the records that are new or changed are checked and scanned, so a large collection stays cheap. */
function withCollection(before: Records, name: string, edit: CollectionChange): Records {
  const old = before.collections.get(name);
  const content = contentOfCollection(name, old);
  const { records = content.records, members = content.members } = edit(content) ?? {};
  const kept = new Set(content.records);
  // What is stored is what JSON can hold: the same here as when it is next read.
  const asStored = <T>(value: T) =>
    readingInput(filePath(name), () => parseJson(JSON.stringify([[value]]))) as T[][];
  const stored = records.map((record) => kept.has(record) ? record : asStored(record)[0]![0]!);
  const collection = { ...asStored(members)[0]![0], [name]: stored };
  if (sameJson(collection, old ?? { [name]: [] })) return before;
  const after = { ...before, collections: withEntry(before.collections, name, collection) };
  const changed = deltaBetween(before, after).after[name];
  const problems = fileProblems(name, changed);
  if (new Set(stored.map((record) => record?.id)).size < stored.length) {
    problems.push("two records share an id");
  }
  if (problems.length > 0) throw new Refusal(problems.map((problem) => `${filePath(name)}: ${problem}`));
  refuseCredentials(changed);
  return after;
}

export function collectionName(name: string | undefined): string {
  if (name !== undefined && isCollectionName(name)) return name;
  throw new Refusal(`${name} is not the name of a plugin's collection`);
}

export async function readCollection({ store }: Project, name: string): Promise<CollectionContent> {
  return contentOfCollection(name, (await store.read([name])).live.collections.get(name));
}

/** Gives a function that says whether a record was purged. idd never stores such a record again. */
export function purgedTest({ store }: Project): (record: { id: string }) => boolean {
  return markerTest(store.purgeMarkers());
}

export async function updateCollection(
  project: Project,
  caller: Caller,
  name: string,
  edit: CollectionChange,
  { exclusive = false } = {},
): Promise<Publication> {
  const { store } = project;
  const change = {
    subject: `update ${name}`,
    scope: [name],
    decide: (all: Records) => withCollection(all, name, edit),
  };
  await (exclusive ? store.editExclusively(change, caller) : store.edit(change, caller));
  return (await import("../sync/publish.ts")).publish(store, caller);
}
