// Several of a repository's questionnaires can hold the same item. This is the one rule for whose copy counts.
import { questionsById } from "./questions.ts";
import { States } from "./states.ts";
import type { SetAsideReport } from "./set_aside_report.ts";
import type { Records } from "./types.ts";

export interface Copy {
  /** The data branch; a plain folder has none. */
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
/** More than any chain of replacements can weigh. */
const HOME_WEIGHT = 2 ** 30;

/** How far a question has come in this copy: each replacement or correction counts, and then the last one's state. */
function progressOf({ records, id }: Copy): number {
  const question = questionsById(records).get(id);
  if (question === undefined) return 0;
  const states = States.of(records);
  let replacements = (question.revision ?? 1) - 1;
  for (let next = states.replacement(id); next !== undefined; next = states.replacement(next)) replacements++;
  return replacements * REPLACEMENT_WEIGHT + STATE_WEIGHTS[states.state(states.latest(id))];
}

/** Of several copies, the heaviest counts. */
export function weight(copy: Copy): number {
  return (hasMoved(copy) ? 0 : HOME_WEIGHT) + progressOf(copy);
}

/** One that has not moved away; of those, the one that has come furthest; of those, the first. */
export function preferredCopy<T extends Copy>(copies: readonly T[]): T | undefined {
  if (copies.length <= 1) return copies[0];
  return copies.reduce((best, copy) => weight(copy) > weight(best) ? copy : best);
}

/**
 * Whether another questionnaire may hold a later version. An open question has one home, but `reconcile` leaves a
 * finished one on both branches, and its answer can then be corrected on either.
 */
export function mayBeOutdated(copy: Copy): boolean {
  return hasMoved(copy) || progressOf(copy) > 0;
}
