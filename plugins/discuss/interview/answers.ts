// Reads the current answers to an interview's questions. They are keyed by step, which is a question's place
// in the interview, such as "decision-2".
//
// A step is "borrowed" if version 0.1.0 found that someone else had asked the same question,
// and used that answer.
import { type Context, type QuestionReport, shortId } from "../../../lib/api.ts";
import { QuestionTracker } from "../question_tracker.ts";
import { OPTION_KEYS } from "./document/schema.ts";
import { grayAreaOfStep, type Interview } from "./record.ts";
import type { Answers, StepAnswer } from "./script/types.ts";

/** The `data` of a question that an interview asks. */
export interface StepData {
  phase: string;
  /** The interview's id and start time. */
  interview: string;
  /** A digest of what the question is about. */
  subject: string;
  /** The texts of the items that the question numbers. */
  listed?: string[];
}

/** The latest version of each step's question. A step whose question was replaced or purged has none. */
export type ReportsByStep = Map<string, QuestionReport>;

/**
 * A borrowed question has its own option keys, so its answer is matched to the gray area's options by text.
 * An answer that matches none of them is treated as a note.
 */
function borrowedAnswer(interview: Interview, step: string, { id, answer }: QuestionReport): StepAnswer {
  const options = grayAreaOfStep(interview, step)?.options ?? [];
  const choice = OPTION_KEYS[options.indexOf(answer!.text)] ?? "";
  const unmatchedText = choice ? "" : answer!.text;
  return { id: shortId(id), choice, note: answer!.note || unmatchedText };
}

function ownAnswer({ id, answer, data }: QuestionReport): StepAnswer {
  const note = [answer!.value, answer!.note].filter(Boolean).join("\n");
  return { id: shortId(id), choice: answer!.choice, note, listed: (data as StepData | undefined)?.listed };
}

/** Returns each step's question, and its answer unless the question is simply open. */
export async function readAnswers(
  interview: Interview,
  tracker: QuestionTracker,
  context: Context,
): Promise<{ reports: ReportsByStep; answers: Answers }> {
  const reports: ReportsByStep = new Map();
  const answers = new Map<string, StepAnswer | "withdrawn" | "unsettled">();
  for (const [step, id] of Object.entries(interview.questions)) {
    const isBorrowed = interview.borrowed.includes(step);
    const report = await (isBorrowed ? context.questions.latest(id) : tracker.read(id));
    if (report === undefined) continue;
    reports.set(step, report);
    if (report.state === "answered") {
      answers.set(step, isBorrowed ? borrowedAnswer(interview, step, report) : ownAnswer(report));
    } else if (report.state === "withdrawn") answers.set(step, "withdrawn");
    else if (report.state === "conflict" || report.pending) answers.set(step, "unsettled");
  }
  return { reports, answers };
}
