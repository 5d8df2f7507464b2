// Removing records for good, with everything that holds a copy of their text.
import { noteActivity } from "./activity.ts";
import { latestRevision, revisionsUpTo } from "./corrections.ts";
import { deltaBetween, sideOf } from "./delta.ts";
import { ownsCollection, recordsOf } from "./files.ts";
import { digestsIn, isSameQuestion } from "./ids.ts";
import { imagesIn, imagesOf, withNamedImages } from "./images.ts";
import { withoutItems } from "./items.ts";
import { isObject, sameJson } from "./json.ts";
import { DISPLACED } from "./merge_collections.ts";
import type { Action } from "./operations.ts";
import { questionsById } from "./questions.ts";
import { States } from "./states.ts";
import { oneLine } from "./text.ts";
import type { CollectionRecord, Question, Quotes, Records } from "./types.ts";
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
    for (const question of questionsById(records).values()) {
      if (!ids.has(question.id) && !isCopy(question)) continue;
      for (const revision of revisionsUpTo(records, latestRevision(records, question.id))) ids.add(revision);
    }
    for (const conflict of records.conflicts) if (ids.has(conflict.questionId)) ids.add(conflict.id);
    for (const [item, { dismisses = "" }] of records.activity) if (ids.has(dismisses)) ids.add(item);
  }
  return ids;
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
        records = noteActivity(records, entry.questionId, { withdrawnAt: entry.time });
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
    if (quotes !== undefined) records = noteActivity(records, id, { quotes: quotesBesides(gone, quotes) });
  }
  return records;
}

/** The items and plugins' records that hold these words, also in an answer or a comment. */
export function holdersOf(words: string, records: Records): string[] {
  const { thoughts, conflicts, answers, activity } = records;
  return [...questionsById(records).values(), ...thoughts, ...conflicts, ...pluginRecordsOf(records)]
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
    const [before, after] = [action.delta.before, action.delta.after].map((side) =>
      purgeRecords(sideOf(side), ids)
    );
    return {
      ...action,
      delta: { ...deltaBetween(before!, after!), order: action.delta.order },
      parent: undefined,
      files: withNamedImages(action.files, imagesIn(after!)),
    };
  }
  const item = action.kind === "think" ? action.thought.id : "item" in action ? action.item : "";
  return ids.has(item) ? undefined : action;
}
