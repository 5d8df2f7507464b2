// Removing records for good, with everything that holds a copy of their text.
import { updateActivity } from "../records/activity.ts";
import { latestRevision, revisionsUpTo } from "./corrections.ts";
import { deltaBetween, sideOf } from "../merge/delta.ts";
import { ownsCollection, recordsOf } from "../format/files.ts";
import { digestsIn, isSameQuestion } from "../records/ids.ts";
import { imagesIn, imagesOf, withNamedImages } from "../records/images.ts";
import { withoutItems } from "../records/items.ts";
import { isObject, sameJson } from "../format/json.ts";
import { creationTimeOf, hasMarkers, type Identified, type Markers, markerTest } from "./markers.ts";
import { DISPLACED } from "../merge/merge_collections.ts";
import type { Action } from "./operations.ts";
import { questionsById } from "../records/questions.ts";
import { States } from "../records/states.ts";
import { oneLine } from "../text/text.ts";
import type { CollectionRecord, Question, Quotes, Records } from "../records/types.ts";
import { releaseWaiters } from "./waiting.ts";

/** Each dialog of the bridge has a key of its own. A plugin's keys tell apart steps that are worded alike. */
function isCopyOf(question: Question, other: Question): boolean {
  const wordingOf = ({ title, body, options }: Question) => [title, body, options];
  return isSameQuestion({ ...question, revision: undefined } as Question, other) ||
    (question.plugin === undefined && other.plugin === undefined &&
      sameJson(wordingOf(question), wordingOf(other)));
}

/** Release 0.1.0's plugins asked with no data, and ended the title in the record's id and its words. */
function isTitledAfter({ id, title }: Question, record: CollectionRecord): boolean {
  const [, words] = title.replace(/…$/, "").split(` ${record.id}: `);
  return !!words && (digestsIn(record).includes(id) || holdsWords(record, words));
}

/** Whether a plugin asked the question about that record of its own, which the question then quotes. */
function isAbout(question: Question, collection: string, record: CollectionRecord): boolean {
  const { plugin, data } = question;
  if (plugin === undefined) return isTitledAfter(question, record);
  return ownsCollection(plugin, collection) && isObject(data) && Object.values(data).includes(record.id);
}

function holdsWords(value: unknown, words: string): boolean {
  if (typeof value === "string") return oneLine(value).toLowerCase().includes(oneLine(words).toLowerCase());
  return typeof value === "object" && Object.values(value ?? {}).some((each) => holdsWords(each, words));
}

/** An item and its copies: the questions that repeat it, their revisions and conflicts, and their dismissals. */
export function copiesOf(id: string, questionnaires: readonly Records[]): Set<string> {
  const ids = new Set([id]);
  const wordings = questionnaires.flatMap((records) => questionsById(records).get(id) ?? []);
  for (const records of questionnaires) {
    const subjects = [...records.collections].flatMap(([name, collection]) =>
      recordsOf(name, collection).filter((record) => record.id === id).map((record) => ({ name, record }))
    );
    const isCopy = (other: Question) =>
      wordings.some((question) => isCopyOf(question, other)) ||
      subjects.some(({ name, record }) => isAbout(other, name, record));
    for (const question of questionsById(records).values()) if (isCopy(question)) ids.add(question.id);
    addDependents(ids, records);
  }
  return ids;
}

/** Adds to `ids` the other revisions of those questions, their conflicts and the thoughts that dismiss them. */
function addDependents(ids: Set<string>, records: Records): void {
  for (const id of [...ids].filter((each) => questionsById(records).has(each))) {
    for (const revision of revisionsUpTo(records, latestRevision(records, id))) ids.add(revision);
  }
  for (const conflict of records.conflicts) if (ids.has(conflict.questionId)) ids.add(conflict.id);
  for (const [item, { dismisses = "" }] of records.activity) if (ids.has(dismisses)) ids.add(item);
}

export function allRecordsOf(records: Records): Identified[] {
  return [
    ...questionsById(records).values(),
    ...records.thoughts,
    ...records.conflicts,
    ...pluginRecordsOf(records),
  ];
}

/** A few words for each record, by its id. */
export function titlesIn(records: Records): Map<string, string> {
  const titles = new Map<string, string>();
  for (const { id, title } of questionsById(records).values()) titles.set(id, title);
  for (const { id, text } of records.thoughts) titles.set(id, text);
  for (const { id, note } of records.conflicts) titles.set(id, `a conflicting answer: ${note}`);
  for (const { id, title } of pluginRecordsOf(records)) titles.set(id, String(title ?? "a plugin's record"));
  return titles;
}

/**
 * The records that get a marker when these ids are purged. A plugin's record that only names one of them gets none
 * unless it has a creation time, because the plugin may make the same record when the question is asked again.
 */
export function recordsToMark(records: Records, ids: ReadonlySet<string>): Identified[] {
  const related = new Set(pluginRecordsWith(records, ids));
  return allRecordsOf(records).filter((record) =>
    ids.has(record.id) || (related.has(record.id) && creationTimeOf(record) !== undefined)
  );
}

/** The ids of the records that the markers name, and of those that cannot exist without them. */
export function markedIds(records: Records, markers: Markers): Set<string> {
  if (!hasMarkers(markers)) return new Set();
  const ids = new Set(allRecordsOf(records).filter(markerTest(markers)).map(({ id }) => id));
  if (ids.size > 0) addDependents(ids, records);
  return ids;
}

