// What `idd review` reports about a decision.
import type { Decision } from "../decisions/decision.ts";

/**
 * - `proposed`: an agent proposes to retire, replace, narrow or restore it.
 * - `disputed`: a person objects to it, or two people amended it in different ways at once.
 * - `unconfirmed`: an agent decided, assumed or reported it, and no person has.
 * - `files-gone`: none of the files that it governs exists any more.
 * - `never-merged`: it was made on a code branch that was given up.
 * - `still-cited`: it is no longer in force, but code cites it.
 */
export type ReviewReason =
  | "proposed"
  | "disputed"
  | "unconfirmed"
  | "files-gone"
  | "never-merged"
  | "still-cited";

/** What one of the checks has seen. */
export interface Observation {
  decision: Decision;
  reason: ReviewReason;
  /** The evidence in a sentence, without a full stop. */
  detail: string;
  /** The evidence as a JSON value. A decision that was kept is listed again when this changes. */
  facts: unknown;
}

export interface Finding extends Omit<Observation, "facts"> {
  id: string;
  title: string;
  /** A hash of the facts. */
  evidence: string;
}

export const DAY_MS = 24 * 3600_000;
const MAX_FILES_NAMED = 3;

/** Such as "a.ts, b.ts, c.ts and 4 more". */
export function fileList(paths: readonly string[]): string {
  const named = paths.slice(0, MAX_FILES_NAMED).join(", ");
  return paths.length > MAX_FILES_NAMED ? `${named} and ${paths.length - MAX_FILES_NAMED} more` : named;
}

/** A decision without a date counts as old. */
export function ageMs({ time = "" }: Decision, nowMs: number): number {
  return nowMs - (Date.parse(time) || 0);
}
