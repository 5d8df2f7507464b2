// Where an interview stands: a function of its record and of the answers as they now are.
import { type Context, digestOf } from "../../../lib/api.ts";
import type { Replies } from "../replies.ts";
import { readAnswers, type Reports } from "./answers.ts";
import { changesBetween } from "./changes.ts";
import { type Earlier, readEarlier } from "./earlier.ts";
import type { Decisions, Interview } from "./record.ts";
import { replay } from "./script.ts";
import type { Answers, Asking, Gathered, Need, ReviewNeed } from "./steps.ts";

export interface Position {
  interview: Interview;
  earlier: Earlier;
  /** With those of the earlier interviews. */
  reports: Reports;
  gathered: Gathered;
  /** Undefined at the end. */
  need: Need | undefined;
  ahead: Asking[];
  /** The decisions that the candidates were proposed for, once there are candidates. */
  basis?: Decisions;
}

const ofGrayAreas = (decisions: Decisions, isKept = (_step: string) => true): Decisions =>
  Object.fromEntries(
    Object.entries(decisions).filter(([step]) => step.startsWith("decision-") && isKept(step)),
  );

/** For an interview that has stored no basis yet. The agent has not seen a correction that is still in the inbox. */
function firstBasis({ written, borrowed }: Interview, decided: Decisions, reports: Reports): Decisions {
  const isSeen = (step: string) =>
    borrowed.includes(step) || !(reports.get(step)?.pending && reports.get(step)!.corrects);
  return written ? ofGrayAreas(written.decisions) : ofGrayAreas(decided, isSeen);
}

function reviewNeed(
  interview: Interview,
  answers: Answers,
  basis: Decisions,
  decisions: Decisions,
): ReviewNeed | undefined {
  const { reviews = [] } = interview;
  const changed = changesBetween(reviews.at(-1)?.decisions ?? basis, decisions);
  if (changed.length === 0) return undefined;
  const { gathered: { items, deferred }, unasked, round, need } = replay(interview, answers, { asks: false });
  // A dispute about an item is settled first, since the list is not known until then.
  if (need !== undefined) return undefined;
  const id = digestOf(interview.id, reviews.length, decisions).slice(0, 10);
  const listed = [...items, ...deferred, ...unasked].map(({ text }) => text);
  return { kind: "review", id, changed, decisions, round, listed };
}

export async function positionOf(
  interview: Interview,
  replies: Replies,
  context: Context,
): Promise<Position> {
  const earlier = await readEarlier(interview, replies, context);
  const { reports: own, answers } = await readAnswers(interview, replies, context);
  const { gathered, need, ahead, decided } = replay(interview, answers);
  const position = {
    interview,
    earlier,
    reports: new Map([...earlier.reports, ...own]),
    gathered,
    ahead,
    need: earlier.need ?? need,
  };
  if (decided === undefined || earlier.need !== undefined) return position;
  const basis = interview.basis ?? { ...earlier.written, ...firstBasis(interview, decided, own) };
  // The person's words may add items, so they are put in form before a review.
  const review = need?.kind === "items"
    ? undefined
    : reviewNeed(interview, answers, basis, { ...earlier.decisions, ...ofGrayAreas(decided) });
  return { ...position, basis, need: review ?? need };
}
