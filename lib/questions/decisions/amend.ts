// Scopes, retires, restores, changes, disputes or keeps decisions, and answers agents' proposals. One call takes any
// number of decisions, of any kinds, and stores its amendments in one commit.
import { Refusal } from "../../errors.ts";
import type { DecisionHistory } from "../../memory/amendments/amended_decisions.ts";
import { type DecisionBook, findDecision, openDecisionBook } from "../../memory/amendments/decision_book.ts";
import type { Decision } from "../../memory/decisions/decision.ts";
import type { Finding } from "../../memory/review/finding.ts";
import { findEndedButCited, findingsIn } from "../../memory/review/review.ts";
import type { Amendment, Effect } from "../../model/amendments/amendment.ts";
import { quoteKey } from "../../model/format/problems.ts";
import { shortId } from "../../model/records/ids.ts";
import { isAlwaysProposed } from "../../model/operations/token_edits.ts";
import { maskCredentials, refuseCredentials } from "../../model/text/credentials.ts";
import type { Caller } from "../../project/caller.ts";
import type { Project } from "../../project/project.ts";
import type { Publication } from "../../sync/publish.ts";
import { refreshOrWarn } from "../refresh.ts";
import { type AmendRequest, effectOf, isConfirmed, keepEffect } from "./effects.ts";
import {
  type QuestionStep,
  questionStepFor,
  takeQuestionSteps,
  withdrawReviewQuestions,
} from "./question_steps.ts";
import {
  claimedReplacements,
  newAmendment,
  type Origin,
  originOf,
  recordAmendments,
  targetOf,
} from "./record.ts";

export interface AmendResult {
  /** The decision's whole id. For a refused request, the id as it was given. */
  id: string;
  action: AmendRequest["action"];
  /** `proposed` means that nothing changes until a person agrees, and `unchanged` that it was so already. */
  outcome: "done" | "proposed" | "unchanged" | "refused";
  refusal?: string;
  /** The decision as it is afterwards. It has `ended` if it is not in force. */
  decision?: Decision;
}

export interface AmendResults extends Publication {
  /** One for each request, in the same order. */
  results: AmendResult[];
}

export interface AmendOptions {
  /** Report a refused request in its result, and carry out the others. By default nothing is recorded then. */
  skipRefused?: boolean;
}

/** What one request will do. */
interface Plan {
  result: AmendResult;
  amendments: Amendment[];
  questionStep?: QuestionStep;
}

interface Planning {
  book: DecisionBook;
  origin: Origin;
  /** What `idd review` finds. It is worked out only if a decision is to be kept. */
  findings: readonly Finding[];
}

const MAX_TEXT_LENGTH = 2000;
const MAX_PATHS = 200;

/** Whether only a person may ask for this. An agent may ask for the rest, which can make it a proposal. */
function isForPeople({ action }: Pick<AmendRequest, "action">): boolean {
  return !["scope", "retire", "replace", "restore"].includes(action);
}

/** Puts a path from the top of the repository into its stored form. It does not look at the disk, as on a server. */
function tidyPath(path: string): string {
  const names = path.trim().split(/[\\/]/).filter((name) => name !== "" && name !== ".");
  if (path.trim() === "" || names.includes("..")) {
    throw new Refusal(`${quoteKey(path)} is not a path inside the repository`, { code: "invalid-input" });
  }
  return names.join("/") || ".";
}

function checkedRequest(given: AmendRequest, { from }: Origin): AmendRequest {
  const request = { ...given, note: given.note?.trim() || undefined, text: given.text?.trim() || undefined };
  const { action, note, text, paths = [] } = request;
  if (from === "agent" && isForPeople(request)) {
    throw new Refusal(`an agent cannot ${action} this for a person`, {
      code: "person-only",
      hint: "Run `idd review --ask` to put it to them, or `idd retire` to propose its end.",
    });
  }
  for (const [name, value = ""] of Object.entries({ note, text })) {
    if (value.length <= MAX_TEXT_LENGTH) continue;
    throw new Refusal(`the ${name} is longer than ${MAX_TEXT_LENGTH} characters`, { code: "invalid-input" });
  }
  if (paths.length > MAX_PATHS) {
    throw new Refusal(`a decision takes at most ${MAX_PATHS} paths`, {
      code: "invalid-input",
      hint: "Give a folder or a glob.",
    });
  }
  refuseCredentials({ note, text, paths });
  return { ...request, paths: [...new Set(paths.map(tidyPath))] };
}

function refuseUndecided({ recorded: { decision } }: DecisionHistory, { action }: AmendRequest): void {
  const id = shortId(decision.id);
  const isUnanswered = decision.state === "open" || decision.state === "assumed";
  if (decision.kind !== "note" && (!isUnanswered || action === "scope")) return;
  const what = decision.kind === "note" ? "a standing note" : "a question that nobody has answered";
  throw new Refusal(`${id} is ${what}, and not a decision`, {
    hint: `If it no longer matters, run \`idd withdraw ${id}\`.`,
  });
}

