// Answers as plain text, for a person's terminal or for an agent.
import {
  attributionText,
  keyedOutcomeOf,
  NOTE_RULE,
  outcomeLine,
  outcomeOf,
  reportedByText,
  type Room,
} from "../../model/records/decision_text.ts";
import type { AnswerReport, QuestionReport } from "../../model/records/report.ts";
import type { Attribution } from "../../model/records/types.ts";
import { oneLine } from "../../model/text/text.ts";
import { indent } from "./indent.ts";

/** An answer on one line, such as "B: On Enter (note: only for signed-in users)". `room` limits its length. */
export function answerInBrief(answer: AnswerReport, room?: Room): string {
  return outcomeLine(keyedOutcomeOf(answer), room);
}

/** An answer after a label, with its line breaks kept and its note below it. */
export function answerInFull(label: string, { choice, text, note }: AnswerReport): string {
  const chosen = choice === "" ? indent(text) || "no option" : `${oneLine(choice)}) ${indent(text)}`;
  const line = `${label}: ${chosen}`;
  return note === "" ? line : `${line}\n  Note: ${indent(note, 4)}`;
}

/** The answer in force, followed by who gave it or by the warning that it is unconfirmed. */
export function answerLines(label: string, answer: AnswerReport, author: Attribution): string[] {
  const lines = [answerInFull(label, answer)];
  if (outcomeOf(answer).note !== undefined) lines.push(`  ${NOTE_RULE}`);
  if (author.reportedBy !== undefined) {
    lines.push(`  Unconfirmed: ${reportedByText(author.reportedBy)}. A person can confirm or replace it.`);
  } else if (author.answeredBy?.user) {
    lines.push(`  Answered ${attributionText(author)}.`);
  }
  return lines;
}

/** An answer that disagrees with the accepted one, and who gave it. */
export function conflictText(answer: AnswerReport, author: Attribution): string {
  const who = author.reportedBy ? reportedByText(author.reportedBy) : attributionText(author);
  return answerInFull(`Conflicting answer ${who}`.trimEnd(), answer);
}

/** Tells whoever replied that the question had been answered already, and what became of their reply. */
export function lateReplyText({ conflicts }: QuestionReport): string {
  return conflicts === undefined
    ? "A person answered first, so yours does not count."
    : "Someone answered first. Yours is kept as a conflict.";
}
