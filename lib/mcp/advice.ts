// What a model should do next about a question that a tool has given it.
import { NOTE_RULE } from "../model/records/decision_text.ts";
import { answerAuthor, type QuestionReport } from "../model/records/report.ts";
import { isQuestionSetAside } from "../model/records/set_aside_report.ts";
import type { Author } from "../model/records/types.ts";
import type { Advice } from "../registry/types.ts";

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

/** What a model that is shown only the members of a result would not know about its answers. */
export function adviceOnAnswers(answers: readonly { note?: string; reportedBy?: Author }[]): string[] {
  return [
    ...answers.some(({ note }) => note) ? [NOTE_RULE] : [],
    ...answers.some(({ reportedBy }) => reportedBy) ? [UNCONFIRMED] : [],
  ];
}

export const asAdvice = (sentences: readonly string[]): Advice | undefined =>
  sentences.length === 0 ? undefined : { next: sentences.join(" ") };

export function adviceOn(report: QuestionReport): Advice | undefined {
  const { state, answer, pending, assumed, askedBack } = report;
  if (isQuestionSetAside(report)) return { next: SET_ASIDE, omit: ["pending"] };
  if (state === "open") {
    return {
      next: askedBack ? ASKED_BACK : assumed === undefined ? STILL_OPEN : ASSUMED,
      // It says whether an answer awaits an agent, but beside an open question it reads as "settled".
      omit: ["pending"],
    };
  }
  if (state === "conflict") {
    return { next: "People disagree: act on neither answer. Ask again, with `replaces`." };
  }
  if (state === "withdrawn") return { next: "Nobody will answer this." };
  const sentences = adviceOnAnswers([{ note: answer?.note, ...answerAuthor(report) }]);
  if (pending) sentences.push("Take it with `inbox` (`take` and this id), act on it, then call `done`.");
  return asAdvice(sentences);
}
