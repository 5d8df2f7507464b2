// Splits a questionnaire's records by item, and puts them together again. An item is a question, a thought or a
// conflict, with its answer, claim and activity. Sealing (format/sealing.ts) and purging are built on this.
import { CORE_FILES, NO_RECORDS } from "../format/files.ts";
import { epochMs } from "./fields.ts";
import { questionsById } from "./questions.ts";
import { States } from "./states.ts";
import type { Activity, Answer, Conflict, HistoryEntry, Question, Records } from "./types.ts";

/** Records as JSON, without the collections. Maps are lists of entries, which parse far quicker than objects. */
export type PlainRecords = Partial<Record<typeof CORE_FILES[number], unknown>>;

export function toPlain(records: Records): PlainRecords {
  const plain: PlainRecords = {};
  for (const name of CORE_FILES) {
    const content = records[name] instanceof Map ? [...records[name]] : records[name];
    const isEmpty = Array.isArray(content) ? content.length === 0 : content === NO_RECORDS.page;
    if (!isEmpty) plain[name] = content;
  }
  return plain;
}

export function fromPlain(plain: PlainRecords): Records {
  const contents = Object.entries(plain).map(([name, content]) => [
    name,
    NO_RECORDS[name as keyof Records] instanceof Map ? new Map(content as []) : content,
  ]);
  return { ...NO_RECORDS, ...Object.fromEntries(contents) };
}

/** Returns the item's id from the key of a claim, `<kind>:<id>`. A key that is only an id is returned as it is. */
export function itemIdOfKey(key: string): string {
  return key.slice(key.indexOf(":") + 1);
}

export function itemIds(records: Records): string[] {
  return [
    ...questionsById(records).keys(),
    ...[...records.thoughts, ...records.conflicts].map(({ id }) => id),
  ];
}

/**
 * Groups the ids of the items that must stay together: a chain of replacements with its conflicts, or a single
 * thought. A group's key is the id at the end of its chain.
 */
export function groupsOf(records: Records): Map<string, string[]> {
  const states = States.of(records);
  const groups = new Map<string, string[]>();
  const add = (last: string, id: string) => {
    if (!groups.has(last)) groups.set(last, []);
    groups.get(last)!.push(id);
  };
  for (const id of questionsById(records).keys()) add(states.latest(id), id);
  for (const { id, questionId } of records.conflicts) add(states.latest(questionId), id);
  for (const { id } of records.thoughts) add(id, id);
  return groups;
}

/**
 * Divides the items into `count` parts. `partOf` gives an item's part, or undefined to leave it out. Every part gets
 * the page, status and collections of `rest`.
 */
export function partitionItems(
  records: Records,
  count: number,
  partOf: (id: string) => number | undefined,
  rest: Records = NO_RECORDS,
): Records[] {
  const splitList = <T>(list: Iterable<T>, idOf: (record: T) => string): T[][] => {
    const parts = Array.from({ length: count }, (): T[] => []);
    for (const record of list) {
      const part = partOf(idOf(record));
      if (part !== undefined) parts[part]?.push(record);
    }
    return parts;
  };
  const splitMap = <T>(map: ReadonlyMap<string, T>) =>
    splitList(map, ([key]) => itemIdOfKey(key)).map((entries) => new Map(entries));
  const byId = ({ id }: { id: string }) => id;
  const partsByFile = Object.entries({
    questions: splitList(records.questions, byId),
    history: splitList(records.history, (entry) => entry.questionId),
    conflicts: splitList(records.conflicts, byId),
    thoughts: splitList(records.thoughts, byId),
    answers: splitMap(records.answers),
    pending: splitMap(records.pending),
    claims: splitMap(records.claims),
    activity: splitMap(records.activity),
  });
  const sizeOf = (content: unknown) => content instanceof Map ? content.size : (content as []).length;
  return Array.from({ length: count }, (_, index) => {
    const part: Record<string, unknown> = { ...rest };
    for (const [name, parts] of partsByFile) {
      // A file that loses nothing stays the same object, so that it is not written.
      const whole = rest[name as keyof Records];
      part[name] = sizeOf(parts[index]) === sizeOf(whole) ? whole : parts[index];
    }
    return part as unknown as Records;
  });
}

export function withoutItems(records: Records, ids: ReadonlySet<string>): Records {
  return ids.size === 0
    ? records
    : partitionItems(records, 1, (id) => ids.has(id) ? undefined : 0, records)[0]!;
}

/** Combines sealed records, the oldest first, with the live ones. Of two versions of a record, the later counts. */
export function overlay(sealed: readonly PlainRecords[], live: Records): Records {
  if (sealed.length === 0) return live;
  const layers = [...sealed, toPlain(live)];
  const recordsIn = <T>(name: keyof PlainRecords): T[] => layers.flatMap((layer) => layer[name] as T[] ?? []);
  const latestById = <T>(name: keyof PlainRecords, idOf: (record: T) => string): Map<string, T> => {
    const byId = new Map<string, T>();
    for (const record of recordsIn<T>(name)) byId.set(idOf(record), record);
    return byId;
  };
  const inCreationOrder = <T extends { id: string; createdAt: string }>(name: keyof PlainRecords): T[] => {
    const records = [...latestById<T>(name, ({ id }) => id).values()];
    const timed = records.map((record) => ({ record, time: epochMs(record.createdAt) }));
    return timed.sort((a, b) => a.time - b.time).map(({ record }) => record);
  };
  const history = latestById<HistoryEntry>("history", (entry) => entry.questionId);
  return {
    ...live,
    questions: inCreationOrder<Question>("questions").filter(({ id }) => !history.has(id)),
    history: [...history.values()],
    conflicts: [...latestById<Conflict>("conflicts", ({ id }) => id).values()],
    thoughts: inCreationOrder("thoughts"),
    answers: new Map(recordsIn<[string, Answer]>("answers")),
    activity: new Map(recordsIn<[string, Activity]>("activity")),
  };
}
