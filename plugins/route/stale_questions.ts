// Withdraws stale questions. An agent gives `idd route` its scores for a piece of work, and is told how much process
// the work needs. If the request is too vague for that, a person is asked. That question is stale when the same work
// has since been scored again or routed, because no later run of `idd route` will read its answer.
//
// A question's `data` identifies its work and its scores. Questions from version 0.1.0 (legacy questions)
// have no key and no data, so they are recognised by their wording.
import { CommandError, type Context, type QuestionReport, shortId } from "../../lib/api.ts";
import type { Assessment } from "./assessment.ts";
import type { Consultation } from "./consult.ts";
import { hasLegacyOpening, hasLegacyScores, hasLegacyTitle } from "./migrate_0_1_questions.ts";
import { type QuestionSubject, subjectOf } from "./questions.ts";

async function openQuestionsAbout(work: Assessment, { questions }: Context): Promise<QuestionReport[]> {
  const subject = subjectOf(work);
  const found: QuestionReport[] = [];
  for (const { id, title, plugin, key, data } of await questions.list({ state: ["open"] })) {
    const matchesByData = plugin === "route" && (data as QuestionSubject).work === subject.work;
    const mayBeLegacy = key === undefined && hasLegacyTitle(work, title);
    if (!matchesByData && !mayBeLegacy) continue;
    const question = await questions.get(id);
    if (question === undefined) continue;
    if (matchesByData || hasLegacyOpening(question)) found.push(question);
  }
  return found;
}

function hasSameScores(work: Assessment, question: QuestionReport): boolean {
  return question.key === undefined
    ? hasLegacyScores(work, question)
    : (question.data as QuestionSubject).scores === subjectOf(work).scores;
}

/** Withdraws the questions that are certainly stale, and tells the agent about those that may be. */
async function withdrawOrMention(
  work: Assessment,
  consultation: Consultation,
  context: Context,
): Promise<void> {
  const { questions, session } = context;
  // Once a person has chosen, any other question about the same scores is redundant, whoever asked it.
  const personHasChosen = consultation.chosenBy === "person" && consultation.choice !== "clarify";
  for (const question of await openQuestionsAbout(work, context)) {
    const { id, askedBy } = question;
    if (id === consultation.questionId) continue;
    // Another session may be doing different work under the same title, so the title alone is not enough.
    const isOwn = session !== undefined && askedBy?.session === session;
    if (isOwn || (personHasChosen && hasSameScores(work, question))) {
      await questions.withdraw(id);
      context.progress(`withdrew the earlier question ${shortId(id)}`);
    } else {
      context.progress(
        `an earlier question is still open; if it is yours, run \`idd withdraw ${shortId(id)}\``,
      );
    }
  }
}

/** Withdraws earlier open questions about this work. If that fails, the command warns and goes on. */
export async function withdrawStaleQuestions(
  work: Assessment,
  consultation: Consultation,
  context: Context,
): Promise<void> {
  try {
    if (await context.hasProject()) await withdrawOrMention(work, consultation, context);
  } catch (error) {
    // The verdict is valid even if the questions cannot be read or changed.
    if (!(error instanceof CommandError) || error.code === "interrupted") throw error;
    context.progress(`an earlier question may still be open: ${error.message}`);
  }
}
