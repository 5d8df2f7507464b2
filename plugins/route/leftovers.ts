// Questions about a piece of work whose answers no run will read, as it has been scored anew or settled.
import { CommandError, type Context, shortId } from "../../lib/api.ts";
import type { Assessment } from "./assessment.ts";
import { type Consultation, describeScores, questionTitles } from "./consult.ts";

async function withdrawOrMention(work: Assessment, asked: Consultation, context: Context): Promise<void> {
  const { questions, session } = context, titles = Object.values(questionTitles(work.title));
  // The person's own choice settles these scores, whoever asked about them.
  const settled = asked.chosenBy === "person" && asked.choice !== "clarify";
  for (const { id, state, title } of await questions.list()) {
    if (state !== "open" || id === asked.questionId || !titles.includes(title)) continue;
    const { askedBy, body } = (await questions.get(id))!;
    // Another session's work may have the same title.
    const isOwn = session !== undefined && askedBy?.session === session;
    if (isOwn || (settled && body.startsWith(describeScores(work.vagueness!)))) {
      await questions.withdraw(id);
      context.progress(`withdrew the earlier question ${shortId(id)}`);
    } else {
      context.progress(
        `an earlier question is still open; if it is yours, run \`idd withdraw ${shortId(id)}\``,
      );
    }
  }
}

export async function retireLeftovers(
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
