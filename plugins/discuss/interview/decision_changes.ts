// Compares an interview's decisions at two moments, to find those that a person has corrected in between.
import type { Decisions } from "./record.ts";

/** A decision that differs between the two moments. */
export interface DecisionChange {
  /** The decision's place in the interview, such as "decision-2". */
  step: string;
  /** The earlier text. Absent if nothing is known to have been decided then. */
  was?: string;
  /** The later text. Absent if the decision was taken back. */
  now?: string;
}

/** Lists the decisions that were added, changed or taken back. */
export function changesBetween(before: Decisions, after: Decisions): DecisionChange[] {
  return Object.keys({ ...before, ...after })
    .filter((step) => before[step] !== after[step])
    .map((step) => ({ step, was: before[step], now: after[step] }));
}
