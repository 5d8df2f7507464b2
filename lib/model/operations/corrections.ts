// Correcting an answer. An accepted answer is permanent, so a correction supersedes the question by a revision: a
// copy with a new id, which takes the new answer. People see a question and its revisions as one question.
import { updateActivity } from "../records/activity.ts";
import { acceptAnswer } from "./answers.ts";
import { withEntry, withoutEntry } from "../format/files.ts";
import { sameVerdict } from "../records/options.ts";
import { archiveQuestion, newQuestion, questionsById } from "../records/questions.ts";
import { claimKey } from "./sessions.ts";
import { States } from "../records/states.ts";
import type { Answer, Attribution, Question, Records } from "../records/types.ts";

/** Returns the id of a question's last revision. A replacement that an agent asked is not a revision. */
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

/** Returns the ids of a question and of its earlier revisions, the newest first. */
export function revisionsUpTo(records: Records, id: string): string[] {
  const ids = new Set([id]);
  const questions = questionsById(records);
  // The loop also visits the ids that it adds.
  for (const each of ids) {
    const { corrects = "" } = records.activity.get(each) ?? {};
    if (questions.has(corrects)) ids.add(corrects);
  }
  return [...ids];
}

/**
 * Whether an agent has acted on the answer. `handledAt` alone does not tell, because a correction sets it too, to
 * the correction's own time.
 */
export function wasActedOn(records: Records, id: string): boolean {
  const { handledAt } = records.activity.get(id) ?? {};
  const next = States.of(records).replacement(id) ?? "";
  const isCorrected = records.activity.get(next)?.corrects === id;
  return handledAt !== undefined && !(isCorrected && handledAt === records.answers.get(next)?.time);
}

/**
 * Returns the earlier revision whose answer an agent must be told to give up. That is the last different answer that
 * reached an agent, or else the last different one.
 */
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

/** Makes a revision. Its id depends only on the question, so two people who correct it at once make the same one. */
function nextRevision(records: Records, old: Question, now: Date): Question {
  for (let revision = (old.revision ?? 1) + 1;; revision++) {
    const next = newQuestion(old.branchHash, { ...old, revision }, now);
    if (!questionsById(records).has(next.id)) return next;
  }
}

/** Supersedes the question `old` by a revision with this answer, and moves the work in the inbox over to it. */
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

  // The claims on the old answer and its conflicts end. If the answer is the same, its claim moves to the revision.
  let claims = withoutEntry(records.claims, claimKey("answer", old.id));
  for (const { id } of States.of(before).conflicts(old.id)) {
    claims = withoutEntry(claims, claimKey("conflict", id));
  }
  if (confirms && claim !== undefined) claims = withEntry(claims, claimKey("answer", next.id), claim);

  // An answer that has been acted on does not become pending again by being confirmed.
  let pending = withoutEntry(records.pending, old.id);
  if (confirms && !before.pending.has(old.id)) {
    pending = withoutEntry(pending, next.id);
    records = updateActivity(records, next.id, { handledAt });
  }
  return { ...records, claims, pending };
}
