// Hands over or withdraws many open questions at once, for a person who has picked them from a list. That person saw
// each question open and in one wording, so a question that has been answered or replaced since is left alone.
import { Refusal } from "../errors.ts";
import type { Operation } from "../model/operations/operations.ts";
import type { QuestionReport } from "../model/records/report.ts";
import { type State, States } from "../model/records/states.ts";
import type { Author } from "../model/records/types.ts";
import { refuseCredentials } from "../model/text/credentials.ts";
import { personOf } from "../project/authors.ts";
import type { Caller } from "../project/caller.ts";
import { find, type Found, QuestionnaireReader, reportOn } from "../project/find.ts";
import type { Project } from "../project/project.ts";
import { newOperation } from "../storage/branch/queue.ts";
import { type Publication, publishEach } from "../sync/publish.ts";
import { notifyOfComment } from "./announce.ts";
import { checkedWording } from "./comment.ts";
import { shouldTellAsker } from "./withdraw.ts";

/** What to do with every question. Given `at`, handing over adds one comment however often it is sent. */
export type TriageAction =
  | { kind: "handOver"; to: string; text: string; at?: string }
  | { kind: "withdraw"; note?: string };

export interface TriageRequest {
  id: string;
}

/** Is told of each question that is refused. */
export type TriageListener = (request: TriageRequest, refusal: Refusal) => void;

export interface Triaged extends Publication {
  id: string;
  /** False when another clone answered or replaced the question while this was being published. */
  accepted: boolean;
}

const REFUSALS: Record<Exclude<State, "open">, { code: string; message: string }> = {
  answered: { code: "already-answered", message: "it has been answered" },
  conflict: { code: "already-answered", message: "it has been answered" },
  superseded: { code: "superseded", message: "it has been reworded" },
  withdrawn: { code: "withdrawn", message: "it has been withdrawn" },
};

function checkedAction(action: TriageAction): TriageAction {
  if (action.kind === "handOver") return { ...action, ...checkedWording(action) };
  refuseCredentials(action.note, "note");
  return { ...action, note: action.note?.trim() || undefined };
}

/** Returns the state in which the action leaves a question. */
function stateAfter({ kind }: TriageAction): State {
  return kind === "withdraw" ? "withdrawn" : "open";
}

function stateOf({ records, id }: Pick<Found, "records" | "id">): State {
  return States.of(records).state(id);
}

/** Refuses a question that is not open. One that is withdrawn may be withdrawn again, so that a retry succeeds. */
function refuseChanged(question: Found, action: TriageAction): void {
  const state = stateOf(question);
  if (state === "open" || state === stateAfter(action)) return;
  const { code, message } = REFUSALS[state];
  throw new Refusal(message, { code });
}

function operationOn({ id, records }: Found, action: TriageAction, person: Author, now: Date): Operation {
  if (action.kind === "withdraw") {
    const kind = shouldTellAsker(records, id, action.note) ? "dismiss" : "withdraw";
    return newOperation({ kind, item: id, note: action.note }, person, now);
  }
  const { to, text, at } = action;
  const time = at === undefined ? now : new Date(at);
  return newOperation({ kind: "comment", item: id, from: "person", text, to }, person, time);
}

/**
 * Applies the action to each question, in one commit for each questionnaire. A question that is refused holds back no
 * other: `onRefusal` is told of it, and the result leaves it out.
 */
export async function triage(
  project: Project,
  caller: Caller,
  requests: readonly TriageRequest[],
  givenAction: TriageAction,
  onRefusal: TriageListener,
): Promise<Triaged[]> {
  const action = checkedAction(givenAction);
  await project.refresh(caller);
  const questions: Found[] = [];
  for (const request of requests) {
    try {
      const question = await find(project, request.id);
      refuseChanged(question, action);
      questions.push(question);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      onRefusal(request, error);
    }
  }

  // The branch that a person has checked out has nothing to do with the questions, so it is not recorded.
  const person = await personOf({ store: project.store, codeBranch: undefined }, caller);
  for (const question of questions.filter((each) => stateOf(each) === "open")) {
    await question.store.record([operationOn(question, action, person, caller.now())]);
  }
  const publications = await publishEach(questions.map(({ store }) => store), caller);

  await project.reopen();
  const reader = new QuestionnaireReader(project);
  const results: Triaged[] = [];
  const handedOver: QuestionReport[] = [];
  for (const { id, store } of questions) {
    const publication = publications.get(store.name)!;
    // A question that the remote had refused leaves no record once it is withdrawn.
    const stored = await reader.lookUp(id);
    const accepted = stored === undefined || stateOf(stored) === stateAfter(action);
    results.push({ ...publication, id, accepted });
    if (action.kind === "handOver" && stored !== undefined && publication.setAside === undefined) {
      handedOver.push(reportOn(project, stored));
    }
  }
  if (action.kind === "handOver") {
    await notifyOfComment(project, caller, handedOver, { from: "person", to: action.to });
  }
  return results;
}
