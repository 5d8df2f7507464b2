// Merges two versions of a questionnaire: the published one, and a local one whose changes are not published yet.
// `base` is the version that both started from. The merge never fails and loses no answer: where the sides disagree,
// the published one wins, and the local answer or record is kept beside it.
//
// These are its cases. `mergeRecords` takes them in this order, and the functions below follow it.
//
//  1. History, which says what replaced each superseded question: both sides' entries are kept. For one question the
//     published entry wins, and a local entry that would close a loop is dropped.
//  2. Questions: both sides' are kept, the published ones first. One that either side has superseded is not active.
//  3. Answers: the published answer is accepted. A local one with another choice or note becomes a conflict.
//  4. Activity: merged member by member, and the published value wins. Comments, commits and waiters add up.
//  5. Pending answers: each side's additions and removals apply. What remains is the accepted answer, unless handled.
//  6. Sessions' status: if both sides changed it, a removal wins, and otherwise the later update.
//  7. Thoughts and conflicts: both sides' are kept.
//  8. Claims and the page: each side's changes apply. If both changed the same one, the published side wins.
//  9. Plugins' collections: merged record by record, in merge_collections.ts.
// 10. If one side corrected an answer without having seen the other side's, that becomes a conflict of the correction.
// 11. A conflict between a person's answer and an agent's report ends in the person's favour.
import { attributionOf } from "../records/activity.ts";
import { addConflict, newConflict } from "../operations/answers.ts";
import { idsOnCycles } from "../format/check_links.ts";
import { latestRevision } from "../operations/corrections.ts";
import { epochMs } from "../records/fields.ts";
import { shortId } from "../records/ids.ts";
import { sameJson } from "../format/json.ts";
import { mergeCollections } from "./merge_collections.ts";
import { sameVerdict } from "../records/options.ts";
import { currentAnswers } from "../operations/replying.ts";
import { preferPeople } from "../operations/reported_answers.ts";
import { States } from "../records/states.ts";
import { mergeMaps, mergeMembers, mergeValue, pickSides, type Sides, union } from "./three_way.ts";
import type { Activity, Answer, Comment, Conflict, Records, Status } from "../records/types.ts";

export interface Merged {
  records: Records;
  /** Messages for the user, such as that an answer became a conflict. */
  notes: string[];
}

const byId = (record: { id: string }): string => record.id;
const publishedWins = <T>(sides: Sides<T>): T => sides.published;

export function mergeRecords(sides: Sides<Records>): Merged {
  const { local, published } = sides;
  const notes: string[] = [];
  const history = mergeHistory(sides, notes); // 1
  const questions = mergeQuestions(sides, history); // 2
  const { answers, rejected } = mergeAnswers(sides, notes); // 3
  const activity = mergeActivity(sides, rejected); // 4
  let records: Records = {
    history,
    questions,
    answers,
    activity,
    pending: mergePending(sides, answers, activity), // 5
    status: mergeMaps(pickSides(sides, (side) => side.status), laterStatus), // 6
    thoughts: union(published.thoughts, local.thoughts, byId), // 7
    conflicts: union(published.conflicts, [...local.conflicts, ...rejected], byId), // 7
    claims: mergeMaps(pickSides(sides, (side) => side.claims), publishedWins), // 8
    page: mergeValue(pickSides(sides, (side) => side.page), publishedWins), // 8
    collections: mergeCollections(pickSides(sides, (side) => side.collections), notes), // 9
  };
  records = keepUnseenAnswers(records, sides); // 10
  const disputed = records.conflicts.map(({ questionId }) => questionId);
  for (const id of disputed) records = preferPeople(records, id); // 11
  return { records, notes };
}

/** Case 1. A loop arises when one side replaced A by B, and the other replaced B by A. */
function mergeHistory({ local, published }: Sides<Records>, notes: string[]): Records["history"] {
  const all = union(published.history, local.history, (entry) => entry.questionId);
  if (all === published.history) return all;
  const cyclic = idsOnCycles(all);
  const next = new Map(all.map((entry) => [entry.questionId, entry.replacedBy]));
  const kept = all.slice(published.history.length).filter(({ questionId }) => {
    if (!cyclic.has(questionId)) return true;
    // Dropping this entry opens the whole loop, so the loop's other entries can stay.
    let id = questionId;
    while (cyclic.delete(id)) id = next.get(id)!;
    notes.push(
      `question ${shortId(questionId)} is active again: its replacement was replaced by it elsewhere`,
    );
    return false;
  });
  return kept.length === 0 ? published.history : [...published.history, ...kept];
}

/** Case 2. A question whose local entry case 1 has dropped becomes active again. */
function mergeQuestions(
  { local, published }: Sides<Records>,
  history: Records["history"],
): Records["questions"] {
  if (local.questions === published.questions && local.history === published.history) {
    return published.questions;
  }
  const archived = new Set(history.map((entry) => entry.questionId));
  const isActive = ({ id }: { id: string }) => !archived.has(id);
  const stillActive = published.questions.every(isActive)
    ? published.questions
    : published.questions.filter(isActive);
  return union(
    stillActive,
    [...local.questions, ...local.history.map((entry) => entry.question)].filter(isActive),
    byId,
  );
}

