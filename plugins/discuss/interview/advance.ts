// Takes an interview as far as the answers allow. Each write can be made again with no effect,
// so a run that was killed is simply run again.
import {
  type Context,
  digestOf,
  type Draft,
  Failure,
  markHandled,
  type QuestionReport,
} from "../../../lib/api.ts";
import type { Phase } from "../jdi/roadmap.ts";
import type { Replies } from "../replies.ts";
import type { StepData } from "./answers.ts";
import { type Position, positionOf } from "./position.ts";
import type { StepQuestion } from "./questions.ts";
import { type Interview, interviewsOf, updateInterview } from "./record.ts";

/** An id alone could be used twice, once its first record has been purged. */
const nameOf = ({ id, startedAt }: Interview): string => `${id} ${startedAt}`;

function draftOf(
  { title, body, kind, options, subject, listed }: StepQuestion,
  step: string,
  interview: Interview,
  phase: Phase,
): Draft {
  const data: StepData = {
    phase: phase.slug,
    interview: nameOf(interview),
    subject: digestOf(subject),
    ...listed && { listed },
  };
  const where = `Phase ${phase.position}, ${phase.name}${phase.goal && `: ${phase.goal}`}`;
  // The count of retired questions gives a new key to a step that is asked a second time.
  const key = `step/${digestOf(data, step, interview.retired.length)}`;
  return { key, data, title, body: `${body}\n\n${where}`, kind, options: kind === "text" ? [] : options };
}

function hasSameSubject({ data, title, body }: QuestionReport, question: StepQuestion): boolean {
  // The questions of version 0.1.0 have no data, and only a list of items can have changed in them.
  return data === undefined
    ? (question.listed ?? []).every((text, index) => body.includes(`${index + 1}. ${text}\n`)) &&
      title === question.title
    : (data as StepData).subject === digestOf(question.subject);
}

/** Takes the steps' questions out of the record. Withdrawing one that is still there would skip its step. */
export async function retire(
  interview: Interview,
  steps: readonly string[],
  context: Context,
  more: Partial<Interview> = {},
): Promise<Interview> {
  const own = steps.filter((step) => !interview.borrowed.includes(step)).map((step) =>
    interview.questions[step]!
  );
  return await updateInterview(context, interview, ({ questions, borrowed, retired }) => ({
    questions: Object.fromEntries(Object.entries(questions).filter(([step]) => !steps.includes(step))),
    borrowed: borrowed.filter((step) => !steps.includes(step)),
    retired: [...new Set([...retired, ...own])],
    ...more,
  }));
}

export async function withdrawRetired({ retired }: Interview, replies: Replies): Promise<void> {
  for (const id of retired) if ((await replies.read(id))?.state === "open") await replies.withdraw(id);
}

/** Withdraws the phase's open questions whose interview has been purged, since no run will read their answers. */
export async function withdrawOrphans({ slug }: Phase, replies: Replies, context: Context): Promise<void> {
  const open = await context.questions.list({ state: ["open"] });
  const stored = (await interviewsOf(context, slug)).map(nameOf);
  for (const { id, plugin, data } of open) {
    const step = plugin === "discuss" ? data as Partial<StepData> : undefined;
    if (step?.phase === slug && !stored.includes(step.interview!)) await replies.withdraw(id);
  }
}

/** A borrowed answer stays in the inbox for the agent that asked for it. */
export async function markAnswersHandled(
  { interview, reports }: Position,
  context: Context,
  isUsed = (_step: string) => true,
): Promise<void> {
  for (const [step, report] of reports) {
    if (isUsed(step) && !interview.borrowed.includes(step)) await markHandled(context, report);
  }
}

/** The steps whose questions were replaced or purged, or are open though a correction has made them pointless. */
function staleSteps({ interview, earlier, need, ahead, reports }: Position): string[] {
  const asking = need?.kind === "answer" ? need : undefined;
  const current = asking && reports.get(asking.step);
  // Until the agent has reviewed the items, or a dispute is settled, nobody knows which questions follow.
  if (need?.kind === "review" || earlier.need !== undefined) return [];
  if (current !== undefined && (current.state === "conflict" || current.pending)) return [];
  return Object.keys(interview.questions).filter((step) => {
    const report = reports.get(step);
    if (report === undefined) return true;
    const wanted = [asking, ...ahead].find((each) => each?.step === step);
    return report.state === "open" && !report.pending && !(wanted && hasSameSubject(report, wanted.draft));
  });
}

export async function advance(
  interview: Interview,
  phase: Phase,
  replies: Replies,
  context: Context,
): Promise<Position> {
  for (;;) {
    await withdrawRetired(interview, replies);
    const position = await positionOf(interview, replies, context);
    const { need, ahead, reports, basis } = position;
    if (basis !== undefined && interview.basis === undefined && need !== undefined) {
      interview = await updateInterview(context, interview, (stored) => ({ basis: stored.basis ?? basis }));
    }
    const stale = staleSteps(position);
    if (stale.length > 0) {
      interview = await retire(interview, stale, context);
      continue;
    }
    const question = need?.kind === "answer" ? reports.get(need.step) : undefined;
    if (need?.kind === "answer" && question === undefined) {
      const unasked = [need, ...ahead.filter(({ step }) => !reports.has(step))];
      const asked = await context.questions.askMany(
        unasked.map(({ draft, step }) => draftOf(draft, step, interview, phase)),
      );
      const ids = Object.fromEntries(unasked.map(({ step }, index) => [step, asked[index]!.id]));
      interview = await updateInterview(
        context,
        interview,
        ({ questions }) => ({ questions: { ...questions, ...ids } }),
      );
      continue;
    }
    // The inbox keeps what has yet to reach the files, and what waits for the agent, so that any agent can find it.
    if (need !== undefined && need.kind !== "review" && !interview.written) {
      const unused = [..."step" in need ? [need] : [], ...ahead].map(({ step }) => step);
      await markAnswersHandled(
        position,
        context,
        (step) => !position.earlier.reports.has(step) && !unused.includes(step),
      );
    }
    if (question?.state !== "open" || !await replies.waitFor(question)) return position;
    interview = await latestVersion(interview, context);
  }
}

/** Another run may have moved the interview on during a wait. */
async function latestVersion(interview: Interview, context: Context): Promise<Interview> {
  const latest = (await interviewsOf(context, interview.phase)).find((other) =>
    nameOf(other) === nameOf(interview)
  );
  if (latest !== undefined && !latest.abandoned) return latest;
  throw new Failure(`the interview for ${interview.phase} was abandoned`, { code: "abandoned" });
}
