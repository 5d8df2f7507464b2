// The marks that say which sessions are blocked on which questions.
import { updateActivity } from "../records/activity.ts";
import { withEntry, withoutEntry } from "../format/files.ts";
import { questionsById } from "../records/questions.ts";
import { States } from "../records/states.ts";
import type { Records } from "../records/types.ts";

export interface Waiting {
  session: string;
  /** The questions that it waits for from now on. */
  ids: readonly string[];
  /** Those that it waits for no longer. */
  stopped: readonly string[];
}

export function isWaitingFor(records: Records, session: string, id: string): boolean {
  return Object.hasOwn(records.activity.get(id)?.waiting ?? {}, session);
}

/** A session that waits for nothing has no status, so the file does not grow with every session there has been. */
function stopWaiting(records: Records, session: string, id: string): Records {
  if (!isWaitingFor(records, session, id)) return records;
  const others = Object.entries(records.activity.get(id)!.waiting!).filter(([other]) => other !== session);
  const after = updateActivity(records, id, { waiting: Object.fromEntries(others) });
  const isBlocked = [...after.activity.keys()].some((other) => isWaitingFor(after, session, other));
  return isBlocked ? after : { ...after, status: withoutEntry(after.status, session) };
}

export function releaseWaiters(records: Records, id: string): Records {
  return Object.keys(records.activity.get(id)?.waiting ?? {})
    .reduce((records, session) => stopWaiting(records, session, id), records);
}

export function markWaiting(records: Records, { session, ids, stopped }: Waiting, time: string): Records {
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
