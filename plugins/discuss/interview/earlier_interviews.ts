// Reads a phase's earlier interviews, which `idd discuss --again` has followed with a new one. Their
// decisions stay in force, so a person's correction to one of their answers still has to
// reach the decision log.
//
// A step is a question's place in an interview, such as "decision-2". Here each step's name is prefixed with
// the id of its interview, to keep the interviews apart.
import type { Context, QuestionReport } from "../../../lib/api.ts";
import { normalizeWords } from "../jdi/markdown_text.ts";
import { QuestionTracker } from "../question_tracker.ts";
import { readAnswers, type ReportsByStep } from "./answers.ts";
import { type Decisions, grayAreaOfStep, type Interview, interviewsOf, updateInterview } from "./record.ts";
import { replay } from "./script/replay.ts";
import type { Answers, Need } from "./script/types.ts";

/** The combined state of the earlier interviews that wrote their outcome. */
export interface EarlierInterviews {
  interviews: Interview[];
  /** The decisions as they were last written to the log. */
  written: Decisions;
  /** The decisions according to the current answers. */
  decisions: Decisions;
  /** The questions that those decisions come from. */
  reports: ReportsByStep;
  /** Corrections that have no effect, because a later interview has taken over their subject. */
  overtaken: QuestionReport[];
  /**
   * What has to happen before a correction can count: the agent structures its note, or
   * people settle a conflict.
   */
  need?: Need;
}

const prefixOf = ({ id }: Interview): string => `${id} `;

/** Whether a later interview has a gray area (an open decision) with the same title as this step's. */
function isAskedAgain(step: string, interview: Interview, later: readonly Interview[]): boolean {
  const area = grayAreaOfStep(interview, step);
  if (area === undefined) return false;
  const laterAreas = later.flatMap(({ grayAreas = [] }) => grayAreas);
  return laterAreas.some(({ title }) => normalizeWords(title) === normalizeWords(area.title));
}

/** Replays one earlier interview with its current answers, and adds the result to `combined`. */
function addInterview(
  combined: EarlierInterviews,
  interview: Interview,
  { reports, answers }: { reports: ReportsByStep; answers: Answers },
  later: readonly Interview[],
): void {
  const prefix = prefixOf(interview);
  const canBeCorrected = (step: string) => reports.has(step) && !isAskedAgain(step, interview, later);
  const relevantAnswers = new Map([...answers].filter(([step]) => canBeCorrected(step)));
  const { outcome, need, decidingSteps } = replay(interview, relevantAnswers, { asks: false });
  const written = interview.written!.decisions;
  // The replay stops at a need, so its decisions are incomplete and the written ones still count.
  const current = need ? written : outcome.decisions;

  for (const step of Object.keys({ ...written, ...current })) {
    const text = canBeCorrected(step) ? current[step] : written[step];
    if (step in written) combined.written[prefix + step] = written[step]!;
    if (text !== undefined) combined.decisions[prefix + step] = text;
  }

  for (const [step, report] of reports) {
    if (interview.borrowed.includes(step) && !need) continue;
    const isAboutDecision = decidingSteps.includes(step) || step in written || step in current;
    if (need || (isAboutDecision && canBeCorrected(step))) combined.reports.set(prefix + step, report);
    else if (report.pending) combined.overtaken.push(report);
  }

  if (need && "step" in need) {
    const step = prefix + need.step;
    combined.need ??= need.kind === "answer" ? { ...need, step } : { ...need, step, isEarlier: true };
  }
}

/** Reads the interviews of the same phase that came before `current`. */
export async function readEarlierInterviews(
  current: Interview,
  tracker: QuestionTracker,
  context: Context,
): Promise<EarlierInterviews> {
  const stored = await interviewsOf(context, current.phase);
  const currentIndex = stored.findIndex(({ id }) => id === current.id);
  const before = currentIndex === -1 ? stored : stored.slice(0, currentIndex);
  const interviews = before.filter(({ written }) => written);
  // The agent's form of a correction's note is stored in whichever interview was current at the time.
  const forms = Object.assign({}, ...[...before, current].map((interview) => interview.forms));

  const combined: EarlierInterviews = {
    interviews,
    written: {},
    decisions: {},
    reports: new Map(),
    overtaken: [],
  };
  for (const [index, interview] of interviews.entries()) {
    const answered = await readAnswers(interview, tracker, context);
    const later = [...interviews.slice(index + 1), current];
    addInterview(combined, { ...interview, forms }, answered, later);
  }
  return combined;
}

/** Stores in the earlier interviews' records that the decision log now has their corrections. */
export async function markCorrectionsWritten(
  { interviews, decisions: all }: EarlierInterviews,
  context: Context,
): Promise<void> {
  for (const interview of interviews) {
    const prefix = prefixOf(interview);
    const own = Object.entries(all).filter(([step]) => step.startsWith(prefix));
    const decisions = Object.fromEntries(own.map(([step, text]) => [step.slice(prefix.length), text]));
    await updateInterview(context, interview, ({ written }) => ({ written: { ...written!, decisions } }));
  }
}
