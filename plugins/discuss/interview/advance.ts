// Moves an interview forward as far as the person's answers allow: asks the questions that are due, withdraws
// those that are no longer needed, and waits if the caller asked to. Every write can be repeated with no
// further effect, so a run that was killed can simply be run again.
//
// A step is one question's place in the interview, such as "decision-2". The interview's record maps each
// step to the id of its question. A retired question is one that has been taken out of that map.
import {
  type Context,
  digestOf,
  type Draft,
  Failure,
  markHandled,
  type QuestionReport,
} from "../../../lib/api.ts";
import type { Phase } from "../jdi/roadmap.ts";
import { QuestionTracker } from "../question_tracker.ts";
import type { StepData } from "./answers.ts";
import { type Interview, interviewsOf, updateInterview } from "./record.ts";
import type { StepQuestion } from "./script/questions.ts";
import type { DueQuestion } from "./script/types.ts";
import { type InterviewState, readInterviewState } from "./state.ts";

/** The start time is included because an id can be used again after its first record has been purged. */
const uniqueNameOf = ({ id, startedAt }: Interview): string => `${id} ${startedAt}`;

/**
 * Turns a step's question into the draft that is asked, with its key, its data and a line about the phase.
 */
function draftOf(
  { title, body, kind, options, paths, subject, listed }: StepQuestion,
  step: string,
  interview: Interview,
  phase: Phase,
): Draft {
  const data: StepData = {
    phase: phase.slug,
    interview: uniqueNameOf(interview),
    subject: digestOf(subject),
    ...listed && { listed },
  };
  const phaseLine = `Phase ${phase.position}, ${phase.name}${phase.goal && `: ${phase.goal}`}`;
  // The number of retired questions is part of the key, so a step that is asked a second time
  // gets a new question.
  const key = `step/${digestOf(data, step, interview.retired.length)}`;
  return {
    key,
    data,
    title,
    body: `${body}\n\n${phaseLine}`,
    kind,
    options: kind === "text" ? [] : options,
    paths,
  };
}

/** Whether a question that has been asked is still about the same thing as the step's current question. */
function hasSameSubject(asked: QuestionReport, current: StepQuestion): boolean {
  if (asked.data !== undefined) return (asked.data as StepData).subject === digestOf(current.subject);
  // Questions from version 0.1.0 have no data, so their title and their numbered list of items are compared.
  const hasSameList = (current.listed ?? []).every((text, index) =>
    asked.body.includes(`${index + 1}. ${text}\n`)
  );
  return hasSameList && asked.title === current.title;
}

/**
 * Takes the steps' questions out of the record, and stores `otherChanges` in the same write. This must happen
 * before the questions are withdrawn, because a step whose question is withdrawn counts as
 * skipped by the person.
 */
export async function retireSteps(
  interview: Interview,
  steps: readonly string[],
  context: Context,
  otherChanges: Partial<Interview> = {},
): Promise<Interview> {
  // A borrowed step uses a question that someone else asked, which this interview must not withdraw.
  const ownSteps = steps.filter((step) => !interview.borrowed.includes(step));
  const ownQuestionIds = ownSteps.map((step) => interview.questions[step]!);
  return await updateInterview(context, interview, ({ questions, borrowed, retired }) => ({
    questions: Object.fromEntries(Object.entries(questions).filter(([step]) => !steps.includes(step))),
    borrowed: borrowed.filter((step) => !steps.includes(step)),
    retired: [...new Set([...retired, ...ownQuestionIds])],
    ...otherChanges,
  }));
}

/** Withdraws the interview's retired questions that are still open. */
export async function withdrawRetired({ retired }: Interview, tracker: QuestionTracker): Promise<void> {
  for (const id of retired) {
    const question = await tracker.read(id);
    if (question?.state === "open") await tracker.withdraw(id);
  }
}

/**
 * Withdraws the phase's open questions whose interview has been purged, since no run will read their answers.
 */
export async function withdrawOrphans(
  { slug }: Phase,
  tracker: QuestionTracker,
  context: Context,
): Promise<void> {
  const open = await context.questions.list({ state: ["open"] });
  const stored = (await interviewsOf(context, slug)).map(uniqueNameOf);
  for (const { id, plugin, data } of open) {
    const step = plugin === "discuss" ? data as Partial<StepData> : undefined;
    if (step?.phase === slug && !stored.includes(step.interview!)) await tracker.withdraw(id);
  }
}

