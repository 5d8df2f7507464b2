// Waiting for people's answers, marked as blocked meanwhile.
import { awaitsAgent, commentsFor, threadOf } from "../model/operations/comments.ts";
import { hasMoved } from "../model/records/copies.ts";
import { shortId } from "../model/records/ids.ts";
import { outcomeKey } from "../model/operations/offers.ts";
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
import { sessionOf } from "./inputs.ts";
import { find, type Found, QuestionnaireReader, reportOn, unknownId } from "../project/find.ts";
import { Wait } from "../presence/wait.ts";
import { agentsOf, withShownAnswers } from "./offers.ts";
import type { Caller } from "../project/caller.ts";
import type { Project } from "../project/project.ts";
import { commentRemark } from "./text/comments.ts";
import { deadlineOf, watchProject } from "./watch.ts";

export interface WaitOptions {
  session?: string;
  /** No deadline without it. */
  timeoutSeconds?: number;
  /** Wake on an answer that the remote does not hold yet, and that another clone's could still beat. */
  acceptUnpublished?: boolean;
  /** Also end, still open, at a person's comment that this session has not been shown. */
  untilComment?: boolean;
}

export interface Awaited extends QuestionReport {
  /** The question that was waited for, when this is its replacement. */
  replaces?: string;
  /** Set when the wait has ended because the remote refused a question, which nobody will therefore answer. */
  refused?: true;
}

/** One question as it stands, at the end of its replacements and on the branch that it has moved to. */
interface Outcome {
  found: Found;
  isSettled: boolean;
  isUnpublished: boolean;
}

function isSettled(records: Records, id: string): boolean {
  const states = States.of(records);
  return questionsById(records).has(id) && states.state(states.latest(id)) !== "open";
}

/** An outcome counts only once the remote has it too, for the same replacement. */
async function outcomeOf(
  reading: QuestionnaireReader,
  id: string,
  acceptUnpublished = false,
): Promise<Outcome> {
  const first = await reading.lookUp(id);
  if (first === undefined) throw unknownId(id);
  const found = (await reading.lookUp(States.of(first.records).latest(first.id)))!;
  const isSettledHere = isSettled(found.records, found.id);
  const isRefused = setAsideFor(found.setAside, found.id)?.some(({ kind }) => kind === "edit") ?? false;
  if (!isSettledHere || (acceptUnpublished && !isRefused)) {
    return { found, isSettled: isSettledHere, isUnpublished: false };
  }
  const records = await (await found.store.readPublished()).including([found.id]);
  return isSettled(records, found.id)
    ? {
      found: { ...found, records, id: States.of(records).latest(found.id) },
      isSettled: true,
      isUnpublished: false,
    }
    : { found, isSettled: false, isUnpublished: true };
}

/** Says each comment that is news to the waiter, once. True if there was one. */
async function hearComments(
  project: Project,
  caller: Caller,
  open: readonly Found[],
  named: string | undefined,
): Promise<boolean> {
  const session = caller.client?.session ?? named;
  const shown = agentsOf(project, caller).shownTo(session ?? "");
  let hasHeard = false;
  for (const { id, records } of open) {
    const thread = threadOf(records, id);
    for (const comment of commentsFor(thread, session)) {
      const key = outcomeKey({ id, comment });
      const isFirst = (await shown.add([key])).length > 0;
      // In a sandbox nothing can be marked, so there a comment is news until the agent has replied.
      if (!isFirst && (shown.has(key) || !awaitsAgent(thread))) continue;
      caller.progress(commentRemark(id, comment));
      hasHeard = true;
    }
  }
  return hasHeard;
}

/** Says why a change to an awaited question is set aside. `told` holds the changes that it has already named. */
function tellOfRefusals(caller: Caller, open: readonly Found[], told: Set<string>): void {
  for (const found of open) {
    for (const report of setAsideFor(found.setAside, found.id) ?? []) {
      if (told.has(report.id)) continue;
      told.add(report.id);
      caller.progress(`${shortId(found.id)} is still open: ${whySetAside(report)}. ${remedyFor(report)}`);
    }
  }
}

/** Waits until no question is open, following replacements. At the deadline, reports them as they stand. */
export async function waitFor(
  project: Project,
  caller: Caller,
  ids: readonly string[],
  options: WaitOptions,
  wait: Wait = new Wait(project, options.session),
): Promise<Awaited[]> {
  const deadline = deadlineOf(caller, options.timeoutSeconds);
  const outcomes = new Map<string, Outcome>();
  const unsettled = () => [...outcomes.values()].filter((outcome) => !outcome.isSettled);
  const toldRefusals = new Set<string>();
  // A waiter that can correct its question should not go on waiting. One that settles for this clone's own records
  // is a dialog, which a person can still answer in its terminal.
  const endsAtRefusal = options.untilComment && !options.acceptUnpublished;
  let isRefused = false;
  const look = async () => {
    const reading = new QuestionnaireReader(project);
    // Settled ones are read again too, as a person may change one answer before giving the last.
    for (const id of ids) outcomes.set(id, await outcomeOf(reading, id, options.acceptUnpublished));
    if (unsettled().length === 0) return true;
    const open = unsettled().map(({ found }) => found);
    tellOfRefusals(caller, open, toldRefusals);
    if (endsAtRefusal) {
      isRefused = open.some(isQuestionSetAside);
      if (isRefused) return true;
    }
    if (options.untilComment && await hearComments(project, caller, open, options.session)) return true;
    if (Date.now() < deadline) {
      await wait.mark(open.filter((each) => !hasMoved(each)));
    }
  };
  const elsewhere = () => [...new Map(unsettled().map(({ found }) => [found.name, found.store])).values()];

  // The agent learns these outcomes from the wait, so no hook must wake it for them too.
  const session = caller.client?.session;
  if (session !== undefined) wait.deliverTo(session, ids);
  try {
    await watchProject(project, caller, deadline, look, elsewhere).finally(() => wait.unmark());
    if (unsettled().some(({ isUnpublished }) => isUnpublished)) {
      caller.progress(
        "there is an answer in this clone, but it is not published; --accept-unpublished takes it as it is",
      );
    }
    if (isRefused) caller.setExitCode?.(1);
    const reports = ids.map((id): Awaited => {
      const { found, isSettled } = outcomes.get(id)!;
      const report = reportOn(project, {
        ...found,
        records: withShownAnswers(project, caller, found.records),
      });
      const unanswered = { state: "open" as const, answer: undefined, conflicts: undefined };
      const replaces = found.id === id ? undefined : id;
      return { ...report, ...!isSettled && unanswered, replaces, refused: isRefused || undefined };
    });
    if (session !== undefined) {
      await agentsOf(project, caller).shownTo(session).add(
        reports.filter(({ answer, state }) => answer || state === "withdrawn").map(outcomeKey),
      );
    }
    return reports;
  } finally {
    await wait.end();
  }
}

/** Waits for the question whose id starts with `prefix`. */
export async function waitForAnswer(
  project: Project,
  caller: Caller,
  prefix: string,
  options: WaitOptions,
): Promise<Awaited> {
  // An answer that this clone holds may have been corrected or disputed since.
  await project.catchUp(caller);
  const { id } = await find(project, prefix);
  const session = sessionOf(options.session, caller);
  const [awaited] = await waitFor(project, caller, [id], { ...options, session });
  return awaited!;
}
