// A standing note is a thought that no agent takes: each of them is told it once, until a person withdraws it.
import { updateActivity } from "../records/activity.ts";
import type { Records, Thought } from "../records/types.ts";

export function isStandingNote({ activity }: Records, id: string): boolean {
  return activity.get(id)?.standing === true;
}

/** Those that have been withdrawn too, until they are sealed. */
export function standingNotes(records: Records): Thought[] {
  return records.thoughts.filter(({ id }) => isStandingNote(records, id));
}

/** It also counts as handled, so that it is sealed in time. */
export function withdrawNote(records: Records, id: string, time: string): Records {
  if (!isStandingNote(records, id)) return records;
  const { withdrawnAt = time, handledAt = time } = records.activity.get(id)!;
  return updateActivity(records, id, { withdrawnAt, handledAt });
}
