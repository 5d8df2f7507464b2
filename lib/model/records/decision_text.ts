// The rules for putting a decision into words. The terminal, MCP results, hooks, Markdown and the page all use them.
// This file imports nothing that needs a runtime, because the page's script includes it.
import { clipped, oneLine } from "../text/text.ts";
import type { Attribution, Author } from "./types.ts";

/** Every text for an agent that shows a choice with a note includes this sentence once. */
export const NOTE_RULE = "A note outranks the choice that it comes with.";

/** Shown in place of a choice and its note where there is no room for both. */
export const TOO_LONG = "(too long to show here)";

/** What was decided. */
export interface DecidedAnswer {
  /** The chosen option in words, or the text of a ledger entry. */
  answer?: string;
  /** What the person wrote beside the choice. */
  note?: string;
  /** Set when `answer` is what the person typed, and not an option that they chose. */
  verbatim?: true;
}

/** The most characters that each part of an outcome may take. */
export interface Room {
  answer: number;
  note: number;
}

/** Takes the parts from an answer's report. If no option was chosen, the person's own words are the answer. */
export function outcomeOf(given: { choice: string; text: string; note: string }): DecidedAnswer {
  const { choice, text, note } = given;
  if (text === "" || choice === "X") return { answer: note || text, verbatim: true };
  return { answer: text, note: note || undefined, verbatim: choice === "" || undefined };
}

/** Works like `outcomeOf`, and puts the option's key before its text: "B: On Enter". */
export function keyedOutcomeOf(given: { choice: string; text: string; note: string }): DecidedAnswer {
  const outcome = outcomeOf(given);
  return given.choice === "" ? outcome : { ...outcome, answer: `${given.choice}: ${outcome.answer}` };
}

/**
 * Puts each part on one line, within the room. An option may be cut short, but a person's own words never are,
 * because their end can reverse their start. If they do not fit, the result is undefined: show only the title.
 */
export function fitOutcome(
  { answer = "", note = "", verbatim }: DecidedAnswer,
  room: Room,
): DecidedAnswer | undefined {
  const wholeNote = oneLine(note);
  const shownAnswer = verbatim ? oneLine(answer) : clipped(answer, room.answer);
  const ownWords = wholeNote.length + (verbatim ? shownAnswer.length : 0);
  if (ownWords > room.note) return undefined;
  return { answer: shownAnswer || undefined, note: wholeNote || undefined, verbatim };
}

/** Returns one line, such as "On Enter (note: only for signed-in users)". */
export function outcomeLine(outcome: DecidedAnswer, room?: Room): string {
  const shown = room === undefined ? outcome : fitOutcome(outcome, room);
  if (shown === undefined) return TOO_LONG;
  const answer = oneLine(shown.answer ?? "");
  return shown.note ? `${answer} (note: ${oneLine(shown.note)})`.trimStart() : answer;
}

const ROW_ROOM = { answer: 200, note: 200 };

/**
 * For a row, which the page cuts at its edge. The note comes first, so that the choice is never seen without it:
 * "Note: only for signed-in users · On Enter".
 */
export function outcomeRow(outcome: DecidedAnswer): string {
  const shown = fitOutcome(outcome, ROW_ROOM);
  if (shown === undefined) return TOO_LONG;
  return [shown.note && `Note: ${shown.note}`, shown.answer].filter(Boolean).join(" · ");
}

/** Such as "reported by Claude Code", or "reported by Claude Code as Ana's" if it named the person. */
export function reportedByText({ tool = "an agent", user }: Author): string {
  return oneLine(user === undefined ? `reported by ${tool}` : `reported by ${tool} as ${user}'s`);
}

/** Returns "by Ana" or "unconfirmed: reported by Claude Code". It is empty if the record names nobody. */
export function attributionText({ answeredBy, reportedBy }: Attribution): string {
  if (reportedBy !== undefined) return `unconfirmed: ${reportedByText(reportedBy)}`;
  return answeredBy?.user ? `by ${oneLine(answeredBy.user)}` : "";
}

/** Appends who gave an answer to the line that shows it. */
export function withAttribution(line: string, attribution: Attribution): string {
  const who = attributionText(attribution);
  return who === "" ? line : `${line} (${who})`;
}
