// The interviews that `--again` followed. Their decisions stay locked, so corrections to them still count.
import { type Context, type QuestionReport } from "../../../lib/api.ts";
import { wordsOf } from "../jdi/text.ts";
import type { Replies } from "../replies.ts";
import { readAnswers, type Reports } from "./answers.ts";
import { type Decisions, type Interview, interviewsOf, updateInterview } from "./record.ts";
import { replay } from "./script.ts";
import type { Need } from "./steps.ts";

/** Each step's name starts with its interview's id. */
export interface Earlier {
  interviews: Interview[];
  /** The decisions as the log has them. */
  written: Decisions;
  /** The decisions as the answers now have them. */
  decisions: Decisions;
  /** The questions that those decisions come from. */
  reports: Reports;
  /** Corrections that can have no effect, since a later interview has taken their subject over. */
  overtaken: QuestionReport[];
  /** A correction's words that wait for the agent, or a dispute. */
  need?: Need;
}

const prefixOf = ({ id }: Interview): string => `${id} `;

function isAskedAgain(step: string, { grayAreas = [] }: Interview, later: readonly Interview[]): boolean {
  const area = grayAreas.find((_, index) => step === `decision-${index + 1}`);
  return area !== undefined &&
    later.some((other) => other.grayAreas?.some(({ title }) => wordsOf(title) === wordsOf(area.title)));
}

export async function readEarlier(current: Interview, replies: Replies, context: Context): Promise<Earlier> {
  const stored = await interviewsOf(context, current.phase);
  const place = stored.findIndex(({ id }) => id === current.id);
  const before = place === -1 ? stored : stored.slice(0, place);
  const interviews = before.filter(({ written }) => written);
  // A correction's words are put in form in whichever interview is current then.
  const forms = Object.assign({}, ...[...before, current].map(({ forms }) => forms));
  const earlier: Earlier = { interviews, written: {}, decisions: {}, reports: new Map(), overtaken: [] };
  for (const [index, interview] of interviews.entries()) {
    const { reports, answers } = await readAnswers(interview, replies, context);
    const later = [...interviews.slice(index + 1), current];
    const prefix = prefixOf(interview);
    const counts = (step: string) => reports.has(step) && !isAskedAgain(step, interview, later);
    const counted = new Map([...answers].filter(([step]) => counts(step)));
    const { gathered, need, decidingSteps } = replay({ ...interview, forms }, counted, { asks: false });
    const written = interview.written!.decisions;
    const now = need ? written : gathered.decisions;
    for (const step of Object.keys({ ...written, ...now })) {
      const text = counts(step) ? now[step] : written[step];
      if (step in written) earlier.written[prefix + step] = written[step]!;
      if (text !== undefined) earlier.decisions[prefix + step] = text;
    }
    for (const [step, report] of reports) {
      if (interview.borrowed.includes(step) && !need) continue;
      const decides = counts(step) && (decidingSteps.includes(step) || step in written || step in now);
      if (decides || need) earlier.reports.set(prefix + step, report);
      else if (report.pending) earlier.overtaken.push(report);
    }
    if (need && "step" in need) {
      earlier.need ??= {
        ...need,
        step: prefix + need.step,
        ...need.kind !== "answer" && { isEarlier: true },
      };
    }
  }
  return earlier;
}

/** Notes in the earlier interviews' records that the log now has their corrections. */
export async function recordAsWritten(
  { interviews, decisions: all }: Earlier,
  context: Context,
): Promise<void> {
  for (const interview of interviews) {
    const prefix = prefixOf(interview);
    const own = Object.entries(all).filter(([step]) => step.startsWith(prefix));
    const decisions = Object.fromEntries(own.map(([step, text]) => [step.slice(prefix.length), text]));
    await updateInterview(context, interview, ({ written }) => ({ written: { ...written!, decisions } }));
  }
}
