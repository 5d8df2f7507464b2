// The two questions that `idd route` asks about a vague request: how to go on, and which of the agent's
// interpretations is meant. Their keys are digests of the agent's assessment, so the same assessment finds
// the same question again. Their wording goes into their ids, so it must not change.
import { digestOf, type Draft, oneLine } from "../../lib/api.ts";
import { type Assessment, keysOf } from "./assessment.ts";
import { type Choice, CHOICE_LABELS, defaultChoice } from "./rules.ts";

/** What a question is about, stored as its `data`. */
export interface QuestionSubject {
  /** A digest of the work's title. */
  work: string;
  /** A digest of the vagueness scores and their reasons. */
  scores: string;
}

/** A question that is ready to be asked, with the key by which later runs find it. */
export type KeyedDraft = Draft & { key: string };

const OPTION_KEYS = ["A", "B", "C"];

const OPTION_TEXTS: Record<Choice, string> = {
  proceed: "Proceed anyway: the agent goes by its own reading",
  clarify: "Clarify now: you pick among the agent's readings",
  escalate: "Plan first: you approve a plan before any change",
};

/** Identifies the work and its scores, ignoring differences in white space. */
export function subjectOf({ title, vagueness }: Assessment): QuestionSubject {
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

/** Returns the choices in the order in which the question lists them, with the recommended one first. */
function choicesInOptionOrder({ vagueness }: Assessment): Choice[] {
  const first = defaultChoice(vagueness!);
  return [first, ...keysOf(CHOICE_LABELS).filter((choice) => choice !== first)];
}

/** Returns the choice that an option's key means, or undefined if the person picked none of the options. */
export function choiceOfKey(work: Assessment, key: string): Choice | undefined {
  return choicesInOptionOrder(work)[OPTION_KEYS.indexOf(key)];
}

/** Asks whether the agent should proceed, clarify the request, or write a plan first. */
export function choiceQuestion(work: Assessment): KeyedDraft {
  const subject = subjectOf(work);
  return {
    key: `choice/${digestOf(subject)}`,
    data: subject,
    title: `How should the agent go on with "${oneLine(work.title)}"?`,
    body: describeScores(work),
    options: choicesInOptionOrder(work).map((choice, index) => ({
      key: OPTION_KEYS[index]!,
      text: OPTION_TEXTS[choice],
      ...index === 0 && { tag: "recommended" },
    })),
  };
}

/** Asks which of the agent's interpretations of the request is the right one. */
export function interpretationQuestion(work: Assessment): KeyedDraft {
  const subject = subjectOf(work);
  const interpretations = work.interpretations.map(oneLine);
  // A question needs at least two options.
  const filler = interpretations.length === 1 ? ["No, something else (say what in the note)"] : [];
  return {
    key: `reading/${digestOf(subject, interpretations)}`,
    data: subject,
    title: `What do you mean by "${oneLine(work.title)}"?`,
    body: describeScores(work),
    options: [...interpretations, ...filler].map((text, index) => ({ key: OPTION_KEYS[index]!, text })),
  };
}
