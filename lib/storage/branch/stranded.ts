// A question is "stranded" if it is only in this clone's queue, and the remote turns down every push from here. That is
// what happens in a cloud sandbox that may push only its own branch. Nobody will see such a question, so its agent must
// not be told to wait. A single change that is refused for its content is "set aside" instead (see set_aside.ts).
import type { Author } from "../../model/records/types.ts";
import type { Clone } from "../clone.ts";
import { readRemoteState, REFUSAL_CODES } from "../remote/remote_state.ts";
import { readReady } from "./queue.ts";

export interface StrandedQuestion {
  id: string;
  askedBy: Author;
  /** How the remote last refused. */
  reason: string;
}

/** Lists the clone's stranded questions. It uses no network, and reads the queue only after a refusal. */
export function strandedQuestions(clone: Clone | undefined): StrandedQuestion[] {
  if (clone?.remote === undefined) return [];
  const { outage, refusals = {} } = readRemoteState(clone);
  const isLasting = (problem?: { code: string }) =>
    problem !== undefined && REFUSAL_CODES.includes(problem.code);
  if (![outage, ...Object.values(refusals)].some(isLasting)) return [];
  return readReady(clone).flatMap(({ branch, operation }) => {
    const problem = [outage, refusals[branch]].find(isLasting);
    if (operation.kind !== "ask" || problem === undefined) return [];
    return operation.questions.map(({ id }) => ({ id, askedBy: operation.actor, reason: problem.message }));
  });
}

/** Returns how the remote refused the question, if it is stranded. */
export function whyStranded(clone: Clone | undefined, id: string): string | undefined {
  return strandedQuestions(clone).find((question) => question.id === id)?.reason;
}
