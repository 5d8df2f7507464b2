// A repository has a questionnaire for each data branch, and several of them can hold a copy of the same question
// or thought. This file decides which copy counts.
import { questionsById } from "./questions.ts";
import { States } from "./states.ts";
import type { SetAsideReport } from "./set_aside_report.ts";
import type { Records } from "./types.ts";

/** An item as one questionnaire holds it. */
export interface Copy {
  /** The name of the data branch. A plain folder has none. */
  name: string | undefined;
  records: Records;
  id: string;
  /** The changes to its questionnaire that the remote refused. */
  setAside?: readonly SetAsideReport[];
}

/** Whether `reconcile` has given the item to another questionnaire. */
export function hasMoved({ name, records, id }: Copy): boolean {
  const home = records.activity.get(id)?.home;
  return home !== undefined && name !== undefined && home !== name;
}

const STATE_WEIGHTS = { open: 0, withdrawn: 0, answered: 1, conflict: 2, superseded: 0 };
const REPLACEMENT_WEIGHT = 3;
/** This is more than any chain of replacements can weigh, so a copy that has not moved always wins. */
const HOME_WEIGHT = 2 ** 30;

/** Scores how far a question has come in this copy, by its replacements and corrections and then by its state. */
function progressOf({ records, id }: Copy): number {
  const question = questionsById(records).get(id);
  if (question === undefined) return 0;
  const states = States.of(records);
  let replacements = (question.revision ?? 1) - 1;
  for (let next = states.replacement(id); next !== undefined; next = states.replacement(next)) replacements++;
  return replacements * REPLACEMENT_WEIGHT + STATE_WEIGHTS[states.state(states.latest(id))];
}

/** Of several copies, the one with the highest weight counts. */
export function copyWeight(copy: Copy): number {
  return (hasMoved(copy) ? 0 : HOME_WEIGHT) + progressOf(copy);
}

/**
 * Returns the copy that counts: one that has not moved away, then the one that has come furthest, then the first.
 */
export function preferredCopy<T extends Copy>(copies: readonly T[]): T | undefined {
  if (copies.length <= 1) return copies[0];
  return copies.reduce((best, copy) => copyWeight(copy) > copyWeight(best) ? copy : best);
}

/**
 * Whether another questionnaire may hold a later version. An open question has one home, but `reconcile` leaves a
 * finished one on both branches, and its answer can then be corrected on either.
 */
export function mayBeOutdated(copy: Copy): boolean {
  return hasMoved(copy) || progressOf(copy) > 0;
}
