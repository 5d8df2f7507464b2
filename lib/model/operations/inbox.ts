// The agents' queue: answers, thoughts and conflicts that nobody has dealt with yet.
import { Refusal } from "../../errors.ts";
import { attributionOf, updateActivity } from "../records/activity.ts";
import { refuseSuperseded } from "./asking.ts";
import { wasActedOn } from "./corrections.ts";
import type { ClaimKind } from "../records/fields.ts";
import { withoutEntry } from "../format/files.ts";
import { shortId } from "../records/ids.ts";
import { isAskedBy, isHeldBy, isOffered, type Recipient } from "./offers.ts";
import { isBlank, sameVerdict } from "../records/options.ts";
import { questionsById } from "../records/questions.ts";
import { type AnswerReport, reportAnswer, reportQuestion } from "../records/report.ts";
import { claimItem, claimKey } from "./sessions.ts";
import { isStandingNote } from "./standing_notes.ts";
import { type State, States } from "../records/states.ts";
import type { Answer, Attribution, Author, Records } from "../records/types.ts";

/** `answeredBy` and `reportedBy` say who gave `answer`. */
export interface InboxItem extends Attribution {
  kind: ClaimKind;
  /** What `done` takes: the id of the question, thought or conflict. */
  id: string;
  time: string;
  /** The session that has claimed this item, or another item of the same question. */
  owner: string | null;
  claimedAt?: string;
  askedBy?: Author;
  /** A thought's text. */
  text?: string;
  /** Of a thought that gives a person's reason for dismissing a question: that question, whose asker is `askedBy`. */
  dismisses?: string;
  /** A standing note, which needs no taking and no `done`. Its `state` is set once it has been withdrawn. */
  standing?: true;
  questionId?: string;
  title?: string;
  state?: State;
  /** The accepted answer. */
  answer?: AnswerReport;
  /** A conflict's answer. */
  rejected?: AnswerReport;
  /** Who gave that. */
  rejectedAuthor?: Attribution;
  /** The answer that this one corrects. */
  formerAnswer?: AnswerReport;
  replacedBy?: string;
  /** The agent that asked, where the item is not offered to the one that lists it. */
  leftFor?: string;
}

/** A question's answer and its conflicts are one piece of work, so a claim on any of them holds them all. */
function claimKeysOf(
  records: Records,
  { kind, id, questionId }: Pick<InboxItem, "kind" | "id" | "questionId">,
): string[] {
  if (questionId === undefined) return [claimKey(kind, id)];
  const conflicts = States.of(records).conflicts(questionId).map((conflict) =>
    claimKey("conflict", conflict.id)
  );
  return [claimKey(kind, id), claimKey("answer", questionId), ...conflicts];
}

/** Conflicts, then answers, then thoughts. `branch` is the data branch that holds `records`. */
export function inboxItems(records: Records, branch: string | undefined): InboxItem[] {
  const states = States.of(records);
  const questions = questionsById(records);
  const items: InboxItem[] = [];
  const add = (item: Omit<InboxItem, "owner">) => {
    const { home = branch, askedBy: author, dismisses } = records.activity.get(item.questionId ?? item.id) ??
      {};
    const askedBy = dismisses === undefined ? author : records.activity.get(dismisses)?.askedBy;
    if (records.activity.get(item.id)?.handledAt !== undefined || (branch !== undefined && home !== branch)) {
      return;
    }
    const claim = claimKeysOf(records, item).map((key) => records.claims.get(key)).find((claim) =>
      claim !== undefined
    );
    items.push({ ...item, owner: claim?.sessionId ?? null, claimedAt: claim?.claimedAt, askedBy, dismisses });
  };
  const about = (questionId: string) => {
    const { title, state, answer, formerAnswer, replacedBy } = reportQuestion(records, questionId);
    return {
      questionId,
      title,
      state,
      ...attributionOf(records, questionId),
      ...(replacedBy ? { answer: formerAnswer ?? answer, replacedBy } : { answer, formerAnswer }),
    };
  };
  for (const conflict of records.conflicts) {
    const { id, questionId, time } = conflict;
    if (states.state(questionId) !== "conflict" || !states.conflicts(questionId).includes(conflict)) continue;
    add({
      kind: "conflict",
      id,
      time,
      ...about(questionId),
      rejected: reportAnswer(questions.get(questionId)!, conflict),
      rejectedAuthor: attributionOf(records, id),
    });
  }
  for (const [id, answer] of records.pending) {
    if (!isBlank(answer)) add({ kind: "answer", id, time: answer.time, ...about(id) });
  }
  for (const { id, text, createdAt } of records.thoughts) {
    if (!isStandingNote(records, id)) add({ kind: "thought", id, time: createdAt, text });
  }
  return items;
}

