// Works out the state of each question, which is not stored. The first of these that fits is the state:
//
// - superseded: another question has replaced it.
// - conflict: it was given different answers, and no person has settled which counts.
// - answered: it has an accepted answer that is not blank.
// - withdrawn: it is no longer asked.
// - open: it waits for an answer.
import { isBlank, sameVerdict } from "./options.ts";
import type { Answer, Conflict, Records } from "./types.ts";

export const STATES = ["open", "answered", "conflict", "superseded", "withdrawn"] as const;
export type State = typeof STATES[number];

/** The states of the questions in one version of a questionnaire. `States.of` builds it once for each version. */
export class States {
  static readonly #known = new WeakMap<Records, States>();
  readonly #records: Records;
  readonly #replacements: Map<string, string>;
  readonly #latest = new Map<string, string>();
  readonly #conflicts = new Map<string, Conflict[]>();

  static of(records: Records): States {
    if (!States.#known.has(records)) States.#known.set(records, new States(records));
    return States.#known.get(records)!;
  }

  private constructor(records: Records) {
    this.#records = records;
    this.#replacements = new Map(records.history.map((entry) => [entry.questionId, entry.replacedBy]));
    for (const conflict of records.conflicts) {
      if (!this.#conflicts.has(conflict.questionId)) this.#conflicts.set(conflict.questionId, []);
      this.#conflicts.get(conflict.questionId)!.push(conflict);
    }
  }

  state(id: string): State {
    if (this.#replacements.has(id)) return "superseded";
    if (this.conflicts(id).length > 0) return "conflict";
    if (this.decision(id) !== undefined) return "answered";
    return this.#records.activity.get(id)?.withdrawnAt === undefined ? "open" : "withdrawn";
  }

  /** Returns the accepted answer, unless it is blank. */
  decision(id: string): Answer | undefined {
    const answer = this.#records.answers.get(id);
    return answer === undefined || isBlank(answer) ? undefined : answer;
  }

  /** Returns every answer that came too late, including those that are no longer in dispute. */
  allConflicts(id: string): readonly Conflict[] {
    return this.#conflicts.get(id) ?? [];
  }

  /** Returns the late answers that differ from the accepted one, and that have not been withdrawn. */
  conflicts(id: string): readonly Conflict[] {
    const { answers, activity } = this.#records;
    return this.#conflicts.get(id)?.filter((conflict) =>
      !sameVerdict(conflict, answers.get(id)) && activity.get(conflict.id)?.withdrawnAt === undefined
    ) ?? [];
  }

  /** Returns the id of the question that directly took this one's place. */
  replacement(id: string): string | undefined {
    return this.#replacements.get(id);
  }

  /** Returns the id of the active question at the end of a chain of replacements. */
  latest(id: string): string {
    const chain: string[] = [];
    while (true) {
      const next = this.#latest.get(id) ?? this.#replacements.get(id);
      if (!next) break;
      chain.push(id);
      id = next;
    }
    // The end is remembered, so that listing a long chain stays linear.
    for (const link of chain) this.#latest.set(link, id);
    return id;
  }
}

export interface Counts {
  conflicts: number;
  unanswered: number;
  answered: number;
  superseded: number;
}

export function countQuestions(records: Records): Counts {
  const states = States.of(records);
  const tally = { open: 0, answered: 0, conflict: 0, superseded: 0, withdrawn: 0 };
  for (const { id } of records.questions) tally[states.state(id)]++;
  return {
    conflicts: tally.conflict,
    unanswered: tally.open,
    answered: tally.answered,
    superseded: records.history.length,
  };
}