/** Case 3. `rejected` holds the local answers that became conflicts. */
function mergeAnswers({ local, published }: Sides<Records>, notes: string[]): {
  answers: Records["answers"];
  rejected: Conflict[];
} {
  const rejected: Conflict[] = [];
  const added: [string, Answer][] = [];
  for (const [id, answer] of local.answers) {
    const accepted = published.answers.get(id);
    if (accepted === undefined) added.push([id, answer]);
    else if (!sameVerdict(answer, accepted)) {
      rejected.push(newConflict(id, answer));
      notes.push(
        `question ${shortId(id)} was answered differently first; the later answer is kept as a conflict`,
      );
    }
  }
  return {
    answers: added.length === 0 ? published.answers : new Map([...published.answers, ...added]),
    rejected,
  };
}

/** Case 4. What the local side noted about an answer that case 3 rejected must not stay on the accepted one. */
function mergeActivity(sides: Sides<Records>, rejected: readonly Conflict[]): Records["activity"] {
  const merged = mergeMaps(
    pickSides(sides, (side) => side.activity),
    (entries) => mergeMembers(entries, mergeActivityMember) as Activity,
  );
  if (rejected.length === 0) return merged;
  const activity = new Map(merged);
  for (const { id, questionId } of rejected) {
    const local = sides.local.activity.get(questionId);
    const published = sides.published.activity.get(questionId);
    if (local === undefined) continue;
    // The author of a rejected answer goes with it to its conflict.
    const author = attributionOf(sides.local, questionId);
    if (author.answeredBy ?? author.reportedBy) activity.set(id, { ...author, ...activity.get(id) });
    const kept = { ...activity.get(questionId) };
    if (published?.answeredBy === undefined) delete kept.answeredBy;
    if (published?.reportedBy === undefined) delete kept.reportedBy;
    // The local agent acted on the rejected answer, not the accepted one. If a correction set `handledAt`, it stays.
    const isReplaced = States.of(sides.local).replacement(questionId) !== undefined;
    if (published?.handledAt === undefined && !isReplaced) delete kept.handledAt;
    activity.set(questionId, kept);
  }
  return activity;
}

/** Case 4, for a member of an item's activity that both sides changed. */
function mergeActivityMember(sides: Sides<unknown>, member: string): unknown {
  if (member === "comments") {
    const { published = [], local = [] } = sides as Sides<readonly Comment[] | undefined>;
    return union(published, local, byId);
  }
  if (member === "commits" || member === "changed") {
    const { published = [], local = [] } = sides as Sides<readonly string[] | undefined>;
    return union(published, local, (text) => text);
  }
  // Other members, such as an author, are taken whole. Only `waiting` is merged further, as each session has a mark.
  if (member !== "waiting") return sides.published ?? sides.local;
  const waiting = mergeMembers(sides, publishedWins);
  return Object.keys(waiting).length === 0 ? undefined : waiting;
}

/** Case 5. It returns the published map itself if nothing changes, so that the file is not written. */
function mergePending(
  sides: Sides<Records>,
  answers: Records["answers"],
  activity: Records["activity"],
): Records["pending"] {
  const { pending: published } = sides.published;
  const pending = new Map<string, Answer>();
  for (const id of mergeMaps(pickSides(sides, (side) => side.pending), publishedWins).keys()) {
    const accepted = answers.get(id);
    if (accepted !== undefined && activity.get(id)?.handledAt === undefined) pending.set(id, accepted);
  }
  const unchanged = pending.size === published.size &&
    [...pending].every(([id, answer]) => sameJson(answer, published.get(id)));
  return unchanged ? published : pending;
}

/** Case 6, for a status that both sides changed. */
function laterStatus({ local, published }: Sides<Status | undefined>): Status | undefined {
  if (local === undefined || published === undefined) return undefined;
  return epochMs(local.updatedAt) > epochMs(published.updatedAt) ? local : published;
}

/** Case 10. Without it, an answer to a question that the other side has corrected would never be shown. */
function keepUnseenAnswers(records: Records, { local, published }: Sides<Records>): Records {
  for (const { questionId: id } of records.history) {
    const corrector = [published, local].find((side) => States.of(side).replacement(id) !== undefined)!;
    const other = corrector === published ? local : published;
    const latest = latestRevision(records, id);
    if (latest === id || States.of(other).replacement(id) !== undefined) continue;
    const seen = [corrector.answers.get(id), ...States.of(corrector).allConflicts(id)];
    for (const answer of currentAnswers(other, id)) {
      const known = [...seen, ...currentAnswers(records, latest)];
      if (known.some((each) => sameVerdict(answer, each))) continue;
      const conflict = newConflict(id, answer);
      const author = attributionOf(other, other.activity.has(conflict.id) ? conflict.id : id);
      records = addConflict(records, latest, answer, author);
    }
  }
  return records;
}
