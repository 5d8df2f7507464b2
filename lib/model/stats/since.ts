// Reads the value of `--since`, which is a date, a time, or an age such as `30d`.
import { Refusal } from "../../errors.ts";
import { epochMs } from "../records/fields.ts";
import { DAY_MS, HOUR_MS, WEEK_MS } from "./durations.ts";

const UNIT_MS: Record<string, number> = { h: HOUR_MS, d: DAY_MS, w: WEEK_MS };
const AGE = /^(\d{1,4}) ?([HDW])$/;
const DATE_OR_TIME = /^(\d{4}-\d\d-\d\d)(T[\d:.]+(Z|[+-]\d\d(:\d\d)?))?$/;

/** `Date.parse` would take 30 February for a day in March. */
function isInCalendar(date: string): boolean {
  return new Date(date).toJSON()?.startsWith(date) ?? false;
}

/** Returns milliseconds since 1970. A date means its start in UTC. */
export function parseSince(given: string, now: Date): number {
  const text = given.trim().toUpperCase();
  const [, count, unit] = AGE.exec(text) ?? [];
  if (unit !== undefined) return now.getTime() - Number(count) * UNIT_MS[unit.toLowerCase()]!;
  const [, date] = DATE_OR_TIME.exec(text) ?? [];
  if (date !== undefined && isInCalendar(date) && !isNaN(epochMs(text))) return epochMs(text);
  throw new Refusal(`since must be a date or an age, and ${JSON.stringify(given)} is neither`, {
    code: "invalid-input",
    hint: "Give a date such as 2027-01-31, a time such as 2027-01-31T09:30Z, or an age: 12h, 30d or 8w.",
  });
}
