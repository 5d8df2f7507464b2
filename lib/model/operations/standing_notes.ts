// Standing notes. A standing note is a thought that no agent takes from the inbox. Every agent is shown it once,
// until a person withdraws it.
import { updateActivity } from "../records/activity.ts";
import type { Author, Records, Thought } from "../records/types.ts";
import { addThought } from "./thoughts.ts";

export function isStandingNote({ activity }: Records, id: string): boolean {
  return activity.get(id)?.standing === true;
}

/** Returns the standing notes, including withdrawn ones that have not been sealed yet. */
export function standingNotes(records: Records): Thought[] {
  return records.thoughts.filter(({ id }) => isStandingNote(records, id));
}

export function addStandingNote(records: Records, thought: Thought, author: Author): Records {
  return updateActivity(addThought(records, thought, author), thought.id, { standing: true });
}

/** Withdraws a standing note. It is also marked as handled, because only handled thoughts are ever sealed. */
export function withdrawNote(records: Records, id: string, time: string): Records {
  if (!isStandingNote(records, id)) return records;
  const { withdrawnAt = time, handledAt = time } = records.activity.get(id)!;
  return updateActivity(records, id, { withdrawnAt, handledAt });
}
