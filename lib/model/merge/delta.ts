// A delta is the difference between two versions of a questionnaire. It holds only the records that differ, so it
// is small enough to queue as an `edit` operation, or to write in a journal.
import {
  assemble,
  changedFiles,
  contentOf,
  fromJson,
  isCoreFile,
  recordsOf,
  toJson,
  withEntry,
} from "../format/files.ts";
import { itemIdOfKey, itemIds } from "../records/items.ts";
import { sameJson } from "../format/json.ts";
import { mergeRecords } from "./merge.ts";
import type { Collection, Conflict, HistoryEntry, Records } from "../records/types.ts";

/** The records that differ, by file name, as they were and as they became. It is plain JSON. */
export interface Delta {
  before: Record<string, unknown>;
  after: Record<string, unknown>;
  /** The order of the ids in each collection where records were moved, or inserted before the end. */
  order?: Record<string, string[]>;
}

/** A history entry has no id of its own, and is known by that of its question. */
const idOf = (record: unknown): string =>
  (record as { id?: string }).id ?? (record as HistoryEntry).questionId;

function listWithout(list: readonly unknown[], other: readonly unknown[]): unknown[] {
  const shared = new Set(other);
  const candidates = list.filter((record) => !shared.has(record));
  if (candidates.length === 0) return [];
  const byId = new Map(other.map((record) => [idOf(record), record]));
  return candidates.filter((record) => !sameJson(record, byId.get(idOf(record))));
}

/** Returns the part of a file's content that `other` does not share. */
function without(name: string, content: unknown, other: unknown): unknown {
  if (Array.isArray(content)) return listWithout(content, other as unknown[]);
  if (content instanceof Map) {
    return toJson(
      new Map([...content].filter(([key, value]) => !sameJson(value, (other as typeof content).get(key)))),
    );
  }
  if (isCoreFile(name) || content === undefined) return content;
  const records = listWithout(recordsOf(name, content as Collection), recordsOf(name, other as Collection));
  return { ...content, [name]: records };
}

/** Whether `after` is anything but the remaining ids in their old order, followed by new ones. */
function isReordered(before: readonly string[], after: readonly string[]): boolean {
  const kept = new Set(after);
  return before.filter((id) => kept.has(id)).some((id, index) => id !== after[index]);
}

export function deltaBetween(before: Records, after: Records): Delta {
  const delta: Delta = { before: {}, after: {} };
  for (const name of changedFiles(before, after)) {
    delta.before[name] = without(name, contentOf(before, name), contentOf(after, name));
    delta.after[name] = without(name, contentOf(after, name), contentOf(before, name));
    if (isCoreFile(name)) continue;
    const idsBefore = recordsOf(name, before.collections.get(name)).map(idOf);
    const idsAfter = recordsOf(name, after.collections.get(name)).map(idOf);
    if (isReordered(idsBefore, idsAfter)) delta.order = { ...delta.order, [name]: idsAfter };
  }
  // A replaced question's answers are included although they are unchanged. They tell the merge which answers the
  // author of a correction had seen.
  const replaced = new Set((delta.after.history as HistoryEntry[] ?? []).map(idOf));
  if (replaced.size === 0) return delta;
  const answers = [...after.answers].filter(([id]) => replaced.has(id));
  const conflicts = after.conflicts.filter(({ questionId }) => replaced.has(questionId));
  delta.after.answers = { ...delta.after.answers as object, ...Object.fromEntries(answers) };
  delta.after.conflicts = [...new Set([...delta.after.conflicts as Conflict[] ?? [], ...conflicts])];
  return delta;
}

/** Returns a delta's `before` or `after` as records. */
export function sideOf(files: Delta["after"]): Records {
  const present = Object.entries(files).filter(([, json]) => json !== undefined);
  return assemble(present.map(([name, json]) => [name, fromJson(name, json)]));
}

/** Returns the ids of the items that a delta changes or refers to. */
export function idsInDelta({ before, after }: Delta): string[] {
  return [before, after].map(sideOf).flatMap((side) => [
    ...itemIds(side),
    ...[side.answers, side.pending, side.activity].flatMap((map) => [...map.keys()]),
    ...[...side.claims.keys()].map(itemIdOfKey),
    ...side.history.map((entry) => entry.replacedBy),
    ...side.conflicts.map((conflict) => conflict.questionId),
  ]);
}

/** Replays the change on any version of the questionnaire, as a three-way merge. */
export function applyDelta(published: Records, delta: Delta, remark?: (text: string) => void): Records {
  let { records, notes } = mergeRecords({
    base: sideOf(delta.before),
    local: sideOf(delta.after),
    published,
  });
  for (const note of notes) remark?.(note);
  for (const [name, ids] of Object.entries(delta.order ?? {})) {
    const collection = records.collections.get(name);
    const places = new Map(ids.map((id, index) => [id, index]));
    const placeOf = ({ id }: { id: string }) => places.get(id) ?? ids.length;
    const sorted = recordsOf(name, collection).toSorted((a, b) => placeOf(a) - placeOf(b));
    records = {
      ...records,
      collections: withEntry(records.collections, name, { ...collection, [name]: sorted }),
    };
  }
  return changedFiles(published, records).length === 0 ? published : records;
}