/** A person does not override or answer what they have not been shown. */
function onlySeen(amendment: Amendment, { saw }: AmendRequest): Amendment {
  if (saw === undefined) return amendment;
  const wasSeen = (id: string) => saw.includes(id);
  return { ...amendment, saw: amendment.saw.filter(wasSeen), settles: amendment.settles?.filter(wasSeen) };
}

/** Whoever accepts an agent's decision in the place of another confirms it. */
function successorConfirmation({ book, origin }: Planning, { successor }: Effect): Amendment[] {
  const history = successor === undefined ? undefined : book.amended.historyOf(successor);
  if (history === undefined || isConfirmed(history) || history.recorded.decision.state !== "unconfirmed") {
    return [];
  }
  return [newAmendment(targetOf(history), keepEffect(history, []), origin)];
}

function planRequest(planning: Planning, given: AmendRequest): Plan {
  const { book, origin, findings } = planning;
  const request = checkedRequest(given, origin);
  const { action, note } = request;
  const evidenceFor = (id: string) => findings.filter((each) => each.id === id).map((each) => each.evidence);

  // Keeping a decision that has ended means leaving it so, although code still cites it.
  const cited = action === "keep" ? findEndedButCited(findings, request.id) : undefined;
  if (cited !== undefined) {
    const effect: Effect = { action: "decline", note, evidence: evidenceFor(cited.id) };
    const amendments = [newAmendment({ id: cited.id, log: [] }, effect, origin)];
    return { result: { id: cited.id, action, outcome: "done" }, amendments };
  }

  const history = findDecision(book, request.id);
  const { id } = history.recorded;
  const isAgent = origin.from === "agent";
  const questionStep = isAgent ? undefined : questionStepFor(history.recorded.decision, request);
  if (questionStep !== undefined) {
    return { result: { id, action, outcome: "done" }, amendments: [], questionStep };
  }
  refuseUndecided(history, request);

  const effect = effectOf({ history, amended: book.amended, isAgent }, request, evidenceFor(id));
  if (effect === undefined) {
    const isProposed = history.lifecycle.proposals.some((proposal) => proposal.action === action);
    return { result: { id, action, outcome: isProposed ? "proposed" : "unchanged" }, amendments: [] };
  }
  const amendment = onlySeen(newAmendment(targetOf(history), effect, origin), request);
  const isProposal = effect.proposed || (origin.by.issuer === "token" && isAlwaysProposed(effect));
  const amendments = [amendment];
  if (action === "accept") amendments.push(...successorConfirmation(planning, effect));
  if (action === "keep") amendments.push(...claimedReplacements(book.amended, id, origin));
  return { result: { id, action, outcome: isProposal ? "proposed" : "done" }, amendments };
}

function planOrSkip(planning: Planning, request: AmendRequest, { skipRefused }: AmendOptions): Plan {
  try {
    return planRequest(planning, request);
  } catch (error) {
    if (!skipRefused || !(error instanceof Refusal)) throw error;
    const { id, action } = request;
    return {
      result: { id, action, outcome: "refused", refusal: maskCredentials(error.message) },
      amendments: [],
    };
  }
}

/** Carries out the requests, and publishes. It works offline too, on what the clone holds. */
export async function amendDecisions(
  project: Project,
  caller: Caller,
  requests: readonly AmendRequest[],
  options: AmendOptions = {},
): Promise<AmendResults> {
  // What is fetched now, the person has not seen, so it is fetched only if a decision is unknown here.
  let book = await openDecisionBook(project, caller);
  if (caller.actor.kind === "agent" || requests.some((request) => needsFetch(book, request))) {
    await refreshOrWarn(project, caller);
    book = await openDecisionBook(project, caller);
  }
  const keeps = requests.some(({ action }) => action === "keep");
  const findings = keeps ? await findingsIn(book, project, caller) : [];
  const planning = { book, findings, origin: await originOf(project, caller) };
  const plans = requests.map((request) => planOrSkip(planning, request, options));

  await takeQuestionSteps(project, caller, plans.flatMap((plan) => plan.questionStep ?? []));
  const amendments = plans.flatMap((plan) => plan.amendments);
  await withdrawReviewQuestions(project, caller, book, amendments);
  const publication = await recordAmendments(project, caller, amendments);

  const { amended } = await openDecisionBook(project, caller);
  const results = plans.map(({ result }) => {
    const history = result.outcome === "refused" ? undefined : amended.historyOf(result.id);
    return { ...result, decision: history && amended.decisionOf(history) };
  });
  return { results, ...publication };
}

/** Whether the request makes no sense for what this clone holds, so that it may be about something newer. */
function needsFetch(book: DecisionBook, { id, action }: AmendRequest): boolean {
  try {
    const { recorded, lifecycle } = findDecision(book, id);
    if (action === "restore") return lifecycle.ending === undefined;
    if (action === "accept" || action === "decline") return lifecycle.proposals.length === 0;
    return lifecycle.ending !== undefined || recorded.decision.state === "open";
  } catch (error) {
    if (error instanceof Refusal) return true;
    throw error;
  }
}
