// Parts of a questionnaire, item by item. An item is a question, a thought or a conflict.
import { CORE_FILES, NO_RECORDS } from "../format/files.ts";
import { epochMs } from "./fields.ts";
import { questionsById } from "./questions.ts";
import { States } from "./states.ts";
import type { Question, Records } from "./types.ts";

/** Records as JSON, without the collections. Maps are lists of entries, which parse far quicker than objects. */
export type PlainRecords = Partial<Record<typeof CORE_FILES[number], unknown>>;

export function toPlain(records: Records): PlainRecords {
  const plain: PlainRecords = {};
  for (const name of CORE_FILES) {
    const content = records[name] instanceof Map ? [...records[name]] : records[name];
    if (Array.isArray(content) ? content.length > 0 : content !== NO_RECORDS.page) plain[name] = content;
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

export function itemIds(records: Records): string[] {
  return [
    ...questionsById(records).keys(),
    ...[...records.thoughts, ...records.conflicts].map(({ id }) => id),
  ];
}

/** What belongs together: a chain of replacements with its conflicts, or a thought. By the id at the chain's end. */
export function groupsOf(records: Records): Map<string, string[]> {
  const states = States.of(records);
  const groups = new Map<string, string[]>();
  const add = (last: string, id: string) => groups.get(last)?.push(id) ?? groups.set(last, [id]);
  for (const id of questionsById(records).keys()) add(states.latest(id), id);
  for (const { id, questionId } of records.conflicts) add(states.latest(questionId), id);
  for (const { id } of records.thoughts) add(id, id);
  return groups;
}

/** Deals the items out to `count` parts in one pass. Each has the page, status and collections of `rest`. */
export function partitionItems(
  records: Records,
  count: number,
  partOf: (id: string) => number | undefined,
  rest: Records = NO_RECORDS,
): Records[] {
  const lists = <T>(list: Iterable<T>, idOf: (record: T) => string): T[][] => {
    const parts = Array.from({ length: count }, (): T[] => []);
    for (const record of list) parts[partOf(idOf(record)) ?? count]?.push(record);
    return parts;
  };
  const maps = <T>(map: ReadonlyMap<string, T>) =>
    lists(map, ([key]) => key.slice(key.indexOf(":") + 1)).map((entries) => new Map(entries));
  const byId = ({ id }: { id: string }) => id;
  const dealt = Object.entries({
    questions: lists(records.questions, byId),
    history: lists(records.history, (entry) => entry.questionId),
    conflicts: lists(records.conflicts, byId),
    thoughts: lists(records.thoughts, byId),
    answers: maps(records.answers),
    pending: maps(records.pending),
    claims: maps(records.claims),
    activity: maps(records.activity),
  });
  const sizeOf = (content: unknown) => content instanceof Map ? content.size : (content as []).length;
  return Array.from({ length: count }, (_, index) => {
    const part: Record<string, unknown> = { ...rest };
    for (const [name, parts] of dealt) {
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

/** Sealed records, the oldest first, beneath the live ones. Of two versions of a record, the later counts. */
export function overlay(sealed: readonly PlainRecords[], live: Records): Records {
  if (sealed.length === 0) return live;
  const layers = [...sealed, toPlain(live)];
  const latest = <T>(name: keyof PlainRecords, idOf: (record: T) => string): Map<string, T> => {
    const byId = new Map<string, T>();
    for (const layer of layers) for (const record of layer[name] as T[] ?? []) byId.set(idOf(record), record);
    return byId;
  };
  const map = <T>(name: keyof PlainRecords) =>
    new Map(layers.flatMap((layer) => layer[name] as [string, T][] ?? []));
  const inOrder = <T extends { id: string; createdAt: string }>(name: keyof PlainRecords): T[] =>
    [...latest<T>(name, ({ id }) => id).values()].map((record) => ({ record, at: epochMs(record.createdAt) }))
      .sort((a, b) => a.at - b.at).map(({ record }) => record);
  const history = latest<Records["history"][number]>("history", (entry) => entry.questionId);
  return {
    ...live,
    questions: inOrder<Question>("questions").filter(({ id }) => !history.has(id)),
    history: [...history.values()],
    conflicts: [...latest<Records["conflicts"][number]>("conflicts", ({ id }) => id).values()],
    thoughts: inOrder("thoughts"),
    answers: map("answers"),
    activity: map("activity"),
  };
}
