// The rules for when an open question causes a notification on a team server, and who gets it.
import {
  addresseeOf,
  isAddressedTo,
  notificationReason,
  threadOf,
} from "../../../model/operations/comments.ts";
import type { Question, Records } from "../../../model/records/types.ts";
import type { Person } from "../person.ts";

export const REMIND_AFTER_MS = 15 * 60_000;

/** An event that people should hear of: a question was asked, a comment needs attention, or a reminder is due. */
export interface Trigger {
  /** Identifies the event within its question, so that it causes only one notification. */
  key: string;
  /** Why people are told. It is left out when the question is new. */
  reason?: string;
  /** The name of the one person whom it concerns, if there is one. */
  addressee?: string;
  /** Set when the addressee asked back through this server, so that a namesake is not notified in their place. */
  addresseeId?: string;
}

export interface QuestionStatus {
  /** How long ago the server first saw the question. */
  seenForMs: number;
  /** True if an agent is waiting for the answer. */
  isBlocking: boolean;
}

/** Returns all of a question's triggers so far, oldest first. */
export function triggersOf(records: Records, question: Question, status: QuestionStatus): Trigger[] {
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
    triggers.push({ key: comment.id, reason, addressee: concerned, addresseeId: askedBackBy?.id });
  }

  if (needsAnswer && status.isBlocking && status.seenForMs >= REMIND_AFTER_MS) {
    triggers.push({ key: "reminded", reason: "an agent is still waiting", addressee });
  }
  return triggers;
}

/**
 * Chooses whom to notify among those who may read the question: its addressee or, if there is none who can be
 * reached, everybody who wants to hear of all questions.
 */
export function recipientsOf({ addressee, addresseeId }: Trigger, readers: readonly Person[]): Person[] {
  const matches = readers.filter(({ id, name }) =>
    addresseeId === undefined ? isAddressedTo(addressee, name) : id === addresseeId
  );
  // A question for "Bo" goes to Bo rather than to Bo Li.
  const exactMatches = matches.filter(({ name }) => isAddressedTo(name, addressee!));
  const addressees = exactMatches.length > 0 ? exactMatches : matches;
  const reachable = addressees.filter(isReachable);
  if (reachable.length > 0) return reachable;
  return readers.filter((person) => isReachable(person) && !person.onlyMine);
}

const isReachable = ({ channels = [] }: Person): boolean => channels.length > 0;
