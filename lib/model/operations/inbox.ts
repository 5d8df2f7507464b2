// The inbox: the answers, thoughts and conflicts that agents have yet to act on. An agent takes an item, which
// claims it for the agent's session, and finishes it with `idd done`. offers.ts says who is offered which item.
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

/** One piece of work for an agent. `answeredBy` and `reportedBy` say who gave `answer`. */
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
  /** If the thought gives a reason for dismissing a question, that question's id. `askedBy` is then its asker. */
  dismisses?: string;
  /** Set for a standing note, which is neither taken nor finished. Its `state` is set once it has been withdrawn. */
  standing?: true;
  questionId?: string;
  title?: string;
  state?: State;
  /** The accepted answer. */
  answer?: AnswerReport;
  /** A conflict's answer. */
  rejected?: AnswerReport;
  /** Who gave the rejected answer. */
  rejectedAuthor?: Attribution;
  /** The answer that this one corrects. */
  formerAnswer?: AnswerReport;
  replacedBy?: string;
  /** The name of the agent that asked, if the item is not offered to the agent that lists it. */
  leftFor?: string;
}

/**
 * Returns the keys of the claims that hold an item. A question's answer and its conflicts are one piece of work, so
 * a claim on any of them holds them all.
 */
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

type UnclaimedItem = Omit<InboxItem, "owner">;

/** Returns the members that an answer's item and a conflict's item have in common. */
function questionMembers(records: Records, questionId: string): Partial<UnclaimedItem> {
  const { title, state, answer, formerAnswer, replacedBy } = reportQuestion(records, questionId);
  // The report of a replaced question has its replacement's answer, but the item is about its own.
  const answers = replacedBy ? { answer: formerAnswer ?? answer, replacedBy } : { answer, formerAnswer };
  return { questionId, title, state, ...attributionOf(records, questionId), ...answers };
}

/** Whether an item is still to be dealt with on this data branch. `reconcile` may have moved it to another. */
function isOutstanding(records: Records, item: UnclaimedItem, branch: string | undefined): boolean {
  if (records.activity.get(item.id)?.handledAt !== undefined) return false;
  const home = records.activity.get(item.questionId ?? item.id)?.home;
  return branch === undefined || home === undefined || home === branch;
}

function withOwnerAndAsker(records: Records, item: UnclaimedItem): InboxItem {
  const { askedBy: author, dismisses } = records.activity.get(item.questionId ?? item.id) ?? {};
  const askedBy = dismisses === undefined ? author : records.activity.get(dismisses)?.askedBy;
  const claims = claimKeysOf(records, item).map((key) => records.claims.get(key));
  const claim = claims.find((each) => each !== undefined);
  return { ...item, owner: claim?.sessionId ?? null, claimedAt: claim?.claimedAt, askedBy, dismisses };
}

/** Lists the conflicts, then the answers, then the thoughts. `branch` is the data branch that holds `records`. */
export function inboxItems(records: Records, branch: string | undefined): InboxItem[] {
  const states = States.of(records);
  const questions = questionsById(records);
  const items: InboxItem[] = [];
  const add = (item: UnclaimedItem) => {
    if (isOutstanding(records, item, branch)) items.push(withOwnerAndAsker(records, item));
  };
  for (const conflict of records.conflicts) {
    const { id, questionId, time } = conflict;
    if (states.state(questionId) !== "conflict" || !states.conflicts(questionId).includes(conflict)) continue;
    add({
      kind: "conflict",
      id,
      time,
      ...questionMembers(records, questionId),
      rejected: reportAnswer(questions.get(questionId)!, conflict),
      rejectedAuthor: attributionOf(records, id),
    });
  }
  for (const [id, answer] of records.pending) {
    if (!isBlank(answer)) add({ kind: "answer", id, time: answer.time, ...questionMembers(records, id) });
  }
  for (const { id, text, createdAt } of records.thoughts) {
    if (!isStandingNote(records, id)) add({ kind: "thought", id, time: createdAt, text });
  }
  return items;
}

export interface Taking {
  recipient: Recipient;
  /** The item to take. Without it, one is chosen. */
  id?: string;
  /** Whether to take the item even if another session has claimed it. */
  takeOver?: boolean;
}

/** Claims an item for a session, and prefers the answers to its own questions. `item` is absent if none is free. */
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

/** Says what an id names. An id that is neither a question nor a thought is taken for a conflict. */
export function kindOf(records: Records, id: string): ClaimKind {
  if (questionsById(records).has(id)) return "answer";
  return records.thoughts.some((thought) => thought.id === id) ? "thought" : "conflict";
}

/** Throws if the item has no answer yet, or if a `session` is given and another session has claimed the item. */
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

/** The commit of the code that carried out an answer, and the files that it changed. */
export interface CodeCommit {
  id: string;
  files: readonly string[];
}

/** Records a commit on its question. The files' names are stored too, so that they outlast a squash or a rebase. */
export function recordCommit(records: Records, id: string, commit: CodeCommit | undefined): Records {
  if (commit === undefined || !questionsById(records).has(id)) return records;
  const { commits = [], changed = [] } = records.activity.get(id) ?? {};
  return updateActivity(records, id, {
    commits: [...new Set([...commits, commit.id])],
    changed: [...new Set([...changed, ...commit.files])],
  });
}

/**
 * Marks an item as handled and releases its claim. `actedOn` is the answer that the agent acted on. If the accepted
 * answer is another by now, the item stays in the inbox.
 */
export function finishItem(records: Records, id: string, time: string, actedOn?: Answer): Records {
  const kind = kindOf(records, id);
  const isFinished = kind === "answer"
    ? actedOn !== undefined && sameVerdict(actedOn, records.answers.get(id))
    : kind === "thought" || records.conflicts.some((conflict) => conflict.id === id);
  if (!isFinished || isStandingNote(records, id)) return records;
  const pending = withoutEntry(records.pending, id);
  const claims = withoutEntry(records.claims, claimKey(kind, id));
  if (pending !== records.pending || claims !== records.claims) records = { ...records, pending, claims };
  if (!wasActedOn(records, id)) records = updateActivity(records, id, { handledAt: time });
  // A revision may have confirmed the same answer meanwhile, and is then finished too.
  const next = States.of(records).replacement(id);
  return next && records.activity.get(next)?.corrects === id
    ? finishItem(records, next, time, actedOn)
    : records;
}
