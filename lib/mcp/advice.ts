// Advice tells a model what to do next about a question that a tool has returned. A model that is shown only the
// members of a result would otherwise have to guess, for example, that an open question must not be acted on.
import type { Amended } from "../model/amendments/amendment_text.ts";
import { NOTE_RULE } from "../model/records/decision_text.ts";
import { answerAuthor, type QuestionReport } from "../model/records/report.ts";
import { ASK_ELSEWHERE, isQuestionSetAside, strandedText } from "../model/records/set_aside_report.ts";
import type { Author } from "../model/records/types.ts";
import type { Advice } from "../registry/types.ts";

/** How a tool describes its `timeout` member. The server knows better than the model how long a client will wait. */
export const TOOL_TIMEOUT = "Seconds. Best left out";

const STILL_OPEN =
  "Still open: nobody has answered yet. Go on with other work. When none is left, call `show` with " +
  "this id and `wait`, again if need be. Never guess the answer.";
const ASKED_BACK =
  "Still open: a person has asked back, which is no answer. Reply with `comment`, then wait again.";
const UNCONFIRMED = "An answer that an agent reported is unconfirmed: no person has given it through idd.";
const ASSUMED = "Go on with your assumption, and say that it is one. If a person overrules it, you are told.";
const SET_ASIDE = "The remote refused this question, so nobody sees it: `setAside` says why. " +
  "Ask a corrected one with `replaces`, or `withdraw` it. Do not wait for it.";
const LOCAL_AND_UNTOLD =
  "Nobody has been told of this question: the clone has no remote and no running viewer. " +
  ASK_ELSEWHERE;
const CONFLICT = "People disagree: act on neither answer until a person settles it in the viewer.";
const ENDED = "This answer is no longer in force. If the matter is open again, ask a new question.";
const WITHDRAWN = "Nobody will answer this.";
const TAKE_IT = "Take it with `inbox` (`take` and this id), act on it, then call `done`.";

/** Returns the sentences that explain how to read these answers, if any of them has a note or is unconfirmed. */
export function adviceOnAnswers(answers: readonly { note?: string; reportedBy?: Author }[]): string[] {
  const sentences: string[] = [];
  if (answers.some(({ note }) => note)) sentences.push(NOTE_RULE);
  if (answers.some(({ reportedBy }) => reportedBy)) sentences.push(UNCONFIRMED);
  return sentences;
}

/** Joins sentences into advice, or returns undefined if there are none. */
export function asAdvice(sentences: readonly string[]): Advice | undefined {
  return sentences.length === 0 ? undefined : { next: sentences.join(" ") };
}

/** Returns the advice for a decision that is not a question. */
export function adviceOnDecision(
  decision: Amended & { note?: string; reportedBy?: Author },
): Advice | undefined {
  return decision.ended ? { next: ENDED } : asAdvice(adviceOnAnswers([decision]));
}

/** A question as a tool returns it. The added members say whether it has reached a person. */
type Returned = QuestionReport & { published?: boolean; unpublishedBecause?: string; untoldBecause?: string };

function nextStepWhileOpen(report: Returned): string {
  if (report.strandedBecause) return strandedText("This question");
  const hasNoRemote = report.published === false && report.unpublishedBecause === undefined;
  if (hasNoRemote && report.untoldBecause) return LOCAL_AND_UNTOLD;
  if (report.askedBack) return ASKED_BACK;
  return report.assumed === undefined ? STILL_OPEN : ASSUMED;
}

/** Returns the advice for a question in its present state. */
export function adviceOn(report: Returned & Amended): Advice | undefined {
  // `pending` says whether an answer awaits an agent. Beside a question with no answer, models read false as "settled".
  if (isQuestionSetAside(report)) return { next: SET_ASIDE, omit: ["pending"] };
  if (report.state === "open") return { next: nextStepWhileOpen(report), omit: ["pending"] };
  if (report.ended) return { next: ENDED };
  if (report.state === "conflict") return { next: CONFLICT };
  if (report.state === "withdrawn") return { next: WITHDRAWN };
  const sentences = adviceOnAnswers([{ note: report.answer?.note, ...answerAuthor(report) }]);
  if (report.pending) sentences.push(TAKE_IT);
  return asAdvice(sentences);
}
