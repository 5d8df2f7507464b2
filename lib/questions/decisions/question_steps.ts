// What amending a decision does to questions. An agent's assumption or reported answer is confirmed by answering its
// question, so that the question and the agent that waits for it learn of it too.
import type { DecisionBook } from "../../memory/amendments/decision_book.ts";
import type { Decision } from "../../memory/decisions/decision.ts";
import type { Amendment } from "../../model/amendments/amendment.ts";
import { reportAssumption } from "../../model/records/report.ts";
import { questionsById } from "../../model/records/questions.ts";
import { States } from "../../model/records/states.ts";
import type { Caller } from "../../project/caller.ts";
import { find, lookUp, reportOn } from "../../project/find.ts";
import type { Project } from "../../project/project.ts";
import { newOperation } from "../../storage/branch/queue.ts";
import { reply } from "../reply.ts";
import { withdraw } from "../withdraw.ts";
import type { AmendRequest } from "./effects.ts";

export type QuestionStep = (project: Project, caller: Caller) => Promise<unknown>;

/** Gives the agent's answer again, as the person's. */
async function confirmAnswer(
  project: Project,
  caller: Caller,
  id: string,
  ownNote?: string,
): Promise<unknown> {
  const found = await find(project, id);
  const given = reportOn(project, found).answer ?? reportAssumption(questionsById(found.records).get(id)!)!;
  const note = [given.note, ownNote].filter(Boolean).join(" ");
  const verdict = given.value === undefined ? { choice: given.choice } : { value: given.value };
  return await reply(project, caller, { id, ...verdict, note });
}

/** Returns what a person's request does in place of an amendment, or undefined if an amendment serves. */
export function questionStepFor(
  { id, kind, state }: Decision,
  { action, note }: AmendRequest,
): QuestionStep | undefined {
  if (kind !== "question") return undefined;
  if (action === "keep" && (state === "assumed" || state === "unconfirmed")) {
    return (project, caller) => confirmAnswer(project, caller, id, note);
  }
  if (action === "retire" && state === "assumed") {
    return (project, caller) => withdraw(project, caller, id, { note, byPerson: true });
  }
  return undefined;
}

/** Once a person has dealt with a decision, nobody need answer the question that `idd review --ask` put about it. */
export async function withdrawReviewQuestions(
  project: Project,
  caller: Caller,
  { amended }: DecisionBook,
  amendments: readonly Amendment[],
): Promise<void> {
  const verdicts = amendments.filter(({ from, action, proposed }) =>
    from === "person" && action !== "dispute" && !proposed
  );
  const earlier = verdicts.flatMap(({ decision }) => amended.historyOf(decision)?.log ?? []);
  for (const id of new Set(earlier.flatMap(({ question }) => question ?? []))) {
    const found = await lookUp(project, id);
    if (found === undefined || States.of(found.records).state(id) !== "open") continue;
    const action = { kind: "withdraw", item: id, note: "A person has dealt with the decision." } as const;
    await found.store.record([newOperation(action, undefined, caller.now())]);
  }
}