export interface Taking {
  recipient: Recipient;
  /** One item in particular. */
  id?: string;
  /** Take it even from another session. */
  takeOver?: boolean;
}

/** Claims an item that is offered, those for the session's own questions first. No item means there is none to take. */
export function takeItem(
  records: Records,
  branch: string | undefined,
  taking: Taking,
  now: Date,
): { records: Records; item?: InboxItem } {
  const { recipient, id, takeOver } = taking;
  const { session } = recipient;
  const items = inboxItems(records, branch);
  const free = items.filter((item) => item.owner === null && isOffered(item, recipient));
  const item = id === undefined
    ? free.find((item) => isAskedBy(item.askedBy, session)) ?? free[0]
    : items.find((item) => item.id === id && (item.owner === null || isHeldBy(item, session) || takeOver));
  if (item === undefined) return { records };
  let { claims } = records;
  for (const key of claimKeysOf(records, item)) {
    if (claims.get(key)?.sessionId !== session) claims = withoutEntry(claims, key);
  }
  if (claims !== records.claims) records = { ...records, claims };
  records = claimItem(records, { kind: item.kind, itemId: item.id, sessionId: session }, now);
  return {
    records,
    item: { ...item, owner: session, claimedAt: records.claims.get(claimKey(item.kind, item.id))!.claimedAt },
  };
}

export function kindOf(records: Records, id: string): ClaimKind {
  if (questionsById(records).has(id)) return "answer";
  return records.thoughts.some((thought) => thought.id === id) ? "thought" : "conflict";
}

/** With a `session`, another session's claim is respected. */
export function refuseFinish(records: Records, id: string, session: string | undefined): void {
  const kind = kindOf(records, id);
  if (kind === "answer" && States.of(records).decision(id) === undefined) {
    refuseSuperseded(records, id);
    throw new Refusal(`question ${shortId(id)} has no answer to be done with`, {
      hint: `If it no longer matters, run \`idd withdraw ${shortId(id)}\`.`,
    });
  }
  const owner = records.claims.get(claimKey(kind, id))?.sessionId;
  const askedBy = records.activity.get(id)?.askedBy;
  if (session === undefined || owner === undefined || isHeldBy({ owner, askedBy }, session)) return;
  throw new Refusal(`${kind} ${shortId(id)} is claimed by ${owner}`, {
    code: "claimed",
    hint: `If that session is gone, run \`idd inbox --take-over ${shortId(id)} --session ${session}\` first.`,
  });
}

export interface Commit {
  id: string;
  files: readonly string[];
}

/** The files are kept by name, so that they outlast a squash or a rebase. */
export function recordCommit(records: Records, id: string, commit: Commit | undefined): Records {
  if (commit === undefined || !questionsById(records).has(id)) return records;
  const { commits = [], changed = [] } = records.activity.get(id) ?? {};
  return updateActivity(records, id, {
    commits: [...new Set([...commits, commit.id])],
    changed: [...new Set([...changed, ...commit.files])],
  });
}

/** Marks an item handled and releases it. If the accepted answer is not the one acted on, its work remains. */
export function finishItem(records: Records, id: string, time: string, actedOn?: Answer): Records {
  const kind = kindOf(records, id);
  const isThatItem = kind === "answer"
    ? actedOn !== undefined && sameVerdict(actedOn, records.answers.get(id))
    : kind === "thought" || records.conflicts.some((conflict) => conflict.id === id);
  if (!isThatItem || isStandingNote(records, id)) return records;
  const pending = withoutEntry(records.pending, id);
  const claims = withoutEntry(records.claims, claimKey(kind, id));
  if (pending !== records.pending || claims !== records.claims) records = { ...records, pending, claims };
  if (!wasActedOn(records, id)) records = updateActivity(records, id, { handledAt: time });
  // A settlement may have confirmed the answer meanwhile.
  const next = States.of(records).replacement(id);
  return next && records.activity.get(next)?.corrects === id
    ? finishItem(records, next, time, actedOn)
    : records;
}
