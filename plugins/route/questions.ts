// What the person is asked about a vague request.
import { digestOf, type Draft, oneLine } from "../../lib/api.ts";
import { type Assessment, keysOf } from "./assessment.ts";
import { type Choice, CHOICES, defaultChoice } from "./rules.ts";

/** A question's `data`: digests of the work's title, and of its scores with their reasons. */
export interface Subject {
  work: string;
  scores: string;
}

export type RouteDraft = Draft & { key: string };

const KEYS = ["A", "B", "C"];

const OPTION_TEXTS: Record<Choice, string> = {
  proceed: "Proceed anyway: the agent goes by its own reading",
  clarify: "Clarify now: you pick among the agent's readings",
  escalate: "Plan first: you approve a plan before any change",
};

export function subjectOf({ title, vagueness }: Assessment): Subject {
  const axes = vagueness ? [vagueness.v1, vagueness.v4] : [];
  return {
    work: digestOf(oneLine(title)),
    scores: digestOf(axes.map(({ score, reason }) => [score, oneLine(reason)])),
  };
}

function describeScores({ vagueness }: Assessment): string {
  const { v1, v4 } = vagueness!;
  return [
    "The agent finds this request too vague to start on. It scores two things, from 1 (clear) to 6 (unclear).",
    `What to do, ${v1.score} of 6: ${oneLine(v1.reason)}`,
    `How to tell that it is done, ${v4.score} of 6: ${oneLine(v4.reason)}`,
  ].join("\n\n");
}

/** In the order of the options' keys, the default first. */
function choicesFor({ vagueness }: Assessment): Choice[] {
  const first = defaultChoice(vagueness!);
  return [first, ...keysOf(CHOICES).filter((choice) => choice !== first)];
}

/** Undefined if the person took none of the options. */
export function choiceOfKey(work: Assessment, key: string): Choice | undefined {
  return choicesFor(work)[KEYS.indexOf(key)];
}

export function choiceQuestion(work: Assessment): RouteDraft {
  const subject = subjectOf(work);
  return {
    key: `choice/${digestOf(subject)}`,
    data: subject,
    title: `How should the agent go on with "${oneLine(work.title)}"?`,
    body: describeScores(work),
    options: choicesFor(work).map((choice, index) => ({
      key: KEYS[index]!,
      text: OPTION_TEXTS[choice],
      ...index === 0 && { tag: "recommended" },
    })),
  };
}

export function readingQuestion(work: Assessment): RouteDraft {
  const subject = subjectOf(work);
  const readings = work.interpretations.map(oneLine);
  // A question needs two options.
  const filler = readings.length === 1 ? ["No, something else (say what in the note)"] : [];
  return {
    key: `reading/${digestOf(subject, readings)}`,
    data: subject,
    title: `What do you mean by "${oneLine(work.title)}"?`,
    body: describeScores(work),
    options: [...readings, ...filler].map((text, index) => ({ key: KEYS[index]!, text })),
  };
}
