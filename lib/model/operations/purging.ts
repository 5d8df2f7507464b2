// Removes records for good, with everything that holds a copy of their text. purge_targets.ts finds the records
// that a person means, and markers.ts recognises them when another clone brings them back.
import { AMENDMENTS } from "../amendments/amendment.ts";
import { updateActivity } from "../records/activity.ts";
import { deltaBetween, sideOf } from "../merge/delta.ts";
import { recordsOf } from "../format/files.ts";
import { digestsIn } from "../records/ids.ts";
import { imagesIn, imagesOf, withNamedImages } from "../records/images.ts";
import { withoutItems } from "../records/items.ts";
import { creationTimeOf, hasMarkers, type Identified, markerTest, type PurgeMarkers } from "./markers.ts";
import { DISPLACED } from "../merge/merge_collections.ts";
import type { Action } from "./operations.ts";
import { States } from "../records/states.ts";
import type { CollectionRecord, HistoryEntry, Question, Quotes, Records } from "../records/types.ts";
import { allRecordsOf } from "../records/all_records.ts";
import { addDependents } from "./purge_targets.ts";
import { releaseWaiters } from "./waiting.ts";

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

/** Returns the ids of the records that the markers name, and of those that cannot exist without them. */
export function markedIds(records: Records, markers: PurgeMarkers): Set<string> {
  if (!hasMarkers(markers)) return new Set();
  const ids = new Set(allRecordsOf(records).filter(markerTest(markers)).map(({ id }) => id));
  if (ids.size > 0) addDependents(ids, records);
  return ids;
}

/** Works like `markedIds`, for the records that an operation holds. */
export function markedIdsInAction(action: Action, markers: PurgeMarkers): Set<string> {
  if (action.kind === "edit") {
    const sides = [sideOf(action.delta.before), sideOf(action.delta.after)];
    return new Set(sides.flatMap((side) => [...markedIds(side, markers)]));
  }
  const held: Identified[] = [];
  if (action.kind === "ask") held.push(...action.questions);
  if (action.kind === "think") held.push(action.thought);
  return new Set(held.filter(markerTest(markers)).map(({ id }) => id));
}

/** Purges the records that the markers name. */
export function withoutMarked(records: Records, markers: PurgeMarkers): Records {
  const ids = markedIds(records, markers);
  return ids.size === 0 ? records : purgeRecords(records, ids);
}

/**
 * Mends the questions that a purged one had replaced. Each leads to the next replacement that remains. If none does, it
 * becomes active again, and is withdrawn unless it has an answer.
 */
function withoutLinksTo(records: Records, ids: ReadonlySet<string>): Records {
  if (!records.history.some(({ replacedBy }) => ids.has(replacedBy))) return records;
  const states = States.of(records);
  const history: HistoryEntry[] = [];
  const reactivated: Question[] = [];
  for (const entry of records.history) {
    let replacedBy: string | undefined = entry.replacedBy;
    while (replacedBy !== undefined && ids.has(replacedBy)) replacedBy = states.replacement(replacedBy);
    if (replacedBy !== undefined) {
      history.push({ ...entry, replacedBy });
      continue;
    }
    reactivated.push(entry.question);
    if (!records.answers.has(entry.questionId)) {
      records = updateActivity(records, entry.questionId, { withdrawnAt: entry.time });
    }
  }
  return { ...records, history, questions: [...records.questions, ...reactivated] };
}

/** Whether a plugin's record is purged with these ids: it has one, names one, amends one, or is a displaced version of one. */
function goesWith(ids: ReadonlySet<string>, collection: string, record: CollectionRecord): boolean {
  return ids.has(record.id) || digestsIn(record).some((id) => ids.has(id)) ||
    (collection === AMENDMENTS &&
      (ids.has(record.decision as string) || ids.has(record.successor as string))) ||
    (collection === DISPLACED && ids.has(record.record as string));
}

/** Returns the ids of the plugins' records that are purged with these ids. */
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

/** Removes these records, their conflicts, the plugins' records that name them, and all quotations of them. */
export function purgeRecords(records: Records, ids: ReadonlySet<string>): Records {
  const conflicts = records.conflicts.filter(({ questionId }) => ids.has(questionId)).map(({ id }) => id);
  const unlinked = withoutLinksTo(withoutQuotesOf(records, ids), ids);
  const released = [...ids].reduce(releaseWaiters, unlinked);
  return {
    ...withoutItems(released, new Set([...ids, ...conflicts])),
    collections: withoutMentions(records, ids),
  };
}

/** Removes these records from an unpublished operation. Returns undefined if nothing of it remains. */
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
  if (action.kind === "think") return ids.has(action.thought.id) ? undefined : action;
  return "item" in action && ids.has(action.item) ? undefined : action;
}
