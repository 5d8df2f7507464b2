// Takes an interview as far as the answers allow. Each write can be made again with no effect,
// so a run that was killed is simply run again.
import { type Context, type Draft, Failure, type QuestionReport, shortId } from "../../../lib/api.ts";
import type { Phase } from "../jdi/roadmap.ts";
import type { Replies } from "../replies.ts";
import { type Interview, latestInterview, updateInterview } from "./record.ts";
import { type Answer, replay, type Standing } from "./script.ts";

export interface Position extends Standing {
  interview: Interview;
  /** By step. */
  reports: Map<string, QuestionReport>;
}

export async function positionOf(interview: Interview, replies: Replies): Promise<Position> {
  const reports = new Map<string, QuestionReport>(), answers = new Map<string, Answer | "withdrawn">();
  for (const [step, id] of Object.entries(interview.questions)) {
    const report = await replies.read(id);
    if (report === undefined) continue;
    reports.set(step, report);
    if (report.state === "withdrawn") answers.set(step, "withdrawn");
    if (report.state === "answered") answers.set(step, { ...report.answer!, id: shortId(report.id) });
  }
  return { interview, reports, ...replay(interview, answers) };
}

/** The same content is the same question, so the last line sets each step of each interview apart. */
function placed(draft: Draft, step: string, interview: Interview, phase: Phase, context: Context): Draft {
  const { id, startedAt, retired } = interview;
  const mark = context.sha256(JSON.stringify([id, startedAt, retired.length, step])).slice(0, 8);
  const where = `Phase ${phase.position}, ${phase.name}${phase.goal && `: ${phase.goal}`}`;
  return {
    ...draft,
    body: `${draft.body}\n\n${where}\nAsked by \`idd discuss ${phase.slug}\` (step ${mark}).`,
  };
}

/** Forgets the steps' questions before withdrawing them, or that would read as the person passing them by. */
export async function retire(
  { interview, reports }: Position,
  steps: readonly string[],
  context: Context,
  more: Partial<Interview> = {},
): Promise<Interview> {
  return await updateInterview(context, interview, ({ questions, retired }) => ({
    questions: Object.fromEntries(Object.entries(questions).filter(([step]) => !steps.includes(step))),
    retired: [...new Set([...retired, ...steps.map((step) => reports.get(step)!.id)])],
    ...more,
  }));
}

export async function withdrawRetired({ retired }: Interview, replies: Replies): Promise<void> {
  for (const id of retired) if ((await replies.read(id))?.state === "open") await replies.withdraw(id);
}

/** A borrowed answer is for whoever asked to be done with. */
export async function consumeAnswers(
  { interview, reports }: Position,
  replies: Replies,
  but?: string,
): Promise<void> {
  for (const [step, report] of reports) {
    if (step !== but && !interview.borrowed.includes(step)) await replies.consume(report);
  }
}

export async function advance(
  interview: Interview,
  phase: Phase,
  replies: Replies,
  context: Context,
): Promise<Position> {
  for (;;) {
    await withdrawRetired(interview, replies);
    const position = await positionOf(interview, replies), { need, reports } = position;
    const step = need && "step" in need ? need.step : undefined;
    const draft = need?.kind === "answer"
      ? placed(need.draft, need.step, interview, phase, context)
      : undefined;
    const question = draft && reports.get(step!);
    // While an answer is disputed or unpublished, nobody knows yet which questions follow it.
    const isUnsettled = question !== undefined && (question.state === "conflict" || question.pending);
    // After a correction an open question may be off the path, or list what is no longer so.
    const stale = [...reports].filter(([other, { state, pending, id, body }]) =>
      state === "open" && !pending && !isUnsettled &&
      (other !== step || (id === interview.questions[other] && body !== draft?.body))
    );
    if (stale.length > 0) {
      interview = await retire(position, stale.map(([step]) => step), context);
      continue;
    }
    if (draft && !question) {
      const { id } = await context.questions.ask(draft);
      interview = await updateInterview(
        context,
        interview,
        ({ questions }) => ({ questions: { ...questions, [step!]: id } }),
      );
      continue;
    }
    // Words that wait for the agent stay in the inbox, where any agent can find them.
    await consumeAnswers(position, replies, step);
    if (question?.state !== "open" || !await replies.waitFor(question)) return position;
    interview = await latestVersion(interview, context);
  }
}

/** Another run may have moved the interview on during a wait. */
async function latestVersion(interview: Interview, context: Context): Promise<Interview> {
  const latest = await latestInterview(context, interview.phase);
  if (latest?.id === interview.id && !latest.abandoned) return latest;
  throw new Failure(`the interview for ${interview.phase} was abandoned`, { code: "abandoned" });
}
