// Reported answers, which an agent records from its shell. The agent may be passing on what a person told it, so
// such an answer works like any other. But it is unconfirmed, and a person's own answer always wins over it.
import { Refusal } from "../../errors.ts";
import { attributionOf, isReported, updateActivity } from "../records/activity.ts";
import { addConflict } from "./answers.ts";
import { correctAnswer } from "./corrections.ts";
import { shortId } from "../records/ids.ts";
import { sameVerdict } from "../records/options.ts";
import { questionsById } from "../records/questions.ts";
import { States } from "../records/states.ts";
import type { Answer, Question, Records } from "../records/types.ts";

/** A question whose key starts with one of these asks for a person's approval, which no agent can pass on. */
const APPROVAL_KEYS = {
  "consent/": "a consent",
  "ratify/": "a ratification",
  "review/": "the review of a decision",
  "confirm/": "an item of a Definition of Done",
  "approve-plan/": "the approval of a plan",
};

/** Returns a question's accepted answer and conflicts, without those that agents reported. */
function answersOfPeople(records: Records, id: string): Answer[] {
  const states = States.of(records);
  const accepted = isReported(records, id) ? undefined : states.decision(id);
  const conflicts = states.conflicts(id).filter((conflict) => !isReported(records, conflict.id));
  return accepted === undefined ? conflicts : [accepted, ...conflicts];
}

export function hasAnswerOfPerson(records: Records, id: string): boolean {
  return answersOfPeople(records, id).length > 0;
}

/** Returns why an agent may not report this answer, worded to follow "the question", or undefined if it may. */
function whyOnlyPerson(records: Records, question: Question, answer: Answer): string | undefined {
  const approval = Object.entries(APPROVAL_KEYS).find(([start]) => question.key?.startsWith(start));
  if (approval !== undefined) return `is ${approval[1]}`;
  if (question.assume !== undefined) return "is an assumption";
  const given = answersOfPeople(records, question.id);
  return given.some((other) => !sameVerdict(other, answer)) ? "has been answered by a person" : undefined;
}

/** Refuses an answer that an agent may not report. `link` leads to the question in a viewer. */
export function refuseReport(records: Records, question: Question, answer: Answer, link?: string): void {
  const reason = whyOnlyPerson(records, question, answer);
  if (reason === undefined) return;
  const viewer = link === undefined ? "the viewer (`idd serve`)" : `the viewer, at ${link}`;
  throw new Refusal(
    `question ${shortId(question.id)} ${reason}, so it takes no answer from an agent's shell`,
    {
      code: "person-only",
      hint: `A person can answer it in ${viewer}, or with \`idd reply\` in a terminal of their own.`,
    },
  );
}

/**
 * Ends a conflict between an agent's report and a person's answer in the person's favour. The two meet when clones
 * answer at the same time, or when questionnaires are merged. The report stays on record.
 */
export function preferPeople(before: Records, id: string): Records {
  const states = States.of(before);
  if (states.state(id) !== "conflict" || !hasAnswerOfPerson(before, id)) return before;
  const conflicts = states.conflicts(id);
  let records = before;
  // If the accepted answer is a person's, the reports leave the conflict.
  if (!isReported(before, id)) {
    for (const report of conflicts.filter((conflict) => isReported(before, conflict.id))) {
      records = updateActivity(records, report.id, { withdrawnAt: report.time });
    }
    return records;
  }
  // Otherwise the first person's answer corrects the report.
  const [first, ...later] = conflicts.filter((conflict) => !isReported(before, conflict.id));
  const { choice, note, time } = first!;
  const question = questionsById(before).get(id)!;
  records = correctAnswer(records, question, { choice, note, time }, attributionOf(before, first!.id));
  // Other people's answers are now in conflict with that correction.
  const revision = States.of(records).replacement(id)!;
  for (const other of later) records = addConflict(records, revision, other, attributionOf(before, other.id));
  return records;
}
