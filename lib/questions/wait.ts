// Waits for people's answers. A question is "settled" once it is no longer open, whether it was answered or withdrawn.
// A wait follows a question to its replacement, and to another branch if it moves there. Meanwhile the open questions
// are marked as blocking an agent, so that people see them first.
import { awaitsAgent, commentsFor, threadOf } from "../model/operations/comments.ts";
import { outcomeKey } from "../model/operations/offers.ts";
import { hasMoved } from "../model/records/copies.ts";
import { shortId } from "../model/records/ids.ts";
import { questionsById } from "../model/records/questions.ts";
import type { QuestionReport } from "../model/records/report.ts";
import {
  isQuestionSetAside,
  remedyFor,
  setAsideFor,
  whySetAside,
} from "../model/records/set_aside_report.ts";
import { States } from "../model/records/states.ts";
import type { Records } from "../model/records/types.ts";
import { Wait } from "../presence/wait.ts";
import { find, type Found, QuestionnaireReader, reportOn, unknownId } from "../project/find.ts";
import type { Caller } from "../project/caller.ts";
import type { Project } from "../project/project.ts";
import type { Store } from "../storage/store.ts";
import { sessionOf } from "./inputs.ts";
import { agentsOf, withShownAnswers } from "./offers.ts";
import { commentRemark } from "./text/comments.ts";
import { deadlineOf, watchProject } from "./watch.ts";
import { whyStranded } from "../storage/branch/stranded.ts";
import { attempt } from "../storage/task.ts";

export interface WaitOptions {
  /** The waiting agent's session. */
  session?: string;
  /** Give up after this long. Without it, the wait has no limit of its own. */
  timeoutSeconds?: number;
  /** Wake on an answer that the remote does not hold yet, and that another clone's could still beat. */
  acceptUnpublished?: boolean;
  /** Also end the wait at a person's comment that this session has not been shown. The question is then still open. */
  untilComment?: boolean;
}

/** A question as it is when its wait ends. */
export interface Awaited extends QuestionReport {
  /** The id of the question that was waited for, when this is its replacement. */
  replaces?: string;
  /** Set when the wait has ended because the remote refused a question, which nobody will therefore answer. */
  refused?: true;
}

/** How far one of the awaited questions has come. */
interface QuestionStatus {
  /** The id that the waiter gave. */
  awaitedId: string;
  /** The question at the end of its replacements. */
  latest: Found;
  /** "unpublished" means that it is settled in this clone, but not yet on the remote. */
  stage: "open" | "unpublished" | "settled";
}

function isSettled(records: Records, id: string): boolean {
  const states = States.of(records);
  return questionsById(records).has(id) && states.state(states.latest(id)) !== "open";
}

async function statusOf(
  reader: QuestionnaireReader,
  awaitedId: string,
  options: WaitOptions,
): Promise<QuestionStatus> {
  const original = await reader.lookUp(awaitedId);
  if (original === undefined) throw unknownId(awaitedId);
  const latest = (await reader.lookUp(States.of(original.records).latest(original.id)))!;
  if (!isSettled(latest.records, latest.id)) return { awaitedId, latest, stage: "open" };

  // A raw edit that the remote has refused still shows in this clone's records, but must wake nobody.
  const hasRefusedEdit = setAsideFor(latest.setAside, latest.id)?.some(({ kind }) => kind === "edit");
  if (options.acceptUnpublished && !hasRefusedEdit) return { awaitedId, latest, stage: "settled" };

  // Another clone's answer may have reached the remote first, so the remote's version is the one that is reported.
  const publishedView = await latest.store.readPublished();
  const records = await publishedView.including([latest.id]);
  if (!isSettled(records, latest.id)) return { awaitedId, latest, stage: "unpublished" };
  const published = { ...latest, records, id: States.of(records).latest(latest.id) };
  return { awaitedId, latest: published, stage: "settled" };
}

function unsettledQuestions(statuses: readonly QuestionStatus[]): Found[] {
  return statuses.filter(({ stage }) => stage !== "settled").map(({ latest }) => latest);
}

/** Returns the stores that hold the questions, each once. */
function storesOf(questions: readonly Found[]): Store[] {
  const storeByName = new Map(questions.map(({ name, store }) => [name, store]));
  return [...storeByName.values()];
}

/** Shows the waiter each comment that it has not been shown before. Returns true if there was one. */
async function showNewComments(
  project: Project,
  caller: Caller,
  questions: readonly Found[],
  options: WaitOptions,
): Promise<boolean> {
  const session = caller.client?.session ?? options.session;
  const shown = agentsOf(project, caller).shownTo(session ?? "");
  let hasShownOne = false;
  for (const { id, records } of questions) {
    const thread = threadOf(records, id);
    for (const comment of commentsFor(thread, session)) {
      const key = outcomeKey({ id, comment });
      const isNewlyMarked = (await shown.add([key])).length > 0;
      // In a sandbox nothing can be marked as shown, so there a comment counts as new until the agent has replied.
      const isNew = isNewlyMarked || (!shown.has(key) && awaitsAgent(thread));
      if (!isNew) continue;
      caller.progress(commentRemark(id, comment));
      hasShownOne = true;
    }
  }
  return hasShownOne;
}