/**
 * Takes the answers of the steps that pass `isUsed` out of the agents' inbox. The answer to a borrowed
 * question, which another agent asked, stays there for that agent.
 */
export async function markAnswersHandled(
  { interview, reports }: InterviewState,
  context: Context,
  isUsed = (_step: string) => true,
): Promise<void> {
  for (const [step, report] of reports) {
    if (isUsed(step) && !interview.borrowed.includes(step)) await markHandled(context, report);
  }
}

/**
 * Returns the steps whose questions were replaced or purged, or are open although a
 * correction made them pointless.
 */
function staleSteps({ interview, earlier, need, upcoming, reports }: InterviewState): string[] {
  // Until the agent has reviewed the items, or a conflict is settled, nobody knows which questions come next.
  if (need?.kind === "review" || earlier.need !== undefined) return [];
  const awaited = need?.kind === "answer" ? need : undefined;
  const awaitedReport = awaited && reports.get(awaited.step);
  if (awaitedReport?.state === "conflict" || awaitedReport?.pending) return [];

  return Object.keys(interview.questions).filter((step) => {
    const report = reports.get(step);
    if (report === undefined) return true;
    if (report.state !== "open" || report.pending) return false;
    const due = [awaited, ...upcoming].find((candidate) => candidate?.step === step);
    return due === undefined || !hasSameSubject(report, due.draft);
  });
}

/** Asks the steps' questions in one batch, and stores their ids in the record. */
async function askSteps(
  steps: readonly DueQuestion[],
  interview: Interview,
  phase: Phase,
  context: Context,
): Promise<Interview> {
  const drafts = steps.map(({ draft, step }) => draftOf(draft, step, interview, phase));
  const asked = await context.questions.askMany(drafts);
  const idByStep = Object.fromEntries(steps.map(({ step }, index) => [step, asked[index]!.id]));
  return await updateInterview(
    context,
    interview,
    ({ questions }) => ({ questions: { ...questions, ...idByStep } }),
  );
}

/**
 * Takes the answers that the interview has moved past out of the agents' inbox. An answer stays there while
 * it waits for the agent, or corrects files that are already written, so that any agent can find it.
 */
async function markPassedAnswersHandled(state: InterviewState, context: Context): Promise<void> {
  const { interview, need, upcoming, earlier } = state;
  if (need === undefined || need.kind === "review" || interview.written) return;
  const unusedSteps = upcoming.map(({ step }) => step);
  if ("step" in need) unusedSteps.push(need.step);
  await markAnswersHandled(
    state,
    context,
    (step) => !earlier.reports.has(step) && !unusedSteps.includes(step),
  );
}

/**
 * Returns the interview's state once it is finished, needs the agent, or needs an answer that has not come.
 */
export async function advance(
  interview: Interview,
  phase: Phase,
  tracker: QuestionTracker,
  context: Context,
): Promise<InterviewState> {
  while (true) {
    await withdrawRetired(interview, tracker);
    const state = await readInterviewState(interview, tracker, context);
    const { need, upcoming, reports, basis } = state;
    // The decisions that the proposed items rest on are stored once, so that later
    // corrections can be noticed.
    if (basis !== undefined && interview.basis === undefined && need !== undefined) {
      interview = await updateInterview(context, interview, (stored) => ({ basis: stored.basis ?? basis }));
    }

    const stale = staleSteps(state);
    if (stale.length > 0) {
      interview = await retireSteps(interview, stale, context);
      continue;
    }

    const question = need?.kind === "answer" ? reports.get(need.step) : undefined;
    if (need?.kind === "answer" && question === undefined) {
      const unasked = [need, ...upcoming.filter(({ step }) => !reports.has(step))];
      interview = await askSteps(unasked, interview, phase, context);
      continue;
    }

    await markPassedAnswersHandled(state, context);
    if (question?.state !== "open") return state;
    const hasClosed = await tracker.waitFor(question);
    if (!hasClosed) return state;
    interview = await reloadInterview(interview, context);
  }
}

/** Reads the record again, because another run may have changed or abandoned the interview during a wait. */
async function reloadInterview(interview: Interview, context: Context): Promise<Interview> {
  const stored = await interviewsOf(context, interview.phase);
  const latest = stored.find((other) => uniqueNameOf(other) === uniqueNameOf(interview));
  if (latest !== undefined && !latest.abandoned) return latest;
  throw new Failure(`the interview for ${interview.phase} was abandoned`, { code: "abandoned" });
}
