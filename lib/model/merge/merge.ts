/**
 * The one merge of questionnaires. Its cases, in the order of the code:
 *
 * 1. History: union; the published link wins. Local links that would form a loop are dropped.
 * 2. Questions: union, published first; archived beats active.
 * 3. Answers: the published one is accepted; another choice or note becomes a conflict.
 * 4. Activity: member by member; where both sides set one, the published one stays. Comments, commits: union.
 * 5. Pending: three-way, then made to match the accepted answer, or dropped if that is handled.
 * 6. Status: three-way; a clear is kept, else the later update.
 * 7. Thoughts and conflicts: union. Claims and the page: three-way, the published side winning.
 * 8. Plugins' collections: see merge_collections.ts.
 * 9. An answer that one side's correction had not seen becomes a conflict with that correction.
 * 10. A conflict between a person's answer and an agent's report ends in the person's favour.
 */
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
  /** What a person should know about how it went. */
  notes: string[];
}

const byId = (record: { id: string }): string => record.id;
const publishedWins = <T>(sides: Sides<T>): T => sides.published;

export function mergeRecords(sides: Sides<Records>): Merged {
  const { local, published } = sides;
  const notes: string[] = [];
  const history = mergeHistory(sides, notes);
  const questions = mergeQuestions(sides, history);
  const { answers, rejected } = mergeAnswers(sides, notes);
  const activity = mergeActivity(sides, rejected);
  const records: Records = {
    history,
    questions,
    answers,
    activity,
    pending: mergePending(sides, answers, activity),
    status: mergeMaps(pickSides(sides, (side) => side.status), laterStatus),
    thoughts: union(published.thoughts, local.thoughts, byId),
    conflicts: union(published.conflicts, [...local.conflicts, ...rejected], byId),
    claims: mergeMaps(pickSides(sides, (side) => side.claims), publishedWins),
    page: mergeValue(pickSides(sides, (side) => side.page), publishedWins),
    collections: mergeCollections(pickSides(sides, (side) => side.collections), notes),
  };
  const merged = keepUnseenAnswers(records, sides);
  const disputed = merged.conflicts.map(({ questionId }) => questionId);
  return { records: disputed.reduce(preferPeople, merged), notes };
}

function mergeHistory({ local, published }: Sides<Records>, notes: string[]): Records["history"] {
  const all = union(published.history, local.history, (entry) => entry.questionId);
  if (all === published.history) return all;
  const cyclic = idsOnCycles(all);
  const next = new Map(all.map((entry) => [entry.questionId, entry.replacedBy]));
  const kept = all.slice(published.history.length).filter(({ questionId }) => {
    if (!cyclic.has(questionId)) return true;
    // One cut opens the whole cycle.
    for (let id = questionId; cyclic.delete(id);) id = next.get(id)!;
    notes.push(
      `question ${shortId(questionId)} is active again: its replacement was replaced by it elsewhere`,
    );
    return false;
  });
  return kept.length === 0 ? published.history : [...published.history, ...kept];
}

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

function mergeNested(sides: Sides<unknown>, member: string): unknown {
  if (member === "comments") {
    const { published = [], local = [] } = sides as Sides<readonly Comment[] | undefined>;
    return union(published, local, byId);
  }
  if (member === "commits" || member === "changed") {
    const { published = [], local = [] } = sides as Sides<readonly string[] | undefined>;
    return union(published, local, (text) => text);
  }
  // An author is one fact, but several sessions can wait at once.
  if (member !== "waiting") return sides.published ?? sides.local;
  const waiting = mergeMembers(sides, publishedWins);
  return Object.keys(waiting).length === 0 ? undefined : waiting;
}

function mergeActivity(sides: Sides<Records>, rejected: readonly Conflict[]): Records["activity"] {
  const merged = mergeMaps(
    pickSides(sides, (side) => side.activity),
    (entries) => mergeMembers(entries, mergeNested) as Activity,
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
    // Nobody has acted on the accepted answer. A correction's mark stays, as it has ended that answer too.
    const isReplaced = States.of(sides.local).replacement(questionId) !== undefined;
    if (published?.handledAt === undefined && !isReplaced) delete kept.handledAt;
    activity.set(questionId, kept);
  }
  return activity;
}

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

function laterStatus({ local, published }: Sides<Status | undefined>): Status | undefined {
  if (local === undefined || published === undefined) return undefined;
  return epochMs(local.updatedAt) > epochMs(published.updatedAt) ? local : published;
}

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
