// An accepted answer is permanent, so a correction replaces the question by a revision that takes the new answer.
import { updateActivity } from "../records/activity.ts";
import { acceptAnswer } from "./answers.ts";
import { withEntry, withoutEntry } from "../format/files.ts";
import { sameVerdict } from "../records/options.ts";
import { archiveQuestion, newQuestion, questionsById } from "../records/questions.ts";
import { claimKey } from "./sessions.ts";
import { States } from "../records/states.ts";
import type { Answer, Attribution, Question, Records } from "../records/types.ts";

/** The last revision of a question. To a person, they are all one question. */
export function latestRevision(records: Records, id: string): string {
  const states = States.of(records);
  let next = states.replacement(id);
  while (next !== undefined && records.activity.get(next)?.corrects === id) {
    id = next;
    next = states.replacement(id);
  }
  return id;
}

/** What a later revision did to an answer: it ended a conflict, gave the same answer again, or gave another. */
export type RevisionKind = "settled" | "confirmed" | "corrected";

export function revisionKind(records: Records, earlier: string, later: string): RevisionKind {
  const states = States.of(records);
  if (states.conflicts(earlier).length > 0) return "settled";
  const answer = states.decision(earlier);
  return answer !== undefined && sameVerdict(answer, states.decision(later)) ? "confirmed" : "corrected";
}

/** A question and those that it corrects, the newest first. */
export function revisionsUpTo(records: Records, id: string): string[] {
  const ids = new Set([id]);
  const questions = questionsById(records);
  for (const each of ids) {
    const { corrects = "" } = records.activity.get(each) ?? {};
    if (questions.has(corrects)) ids.add(corrects);
  }
  return [...ids];
}

/** A correction marks the answer before it as handled at its own time, which is no act of an agent's. */
export function wasActedOn(records: Records, id: string): boolean {
  const { handledAt } = records.activity.get(id) ?? {};
  const next = States.of(records).replacement(id) ?? "";
  const isCorrected = records.activity.get(next)?.corrects === id;
  return handledAt !== undefined && !(isCorrected && handledAt === records.answers.get(next)?.time);
}

/** The revision whose answer this one overturns: the last that an agent acted on or was given, or else the last. */
export function overturnedRevision(records: Records, id: string): string | undefined {
  const answer = records.answers.get(id);
  const differing = revisionsUpTo(records, id).slice(1).filter((earlier) => {
    const decision = States.of(records).decision(earlier);
    return decision !== undefined && !sameVerdict(decision, answer);
  });
  const reachedAgent = (earlier: string) =>
    wasActedOn(records, earlier) || records.activity.get(earlier)?.givenAt !== undefined;
  // An agent that was given none of them still goes on with what it assumed.
  const hasAssumed = questionsById(records).get(id)?.assume !== undefined;
  return differing.find(reachedAgent) ?? (hasAssumed ? undefined : differing[0]);
}

/** The revision's id depends only on the question, so two people who correct it at once meet on one record. */
function nextRevision(records: Records, old: Question, now: Date): Question {
  for (let revision = (old.revision ?? 1) + 1;; revision++) {
    const next = newQuestion(old.branchHash, { ...old, revision }, now);
    if (!questionsById(records).has(next.id)) return next;
  }
}

export function correctAnswer(before: Records, old: Question, answer: Answer, by: Attribution): Records {
  const now = new Date(answer.time);
  const next = nextRevision(before, old, now);
  const activity = before.activity.get(old.id) ?? {};
  const { askedBy, markdown, quotes, home, handledAt = answer.time, givenAt } = activity;
  const claim = before.claims.get(claimKey("answer", old.id));
  const confirms = sameVerdict(answer, before.answers.get(old.id));

  let records = archiveQuestion({ ...before, questions: [...before.questions, next] }, old.id, next.id, now);
  records = acceptAnswer(records, next.id, answer);
  records = updateActivity(records, next.id, { askedBy, markdown, quotes, ...by, corrects: old.id, home });
  records = updateActivity(records, old.id, { handledAt, givenAt: givenAt ?? claim?.claimedAt });

  // No agent should go on with the old answer or its conflicts. One that works on the same answer keeps it.
  let claims = withoutEntry(records.claims, claimKey("answer", old.id));
  for (const { id } of States.of(before).conflicts(old.id)) {
    claims = withoutEntry(claims, claimKey("conflict", id));
  }
  if (confirms && claim !== undefined) claims = withEntry(claims, claimKey("answer", next.id), claim);
  let pending = withoutEntry(records.pending, old.id);
  if (confirms && !before.pending.has(old.id)) {
    pending = withoutEntry(pending, next.id);
    records = updateActivity(records, next.id, { handledAt });
  }
  return { ...records, claims, pending };
}
