// Reading an interview's questions as they now stand.
import { type Context, type QuestionReport, shortId } from "../../../lib/api.ts";
import type { Replies } from "../replies.ts";
import { KEYS } from "./document.ts";
import type { Interview } from "./record.ts";
import type { Answer, Answers } from "./steps.ts";

/** A question's `data`. */
export interface StepData {
  phase: string;
  interview: string;
  /** A digest of what the question is about. */
  subject: string;
  listed?: string[];
}

/** By step. A step whose question was replaced or purged has none. */
export type Reports = Map<string, QuestionReport>;

/** Someone else's question has keys of its own, so its answer is matched to the gray area's options. */
function borrowedAnswer({ grayAreas = [] }: Interview, step: string, { id, answer }: QuestionReport): Answer {
  const { options = [] } = grayAreas.find((_, index) => step === `decision-${index + 1}`) ?? {};
  const choice = KEYS[options.indexOf(answer!.text)] ?? "";
  return { id: shortId(id), choice, note: answer!.note || (choice ? "" : answer!.text) };
}

function ownAnswer({ id, answer, data }: QuestionReport): Answer {
  const note = [answer!.value, answer!.note].filter(Boolean).join("\n");
  return { id: shortId(id), choice: answer!.choice, note, listed: (data as StepData | undefined)?.listed };
}

export async function readAnswers(
  interview: Interview,
  replies: Replies,
  context: Context,
): Promise<{ reports: Reports; answers: Answers }> {
  const reports: Reports = new Map();
  const answers = new Map<string, Answer | "withdrawn" | "unsettled">();
  for (const [step, id] of Object.entries(interview.questions)) {
    const isBorrowed = interview.borrowed.includes(step);
    const report = await (isBorrowed ? context.questions.latest(id) : replies.read(id));
    if (report === undefined) continue;
    reports.set(step, report);
    if (report.state === "answered") {
      answers.set(step, isBorrowed ? borrowedAnswer(interview, step, report) : ownAnswer(report));
    } else if (report.state === "withdrawn") answers.set(step, "withdrawn");
    else if (report.state === "conflict" || report.pending) answers.set(step, "unsettled");
  }
  return { reports, answers };
}