/** Explains each change to the questions that the remote has refused, unless its id is in `explained` already. */
function explainRefusals(caller: Caller, questions: readonly Found[], explained: Set<string>): void {
  for (const { id, setAside } of questions) {
    for (const change of setAsideFor(setAside, id) ?? []) {
      if (explained.has(change.id)) continue;
      explained.add(change.id);
      caller.progress(`${shortId(id)} is still open: ${whySetAside(change)}. ${remedyFor(change)}`);
    }
  }
}

/** Whether the question has reached nobody, because the remote refuses it or refuses every push. */
function isUnseen(question: Found): boolean {
  return isQuestionSetAside(question) || whyStranded(question.store.clone, question.id) !== undefined;
}

/** Watches the questions until the wait is over. `isRefused` says that it ended because the remote refused one. */
async function watchQuestions(
  project: Project,
  caller: Caller,
  ids: readonly string[],
  options: WaitOptions,
  wait: Wait,
): Promise<{ statuses: QuestionStatus[]; isRefused: boolean }> {
  const deadline = deadlineOf(caller, options.timeoutSeconds);
  // An agent can correct a refused question, so it should not go on waiting. A waiter that accepts this clone's own
  // records is a client's dialog, which a person can still answer in its terminal.
  const endsAtRefusal = options.untilComment && !options.acceptUnpublished;
  const explainedRefusals = new Set<string>();
  let statuses: QuestionStatus[] = [];
  let isRefused = false;

  /** Returns true to end the wait. */
  async function look(): Promise<true | undefined> {
    // The settled ones are read again too, as a person may change one answer before giving the last.
    const reader = new QuestionnaireReader(project);
    statuses = await Promise.all(ids.map((id) => statusOf(reader, id, options)));
    const unsettled = unsettledQuestions(statuses);
    if (unsettled.length === 0) return true;
    explainRefusals(caller, unsettled, explainedRefusals);
    if (endsAtRefusal && unsettled.some(isUnseen)) {
      isRefused = true;
      return true;
    }
    if (options.untilComment && await showNewComments(project, caller, unsettled, options)) return true;
    if (Date.now() < deadline) await wait.mark(unsettled.filter((question) => !hasMoved(question)));
    return undefined;
  }

  try {
    await watchProject(project, caller, deadline, look, () => storesOf(unsettledQuestions(statuses)), ids);
  } finally {
    await wait.unmark();
  }
  return { statuses, isRefused };
}

function reportOnStatus(project: Project, caller: Caller, status: QuestionStatus): Awaited {
  const { awaitedId, latest, stage } = status;
  const report = reportOn(project, { ...latest, records: withShownAnswers(project, caller, latest.records) });
  const replaces = latest.id === awaitedId ? undefined : awaitedId;
  if (stage === "settled") return { ...report, replaces };
  // An agent must not act on an answer that is not published, so the question is reported as open.
  return { ...report, state: "open", answer: undefined, conflicts: undefined, replaces };
}

/**
 * Waits until all the questions with these whole ids are settled, or until the options end the wait, and reports each
 * as it is then. `wait` is given by a caller that has marked the questions already.
 */
export async function waitFor(
  project: Project,
  caller: Caller,
  ids: readonly string[],
  options: WaitOptions,
  wait: Wait = new Wait(project, options.session),
): Promise<Awaited[]> {
  // The agent learns these outcomes from the wait, so no hook must wake it for them too, now or afterwards.
  const clientSession = caller.client?.session;
  if (clientSession !== undefined) wait.deliverTo(clientSession, ids);
  try {
    const { statuses, isRefused } = await watchQuestions(project, caller, ids, options, wait);
    if (statuses.some(({ stage }) => stage === "unpublished")) {
      caller.progress(
        "there is an answer in this clone, but it is not published; --accept-unpublished takes it as it is",
      );
    }
    if (isRefused) caller.setExitCode?.(1);
    const refused = isRefused ? true as const : undefined;
    const reports = statuses.map((status) => ({ ...reportOnStatus(project, caller, status), refused }));
    if (clientSession !== undefined) {
      const delivered = reports.filter(({ answer, state }) => answer || state === "withdrawn");
      await agentsOf(project, caller).shownTo(clientSession).add(delivered.map(outcomeKey));
    }
    return reports;
  } finally {
    await wait.end();
  }
}

/** Waits for the one question whose id starts with `prefix`. */
export async function waitForAnswer(
  project: Project,
  caller: Caller,
  prefix: string,
  options: WaitOptions,
): Promise<Awaited> {
  // An answer that this clone holds may have been corrected or disputed since.
  await project.catchUp(caller);
  const { id, store } = await find(project, prefix);
  // The remote's rules may have changed since it refused the question, and the wait would otherwise end at once.
  if (whyStranded(store.clone, id) !== undefined) await attempt(() => store.publish(caller));
  const session = sessionOf(options.session, caller);
  const [awaited] = await waitFor(project, caller, [id], { ...options, session });
  return awaited!;
}
