// What amending a decision does to questions. An agent's assumption or reported answer is confirmed by answering its
// question, so that the question and the agent that waits for it learn of it too.
import type { DecisionBook } from "../../memory/amendments/decision_book.ts";
import type { Decision } from "../../memory/decisions/decision.ts";
import type { Amendment } from "../../model/amendments/amendment.ts";
import { reportAssumption, reportQuestion } from "../../model/records/report.ts";
import { questionsById } from "../../model/records/questions.ts";
import { States } from "../../model/records/states.ts";
import type { Caller } from "../../project/caller.ts";
import { personOf } from "../../project/authors.ts";
import { type Found, QuestionnaireReader } from "../../project/find.ts";
import type { Project } from "../../project/project.ts";
import { newOperation } from "../../storage/branch/queue.ts";
import { type ReplyRequest, replyToAll } from "../reply.ts";
import type { AmendRequest } from "./effects.ts";

/** What a person's request does to a question, in place of an amendment. */
export interface QuestionStep {
  kind: "confirm" | "dismiss";
  id: string;
  note?: string;
}

/** Returns undefined if an amendment serves. */
export function questionStepFor(
  { id, kind, state }: Decision,
  { action, note }: AmendRequest,
): QuestionStep | undefined {
  if (kind !== "question") return undefined;
  if (action === "keep" && (state === "assumed" || state === "unconfirmed")) {
    return { kind: "confirm", id, note };
  }
  return action === "retire" && state === "assumed" ? { kind: "dismiss", id, note } : undefined;
}

/** Gives the agent's answer again, as the person's. */
function confirmingReply({ id, records }: Found, ownNote: string | undefined): ReplyRequest {
  const given = reportQuestion(records, id).answer ?? reportAssumption(questionsById(records).get(id)!)!;
  const note = [given.note, ownNote].filter(Boolean).join(" ");
  return given.value === undefined ? { id, choice: given.choice, note } : { id, value: given.value, note };
}

/** Takes all the steps together, so that many of them need no more commits than one. */
export async function takeQuestionSteps(
  project: Project,
  caller: Caller,
  steps: readonly QuestionStep[],
): Promise<void> {
  const reader = new QuestionnaireReader(project);
  const replies: ReplyRequest[] = [];
  for (const { kind, id, note } of steps) {
    const found = (await reader.lookUp(id))!;
    if (kind === "confirm") {
      replies.push(confirmingReply(found, note));
    } else {
      const person = await personOf(project, caller);
      await found.store.record([newOperation({ kind, item: id, note }, person, caller.now())]);
    }
  }
  if (replies.length > 0) await replyToAll(project, caller, replies);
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
  const reader = new QuestionnaireReader(project);
  for (const id of new Set(earlier.flatMap(({ question }) => question ?? []))) {
    const found = await reader.lookUp(id);
    if (found === undefined || States.of(found.records).state(id) !== "open") continue;
    const action = { kind: "withdraw", item: id, note: "A person has dealt with the decision." } as const;
    await found.store.record([newOperation(action, undefined, caller.now())]);
  }
}
