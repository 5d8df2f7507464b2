// Migration: recognises the questions that `idd route` asked in version 0.1.0, so that they
// are not asked again.
//
// Those questions have no keys, so only their exact wording identifies them. Never reword the texts in this
// file. `attempt` counts from 1, and went up each time a question was withdrawn and asked again.
import { type Draft, oneLine, type QuestionReport } from "../../lib/api.ts";
import type { Assessment } from "./assessment.ts";

const OPENING = "The agent finds this request too vague to start on (1 is clear, 6 is opaque).\n\n";
const PROCEED = "Proceed anyway: the agent goes by its own reading";
const CLARIFY = "Clarify now: you pick among the agent's readings";
const ESCALATE = "Escalate to Plan: you approve a plan before any change";
/** The order of the options, by the higher of the two vagueness scores. */
const OPTIONS_BY_SCORE: Record<number, string[]> = {
  4: [PROCEED, CLARIFY, ESCALATE],
  5: [CLARIFY, PROCEED, ESCALATE],
  6: [ESCALATE, PROCEED, CLARIFY],
};

const choiceTitle = ({ title }: Assessment) => `How should the agent go on with "${oneLine(title)}"?`;
const interpretationTitle = ({ title }: Assessment) => `What do you mean by "${oneLine(title)}"?`;

function bodyOf({ vagueness }: Assessment, attempt = 1): string {
  const { v1, v4 } = vagueness!;
  return `${OPENING}What to do (V1), ${v1.score} of 6: ${oneLine(v1.reason)}\n` +
    `When it is done (V4), ${v4.score} of 6: ${oneLine(v4.reason)}` +
    (attempt === 1 ? "" : `\n\n(Asked again; withdrawn ${attempt - 1}× before.)`);
}

/** The question of how to go on with a vague request, as 0.1.0 worded it. */
export function legacyChoiceQuestion(work: Assessment, attempt: number): Draft {
  const { v1, v4 } = work.vagueness!;
  const options = OPTIONS_BY_SCORE[Math.max(v1.score, v4.score)]!.map((text, index) => ({
    key: "ABC"[index]!,
    text,
    ...index === 0 && { tag: "recommended" },
  }));
  return { title: choiceTitle(work), body: bodyOf(work, attempt), options };
}

/** The question of what the request means, as 0.1.0 worded it. */
export function legacyInterpretationQuestion(work: Assessment, attempt: number): Draft {
  const texts = work.interpretations.map(oneLine);
  if (texts.length === 1) texts.push("No, something else (say what in the note)");
  const options = texts.map((text, index) => ({ key: "ABC"[index]!, text }));
  return { title: interpretationTitle(work), body: bodyOf(work, attempt), options };
}

/** Whether 0.1.0 would have given this title to one of its two questions about the work. */
export function hasLegacyTitle(work: Assessment, title: string): boolean {
  return title === choiceTitle(work) || title === interpretationTitle(work);
}

/** Whether the question's body starts as it did in both of 0.1.0's questions. */
export const hasLegacyOpening = ({ body }: QuestionReport): boolean => body.startsWith(OPENING);

/** Whether a question from 0.1.0 shows the same scores and reasons as this assessment. */
export const hasLegacyScores = (work: Assessment, { body }: QuestionReport): boolean => body === bodyOf(work);
