// Reads and updates an item's activity: who asked and who answered it, its comments, and when it was dealt with.
// An item is a question, a thought or a conflict.
import { withEntry, withoutEntry } from "../format/files.ts";
import { sameJson } from "../format/json.ts";
import type { Activity, Attribution, Author, Records } from "./types.ts";

function withoutEmptyMembers<T extends object>(object: T): T {
  const isEmpty = (value: unknown) =>
    value === undefined || (typeof value === "object" && Object.keys(value!).length === 0);
  return Object.fromEntries(Object.entries(object).filter(([, value]) => !isEmpty(value))) as T;
}

/** Returns the author as it is stored, without undefined members. */
export function author(parts: Author): Author {
  return withoutEmptyMembers(parts);
}

/** Whether two authors are one actor. A server's people are known by their ids, and git's users only by name. */
export function isSameActor(a: Author, b: Author): boolean {
  if (a.issuer !== b.issuer) return false;
  return a.issuer === undefined ? a.user === b.user : a.id === b.id;
}

/** Returns who gave a question's accepted answer, or a conflict. If a merge stored both, the person counts. */
export function attributionOf(records: Records, id: string): Attribution {
  const { answeredBy, reportedBy } = records.activity.get(id) ?? {};
  if (answeredBy !== undefined) return { answeredBy };
  return reportedBy === undefined ? {} : { reportedBy };
}

/** Whether an agent reported the answer, so that it is unconfirmed. */
export function isReported(records: Records, id: string): boolean {
  return attributionOf(records, id).reportedBy !== undefined;
}

/** Sets some members of an item's activity. A member that is undefined or empty is removed. */
export function updateActivity(records: Records, id: string, change: Activity): Records {
  const before = records.activity.get(id) ?? {};
  const after = withoutEmptyMembers({ ...before, ...change });
  if (sameJson(before, after)) return records;
  const isEmpty = Object.keys(after).length === 0;
  return {
    ...records,
    activity: isEmpty ? withoutEntry(records.activity, id) : withEntry(records.activity, id, after),
  };
}
