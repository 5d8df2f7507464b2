// Finds the records that a purge must remove, or that a person should be warned of, because they repeat a text.
import { REVIEW_KEY_PREFIX } from "../amendments/amendment.ts";
import { latestRevision, revisionsUpTo } from "./corrections.ts";
import { ownsCollection, recordsOf } from "../format/files.ts";
import { digestsIn, isSameQuestion } from "../records/ids.ts";
import { isObject, sameJson } from "../format/json.ts";
import { questionsById } from "../records/questions.ts";
import { oneLine } from "../text/text.ts";
import type { CollectionRecord, Question, Records } from "../records/types.ts";
import { allRecordsOf } from "../records/all_records.ts";

/**
 * Whether two questions say the same. Different keys do not make them differ, because the bridge gives every dialog
 * its own key. A plugin's keys do, because they tell apart steps that are worded alike.
 */
function isCopyOf(question: Question, other: Question): boolean {
  const wordingOf = ({ title, body, options }: Question) => [title, body, options];
  return isSameQuestion({ ...question, revision: undefined } as Question, other) ||
    (question.plugin === undefined && other.plugin === undefined &&
      sameJson(wordingOf(question), wordingOf(other)));
}

/**
 * Whether a question's title ends in this record's id and words, which is how the plugins of release 0.1.0 asked.
 */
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

/** Whether any string in a JSON value holds these words, in any letter case and spacing. */
function holdsWords(value: unknown, words: string): boolean {
  if (typeof value === "string") return oneLine(value).toLowerCase().includes(oneLine(words).toLowerCase());
  return typeof value === "object" && Object.values(value ?? {}).some((each) => holdsWords(each, words));
}

/**
 * Returns an id and those of its copies: the questions that repeat it, their revisions, conflicts and dismissals.
 */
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
  // A review in one questionnaire can quote a revision that only a later one holds.
  for (const records of questionnaires) addDependents(ids, records);
  return ids;
}

/** Whether `idd review --ask` asked the question, and quoted one of these records in it. */
function reviewsAny({ key, data }: Question, ids: ReadonlySet<string>): boolean {
  if (!key?.startsWith(REVIEW_KEY_PREFIX) || !isObject(data)) return false;
  return Object.values(data).flat().some((id) => ids.has(id as string));
}

/**
 * Adds to `ids` the questions that review those decisions, the other revisions of those questions, their conflicts and
 * the thoughts that dismiss them.
 */
export function addDependents(ids: Set<string>, records: Records): void {
  for (const question of questionsById(records).values()) if (reviewsAny(question, ids)) ids.add(question.id);
  for (const id of [...ids].filter((each) => questionsById(records).has(each))) {
    for (const revision of revisionsUpTo(records, latestRevision(records, id))) ids.add(revision);
  }
  for (const conflict of records.conflicts) if (ids.has(conflict.questionId)) ids.add(conflict.id);
  for (const [item, { dismisses = "" }] of records.activity) if (ids.has(dismisses)) ids.add(item);
}

/** Returns the ids of the records that hold these words, also in an answer or a comment. */
export function idsHoldingText(words: string, records: Records): string[] {
  const { answers, activity } = records;
  return allRecordsOf(records)
    .filter((record) => holdsWords([record, answers.get(record.id), activity.get(record.id)], words))
    .map(({ id }) => id);
}
