// Open questions that no run will read, because their work has been scored anew or settled.
import { CommandError, type Context, type QuestionReport, shortId } from "../../lib/api.ts";
import type { Assessment } from "./assessment.ts";
import type { Consultation } from "./consult.ts";
import { hasOldOpening, hasOldScores, hasOldTitle } from "./old_questions.ts";
import { type Subject, subjectOf } from "./questions.ts";

async function openQuestionsAbout(work: Assessment, { questions }: Context): Promise<QuestionReport[]> {
  const subject = subjectOf(work);
  const found: QuestionReport[] = [];
  for (const { id, title, plugin, key, data } of await questions.list({ state: ["open"] })) {
    const isKeyed = plugin === "route" && (data as Subject).work === subject.work;
    const question = isKeyed || (key === undefined && hasOldTitle(work, title))
      ? await questions.get(id)
      : undefined;
    if (question !== undefined && (isKeyed || hasOldOpening(question))) found.push(question);
  }
  return found;
}

function hasSameScores(work: Assessment, question: QuestionReport): boolean {
  return question.key === undefined
    ? hasOldScores(work, question)
    : (question.data as Subject).scores === subjectOf(work).scores;
}

async function withdrawOrMention(work: Assessment, asked: Consultation, context: Context): Promise<void> {
  const { questions, session } = context;
  // The person's own choice settles these scores, whoever asked about them.
  const settled = asked.chosenBy === "person" && asked.choice !== "clarify";
  for (const question of await openQuestionsAbout(work, context)) {
    const { id, askedBy } = question;
    if (id === asked.questionId) continue;
    // Another session's work may have the same title.
    const isOwn = session !== undefined && askedBy?.session === session;
    if (isOwn || (settled && hasSameScores(work, question))) {
      await questions.withdraw(id);
      context.progress(`withdrew the earlier question ${shortId(id)}`);
    } else {
      context.progress(
        `an earlier question is still open; if it is yours, run \`idd withdraw ${shortId(id)}\``,
      );
    }
  }
}

export async function withdrawLeftovers(
  work: Assessment,
  asked: Consultation,
  context: Context,
): Promise<void> {
  try {
    if (await context.hasProject()) await withdrawOrMention(work, asked, context);
  } catch (error) {
    // The verdict does not depend on the questionnaire's health.
    if (!(error instanceof CommandError) || error.code === "interrupted") throw error;
    context.progress(`an earlier question may still be open: ${error.message}`);
  }
}
