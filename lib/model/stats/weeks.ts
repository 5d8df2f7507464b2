// The weeks of the statistics, which start on Monday in UTC. Times are in milliseconds since 1970.
import { DAY_MS, WEEK_MS } from "./durations.ts";

/** How many weeks the statistics cover unless another period is given. */
export const DEFAULT_WEEKS = 12;
/** 5 January 1970 was a Monday. */
const FIRST_MONDAY_MS = 4 * DAY_MS;

export function startOfWeek(time: number): number {
  return Math.floor((time - FIRST_MONDAY_MS) / WEEK_MS) * WEEK_MS + FIRST_MONDAY_MS;
}

/** Returns the start of the last `count` weeks, counting the present one. */
export function startOfLastWeeks(count: number, now: number): number {
  return startOfWeek(now) - (count - 1) * WEEK_MS;
}

/** Returns a date such as "2027-01-04". */
export function dateOf(time: number): string {
  return new Date(time).toISOString().slice(0, 10);
}
