// Works out an interview's state: what has been settled, and what is needed next. The state is never stored.
// Each run computes it from the interview's record and the current answers, so a corrected answer takes
// effect by itself.
//
// The agent proposes the items of the Definition of Done for a given set of decisions, called the basis. If a
// decision changes afterwards, the agent has to review the items.
import { type Context, digestOf } from "../../../lib/api.ts";
import { QuestionTracker } from "../question_tracker.ts";
import { readAnswers, type ReportsByStep } from "./answers.ts";
import { changesBetween } from "./decision_changes.ts";
import { type EarlierInterviews, readEarlierInterviews } from "./earlier_interviews.ts";
import type { Decisions, Interview } from "./record.ts";
import { replay } from "./script/replay.ts";
import type { Answers, DueQuestion, InterviewOutcome, Need, ReviewNeed } from "./script/types.ts";

/** The state of an interview at one moment. */
export interface InterviewState {
  interview: Interview;
  /** The interviews of the same phase that came before this one. */
  earlier: EarlierInterviews;
  /** The questions of this interview and of the earlier ones. */
  reports: ReportsByStep;
  /** What has been settled so far. */
  outcome: InterviewOutcome;
  /** What the interview waits for. Undefined once it is finished. */
  need: Need | undefined;
  /** Further questions that are asked together with the one that is needed now. */
  upcoming: DueQuestion[];
  /** The decisions that the items were proposed for. Absent until the agent has proposed items. */
  basis?: Decisions;
}

/**
 * Keeps the decisions that answer a gray area (an open decision that the agent raised)
 * and that pass `isKept`.
 */
function grayAreaDecisions(decisions: Decisions, isKept = (_step: string) => true): Decisions {
  const entries = Object.entries(decisions).filter(([step]) => step.startsWith("decision-") && isKept(step));
  return Object.fromEntries(entries);
}

/** Returns the basis for an interview that has not stored one yet. */
function initialBasis(
  { written, borrowed }: Interview,
  decided: Decisions,
  reports: ReportsByStep,
): Decisions {
  if (written) return grayAreaDecisions(written.decisions);
  // A correction that is still in the inbox has not been seen by the agent, so the items cannot rest on it.
  return grayAreaDecisions(decided, (step) => {
    const report = reports.get(step);
    const isUnseenCorrection = report?.pending && report.corrects;
    return borrowed.includes(step) || !isUnseenCorrection;
  });
}

/**
 * Returns the need for a review if the decisions have changed since the last review, or else since the basis.
 */
function reviewNeed(
  interview: Interview,
  answers: Answers,
  basis: Decisions,
  decisions: Decisions,
): ReviewNeed | undefined {
  const { reviews = [] } = interview;
  const changed = changesBetween(reviews.at(-1)?.decisions ?? basis, decisions);
  if (changed.length === 0) return undefined;
  const { outcome, unasked, round, need } = replay(interview, answers, { asks: false });
  // A conflict about an item has to be settled first, because the list of items is not known until then.
  if (need !== undefined) return undefined;
  const id = digestOf(interview.id, reviews.length, decisions).slice(0, 10);
  const listed = [...outcome.items, ...outcome.deferred, ...unasked].map(({ text }) => text);
  return { kind: "review", id, changed, decisions, round, listed };
}

/** Reads the answers and computes the state. It writes nothing. */
export async function readInterviewState(
  interview: Interview,
  tracker: QuestionTracker,
  context: Context,
): Promise<InterviewState> {
  const earlier = await readEarlierInterviews(interview, tracker, context);
  const { reports: ownReports, answers } = await readAnswers(interview, tracker, context);
  const { outcome, need, upcoming, decided } = replay(interview, answers);
  const state = {
    interview,
    earlier,
    reports: new Map([...earlier.reports, ...ownReports]),
    outcome,
    upcoming,
    need: earlier.need ?? need,
  };
  if (decided === undefined || earlier.need !== undefined) return state;

  const basis = interview.basis ?? { ...earlier.written, ...initialBasis(interview, decided, ownReports) };
  // A person's note may add items, so the agent structures it before any review of the list.
  if (need?.kind === "items") return { ...state, basis };
  const decisions = { ...earlier.decisions, ...grayAreaDecisions(decided) };
  return { ...state, basis, need: reviewNeed(interview, answers, basis, decisions) ?? need };
}
