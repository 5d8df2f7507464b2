// When an open question calls for a notice, and for whom.
import { addresseeOf, isAddressedTo, reasonToTell, threadOf } from "../../model/comments.ts";
import type { Question, Records } from "../../model/types.ts";
import type { Person } from "./people.ts";

export const REMIND_AFTER_MS = 15 * 60_000;
const REMINDER = "an agent is still waiting";

export interface Occasion {
  /** The same whenever it is worked out again. */
  key: string;
  /** Absent when the question is new. */
  reason?: string;
  /** The name of the one person whom it concerns, if there is one. */
  addressee?: string;
}

/** The oldest first. `seenForMs` is how long the server has known the question, and `isBlocking` whether an agent waits. */
export function occasionsFor(
  records: Records,
  question: Question,
  { seenForMs, isBlocking }: { seenForMs: number; isBlocking: boolean },
): Occasion[] {
  const thread = threadOf(records, question.id);
  const addressee = addresseeOf(question, thread);
  const occasions: Occasion[] = question.assume === undefined ? [{ key: "asked", addressee }] : [];
  for (const [at, comment] of thread.entries()) {
    const reason = reasonToTell(comment);
    const lastPerson = thread.slice(0, at).findLast(({ from }) => from === "person");
    const concerned = comment.to ?? lastPerson?.to ?? lastPerson?.by.user ?? addressee;
    if (reason !== undefined) occasions.push({ key: comment.id, reason, addressee: concerned });
  }
  if (isBlocking && question.assume === undefined && seenForMs >= REMIND_AFTER_MS) {
    occasions.push({ key: "reminded", reason: REMINDER, addressee });
  }
  return occasions;
}

/** Of those who may read it: the addressee, or where a notice cannot reach them, all who asked for every question. */
export function audienceOf({ addressee }: Occasion, readers: readonly Person[]): Person[] {
  const reachable = readers.filter(({ notices }) => notices !== undefined);
  const fitting = readers.filter(({ name }) => isAddressedTo(addressee, name));
  // "Bo" is Bo rather than Bo Li.
  const exact = fitting.filter(({ name }) => isAddressedTo(name, addressee!));
  const named = (exact.length > 0 ? exact : fitting).filter((person) => reachable.includes(person));
  return named.length > 0 ? named : reachable.filter(({ notices }) => !notices!.onlyMine);
}
