// The stored marks that say which sessions are waiting for which questions. A mark is kept in the question's
// activity, and a session that has any is also given the status `blocked`.
import { updateActivity } from "../records/activity.ts";
import { withEntry, withoutEntry } from "../format/files.ts";
import { questionsById } from "../records/questions.ts";
import { States } from "../records/states.ts";
import type { Records } from "../records/types.ts";

/** What a `wait` operation holds. */
export interface WaitMarks {
  session: string;
  /** The questions that it waits for from now on. */
  ids: readonly string[];
  /** The questions that it no longer waits for. */
  stopped: readonly string[];
}

export function isWaitingFor(records: Records, session: string, id: string): boolean {
  return Object.hasOwn(records.activity.get(id)?.waiting ?? {}, session);
}

/** Removes one mark. The session's status goes with its last mark, so that the status file does not keep growing. */
function stopWaiting(records: Records, session: string, id: string): Records {
  if (!isWaitingFor(records, session, id)) return records;
  const others = Object.entries(records.activity.get(id)!.waiting!).filter(([other]) => other !== session);
  const after = updateActivity(records, id, { waiting: Object.fromEntries(others) });
  const isBlocked = [...after.activity.keys()].some((other) => isWaitingFor(after, session, other));
  return isBlocked ? after : { ...after, status: withoutEntry(after.status, session) };
}

/** Removes all marks from a question that is no longer open. */
export function releaseWaiters(records: Records, id: string): Records {
  return Object.keys(records.activity.get(id)?.waiting ?? {})
    .reduce((records, session) => stopWaiting(records, session, id), records);
}

/** Applies a `wait` operation. Only a question that is still open gets a mark. */
export function markWaiting(records: Records, { session, ids, stopped }: WaitMarks, time: string): Records {
  const open = ids.filter((id) => questionsById(records).has(id) && States.of(records).state(id) === "open");
  for (const id of stopped.filter((id) => !open.includes(id))) records = stopWaiting(records, session, id);
  for (const id of open) {
    records = updateActivity(records, id, {
      waiting: { ...records.activity.get(id)?.waiting, [session]: time },
    });
  }
  const status = { blocked: true, updatedAt: time };
  return open.length === 0 || records.status.get(session)?.updatedAt === time
    ? records
    : { ...records, status: withEntry(records.status, session, status) };
}
