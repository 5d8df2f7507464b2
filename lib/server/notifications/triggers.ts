// The rules for when a question causes a notification from a server, and whom it concerns.
import { addresseeOf, notificationReason, threadOf } from "../../model/operations/comments.ts";
import { attributionOf } from "../../model/records/activity.ts";
import { States } from "../../model/records/states.ts";
import type { Author, Question, Records } from "../../model/records/types.ts";
import type { Envelope } from "../../notify/queue.ts";

export const REMIND_AFTER_MS = 15 * 60_000;

/** An event that people should hear of: a question was asked, a comment needs attention, a reminder is due, or answers conflict. */
export interface Trigger {
  /** Identifies the event within its question, so that it causes only one notification. */
  key: string;
  /** Why people are told. It is left out when the question is new. */
  reason?: string;
  /** The name of the one person whom it concerns, if there is one. */
  addressee?: string;
  /** Set when the addressee asked back through this server, so that a namesake is not notified in their place. */
  addresseeId?: string;
  /** The name of the person who handed the question over. */
  causedBy?: string;
  /** Set for a conflict, which concerns only the people who gave these answers. */
  answeredBy?: readonly Author[];
}

/** Returns what the queue needs to know of a trigger. */
export function whyOf({ reason, answeredBy }: Trigger): Pick<Envelope, "reason" | "isConflict"> {
  return { reason, isConflict: answeredBy && true };
}

export interface QuestionStatus {
  /** How long ago the server first saw the question. */
  seenForMs: number;
  /** True if an agent is waiting for the answer. */
  isBlocking: boolean;
}

/** Each late answer is a trigger, for all whose answers are in dispute. */
function conflictTriggers(records: Records, { id }: Question): Trigger[] {
  const lateIds = States.of(records).conflicts(id).map((conflict) => conflict.id);
  const answeredBy = [id, ...lateIds].flatMap((each) => attributionOf(records, each).answeredBy ?? []);
  return lateIds.map((key) => ({ key, reason: "your answer is in conflict", answeredBy }));
}

/** Returns all of a question's triggers so far, oldest first. */
export function triggersOf(records: Records, question: Question, status: QuestionStatus): Trigger[] {
  if (States.of(records).state(question.id) === "conflict") return conflictTriggers(records, question);
  const thread = threadOf(records, question.id);
  const addressee = addresseeOf(question, thread);
  // An agent that has stated an assumption goes on working, so nobody needs to be interrupted.
  const needsAnswer = question.assume === undefined;
  const triggers: Trigger[] = needsAnswer ? [{ key: "asked", addressee }] : [];

  for (const [index, comment] of thread.entries()) {
    const reason = notificationReason(comment);
    if (reason === undefined) continue;
    const lastByPerson = thread.slice(0, index).findLast(({ from }) => from === "person");
    const handedTo = comment.to ?? lastByPerson?.to;
    const askedBackBy = handedTo === undefined ? lastByPerson?.by : undefined;
    const concerned = handedTo ?? askedBackBy?.user ?? addressee;
    const causedBy = comment.from === "person" ? comment.by.user : undefined;
    triggers.push({ key: comment.id, reason, addressee: concerned, addresseeId: askedBackBy?.id, causedBy });
  }

  if (needsAnswer && status.isBlocking && status.seenForMs >= REMIND_AFTER_MS) {
    triggers.push({ key: "reminded", reason: "an agent is still waiting", addressee });
  }
  return triggers;
}
