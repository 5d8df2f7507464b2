// The rules for what an agent does with questions: asking, replacing and withdrawing them.
import { Refusal } from "../../errors.ts";
import { updateActivity } from "../records/activity.ts";
import { shortId } from "../records/ids.ts";
import { archiveQuestion, findSameQuestion, questionsById } from "../records/questions.ts";
import { States } from "../records/states.ts";
import type { Author, Question, Quotes, Records } from "../records/types.ts";
import { proposeReplacement } from "./replacing_answered.ts";
import { hasAnswerOfPerson } from "./reported_answers.ts";
import { releaseWaiters } from "./waiting.ts";

/** What an `ask` operation holds. */
export interface Asking {
  questions: readonly Question[];
  /** The id of a question that the first of them supersedes. */
  replaces?: string;
  /** Set if an agent replaces a question that, as far as it knows, no person has answered. */
  unlessAnswered?: true;
  /** Set if the questions' texts are Markdown. */
  markdown?: true;
  quotes?: Quotes;
}

/** Supersedes a question by another. It does nothing if the question is gone, or has been replaced meanwhile. */
function replaceQuestion(records: Records, id: string, replacement: string, time: string): Records {
  const states = States.of(records);
  const latest = states.latest(replacement);
  if (!questionsById(records).has(id) || states.state(id) === "superseded" || id === latest) return records;
  return releaseWaiters(archiveQuestion(records, id, latest, new Date(time)), id);
}

/** Adds the questions that the records do not hold yet. */
export function askQuestions(records: Records, asking: Asking, askedBy: Author, time: string): Records {
  const { questions, markdown, quotes } = asking;
  const batch = questions.length > 1 ? shortId(questions[0]!.id) : undefined;
  for (const question of questions) {
    if (questionsById(records).has(question.id)) continue;
    const sameKey = question.key === undefined ? undefined : findSameQuestion(records, question);
    records = { ...records, questions: [...records.questions, question] };
    records = updateActivity(records, question.id, { askedBy, markdown, batch, quotes });
    // Another clone asked with the same key first. Its question replaces this one, so that this id leads to it.
    if (sameKey !== undefined) records = replaceQuestion(records, question.id, sameKey.id, time);
  }
  if (asking.replaces === undefined) return records;
  const isOvertaken = asking.unlessAnswered && hasAnswerOfPerson(records, asking.replaces) &&
    States.of(records).state(asking.replaces) !== "superseded";
  if (isOvertaken) {
    return proposeReplacement(records, asking.replaces, questions[0]!.id, { by: askedBy, time });
  }
  return replaceQuestion(records, asking.replaces, questions[0]!.id, time);
}

/** Throws if the question has been replaced, and names the question that is active in its place. */
export function refuseSuperseded(records: Records, id: string): void {
  const latest = States.of(records).latest(id);
  if (latest === id) return;
  throw new Refusal(`question ${shortId(id)} was replaced by ${shortId(latest)}`, {
    code: "superseded",
    hint: `See it with \`idd show ${shortId(latest)}\`.`,
  });
}

function canWithdraw(records: Records, id: string): boolean {
  return questionsById(records).has(id) && ["open", "withdrawn"].includes(States.of(records).state(id));
}

/** Throws if the question cannot be withdrawn, because it has been replaced or answered. */
export function refuseWithdrawal(records: Records, id: string): void {
  refuseSuperseded(records, id);
  if (canWithdraw(records, id)) return;
  const short = shortId(id);
  throw new Refusal(`question ${short} has been answered, and an answer stays on record`, {
    code: "already-answered",
    hint: `Read it with \`idd show ${short}\`; if it no longer matters, run \`idd done ${short}\`.`,
  });
}

/**
 * Withdraws a question, unless it has been answered meanwhile. A second withdrawal keeps the first time and note.
 */
export function withdrawQuestion(records: Records, id: string, time: string, note?: string): Records {
  if (!canWithdraw(records, id)) return records;
  const { withdrawnAt = time, withdrawalNote = note } = records.activity.get(id) ?? {};
  return releaseWaiters(updateActivity(records, id, { withdrawnAt, withdrawalNote }), id);
}
