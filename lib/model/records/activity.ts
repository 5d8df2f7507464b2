import { withEntry, withoutEntry } from "../format/files.ts";
import { sameJson } from "../format/json.ts";
import type { Activity, Attribution, Author, Records } from "./types.ts";

function withoutEmptyMembers<T extends object>(object: T): T {
  const isEmpty = (value: unknown) =>
    value === undefined || (typeof value === "object" && Object.keys(value!).length === 0);
  return Object.fromEntries(Object.entries(object).filter(([, value]) => !isEmpty(value))) as T;
}

export function author(parts: Author): Author {
  return withoutEmptyMembers(parts);
}

/** Whether two authors are one actor. A server's people are known by their ids, and git's users only by name. */
export function isSameActor(a: Author, b: Author): boolean {
  if (a.issuer !== b.issuer) return false;
  return a.issuer === undefined ? a.user === b.user : a.id === b.id;
}

/** Who gave a question's accepted answer, or a conflict. After a merge both may be stored; the person then counts. */
export function attributionOf(records: Records, id: string): Attribution {
  const { answeredBy, reportedBy } = records.activity.get(id) ?? {};
  if (answeredBy !== undefined) return { answeredBy };
  return reportedBy === undefined ? {} : { reportedBy };
}

export function isReported(records: Records, id: string): boolean {
  return attributionOf(records, id).reportedBy !== undefined;
}

/** Sets some members of an item's activity; undefined removes one. */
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
