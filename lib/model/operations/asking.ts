// What an agent does with questions: ask, replace, withdraw.
import { Refusal } from "../../errors.ts";
import { updateActivity } from "../records/activity.ts";
import { shortId } from "../records/ids.ts";
import { archiveQuestion, findSameQuestion, questionsById } from "../records/questions.ts";
import { States } from "../records/states.ts";
import type { Author, Question, Quotes, Records } from "../records/types.ts";
import { releaseWaiters } from "./waiting.ts";

export interface Asking {
  questions: readonly Question[];
  /** The id of a question that the first of them supersedes. */
  replaces?: string;
  /** Their texts are Markdown. */
  markdown?: true;
  quotes?: Quotes;
}

/** Adds those that are not there. What they replace may have been replaced meanwhile, and is then left alone. */
export function askQuestions(records: Records, asking: Asking, askedBy: Author, time: string): Records {
  const replace = (id: string, replacement: string) => {
    const states = States.of(records);
    const latest = states.latest(replacement);
    if (!questionsById(records).has(id) || states.state(id) === "superseded" || id === latest) return;
    records = releaseWaiters(archiveQuestion(records, id, latest, new Date(time)), id);
  };
  const { questions, markdown, quotes } = asking;
  const batch = questions.length > 1 ? shortId(questions[0]!.id) : undefined;
  for (const question of questions) {
    if (questionsById(records).has(question.id)) continue;
    const twin = question.key === undefined ? undefined : findSameQuestion(records, question);
    records = updateActivity({ ...records, questions: [...records.questions, question] }, question.id, {
      askedBy,
      markdown,
      batch,
      quotes,
    });
    // Another clone worded the same key differently. The id that this asker was given leads to that question.
    if (twin !== undefined) replace(question.id, twin.id);
  }
  if (asking.replaces !== undefined) replace(asking.replaces, asking.questions[0]!.id);
  return records;
}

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

export function refuseWithdrawal(records: Records, id: string): void {
  refuseSuperseded(records, id);
  if (canWithdraw(records, id)) return;
  const short = shortId(id);
  throw new Refusal(`question ${short} has been answered, and an answer stays on record`, {
    code: "already-answered",
    hint: `Read it with \`idd show ${short}\`; if it no longer matters, run \`idd done ${short}\`.`,
  });
}

/** The first time and the first note are kept. An answer that came meanwhile stands. */
export function withdrawQuestion(records: Records, id: string, time: string, note?: string): Records {
  if (!canWithdraw(records, id)) return records;
  const { withdrawnAt = time, withdrawalNote = note } = records.activity.get(id) ?? {};
  return releaseWaiters(updateActivity(records, id, { withdrawnAt, withdrawalNote }), id);
}