/** As `markedIds`, for the records that an operation holds. */
export function markedIdsInAction(action: Action, markers: Markers): Set<string> {
  if (action.kind === "edit") {
    const sides = [sideOf(action.delta.before), sideOf(action.delta.after)];
    return new Set(sides.flatMap((side) => [...markedIds(side, markers)]));
  }
  const held: Identified[] = [];
  if (action.kind === "ask") held.push(...action.questions);
  if (action.kind === "think") held.push(action.thought);
  return new Set(held.filter(markerTest(markers)).map(({ id }) => id));
}

export function withoutMarked(records: Records, markers: Markers): Records {
  const ids = markedIds(records, markers);
  return ids.size === 0 ? records : purgeRecords(records, ids);
}

/** A question that a purged one replaced leads to the next that remains, or else is withdrawn. */
function withoutLinksTo(records: Records, ids: ReadonlySet<string>): Records {
  const states = States.of(records);
  const history: Records["history"][number][] = [];
  const freed: Question[] = [];
  if (!records.history.some(({ replacedBy }) => ids.has(replacedBy))) return records;
  for (const entry of records.history) {
    let replacedBy: string | undefined = entry.replacedBy;
    while (replacedBy !== undefined && ids.has(replacedBy)) replacedBy = states.replacement(replacedBy);
    if (replacedBy !== undefined) history.push({ ...entry, replacedBy });
    else {
      freed.push(entry.question);
      if (!records.answers.has(entry.questionId)) {
        records = updateActivity(records, entry.questionId, { withdrawnAt: entry.time });
      }
    }
  }
  return { ...records, history, questions: [...records.questions, ...freed] };
}

/** A plugin's record goes if it has one of the ids, names one, or is a displaced version of one. */
function goesWith(ids: ReadonlySet<string>, collection: string, record: CollectionRecord): boolean {
  return ids.has(record.id) || digestsIn(record).some((id) => ids.has(id)) ||
    (collection === DISPLACED && ids.has(record.record as string));
}

export function pluginRecordsOf({ collections }: Records): CollectionRecord[] {
  return [...collections].flatMap(([name, collection]) => recordsOf(name, collection));
}

/** The ids of the plugins' records that go with these. */
export function pluginRecordsWith({ collections }: Records, ids: ReadonlySet<string>): string[] {
  return [...collections].flatMap(([name, collection]) =>
    recordsOf(name, collection).filter((record) => goesWith(ids, name, record)).map(({ id }) => id)
  );
}

function withoutMentions({ collections }: Records, ids: ReadonlySet<string>): Records["collections"] {
  const changed = [...collections].flatMap(([name, collection]) => {
    const all = recordsOf(name, collection);
    const kept = all.filter((record) => !goesWith(ids, name, record));
    return kept.length === all.length ? [] : [[name, { ...collection, [name]: kept }] as const];
  });
  return changed.length === 0 ? collections : new Map([...collections, ...changed]);
}

function quotesBesides(ids: ReadonlySet<string>, quotes: Quotes = {}): Quotes {
  return Object.fromEntries(Object.entries(quotes).filter(([id]) => !ids.has(id)));
}

function withoutQuotesOf(records: Records, ids: ReadonlySet<string>): Records {
  const gone = new Set([...ids, ...pluginRecordsWith(records, ids)]);
  for (const [id, { quotes }] of records.activity) {
    if (quotes !== undefined) records = updateActivity(records, id, { quotes: quotesBesides(gone, quotes) });
  }
  return records;
}

/** The items and plugins' records that hold these words, also in an answer or a comment. */
export function idsHoldingText(words: string, records: Records): string[] {
  const { answers, activity } = records;
  return allRecordsOf(records)
    .filter((record) => holdsWords([record, answers.get(record.id), activity.get(record.id)], words))
    .map(({ id }) => id);
}

export function purgeRecords(records: Records, ids: ReadonlySet<string>): Records {
  const conflicts = records.conflicts.filter(({ questionId }) => ids.has(questionId)).map(({ id }) => id);
  const released = [...ids].reduce(releaseWaiters, withoutLinksTo(withoutQuotesOf(records, ids), ids));
  return {
    ...withoutItems(released, new Set([...ids, ...conflicts])),
    collections: withoutMentions(records, ids),
  };
}

/** What remains of an unpublished operation; undefined if nothing does. */
export function purgeAction<T extends Action>(action: T, ids: ReadonlySet<string>): T | undefined {
  if (action.kind === "ask") {
    const questions = action.questions.filter(({ id }) => !ids.has(id));
    const images = withNamedImages(action.images, imagesOf(questions));
    const quotes = action.quotes && quotesBesides(ids, action.quotes);
    return questions.length === 0 ? undefined : { ...action, questions, images, quotes };
  }
  if (action.kind === "edit") {
    const before = purgeRecords(sideOf(action.delta.before), ids);
    const after = sideOf(action.delta.after);
    const kept = purgeRecords(after, ids);
    // An edit may restore the image of a question that it does not hold, so only the purged questions' images go.
    const keptImages = imagesIn(kept);
    const purgedImages = new Set([...imagesIn(after)].filter((path) => !keptImages.has(path)));
    const files = Object.entries(action.files ?? {}).filter(([path]) => !purgedImages.has(path));
    return {
      ...action,
      delta: { ...deltaBetween(before, kept), order: action.delta.order },
      parent: undefined,
      files: Object.fromEntries(files),
    };
  }
  const item = action.kind === "think" ? action.thought.id : "item" in action ? action.item : "";
  return ids.has(item) ? undefined : action;
}
