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

/** Of several copies, the heaviest counts. */
export function weight(copy: Copy): number {
  const { records, id } = copy;
  const states = States.of(records);
  const state = questionsById(records).has(id) ? states.state(states.latest(id)) : "open";
  return (hasMoved(copy) ? 0 : 2) + (state === "open" || state === "withdrawn" ? 0 : 1);
}

/** One that has not moved away; of those, one that is decided; of those, the first. */
export function preferredCopy<T extends Copy>(copies: readonly T[]): T | undefined {
  return copies.reduce<T | undefined>(
    (best, copy) => best && weight(best) >= weight(copy) ? best : copy,
    undefined,
  );
}
