// Reading people's answers, which may have been given in another clone or corrected since.
import type { Context, QuestionReport } from "../../lib/api.ts";
import { attempt } from "./attempt.ts";

/** Takes in what other clones have published. Offline, work goes on with what this clone holds. */
export async function catchUp(context: Context): Promise<void> {
  const failure = await attempt(() => context.invoke("sync"));
  // A plain folder is refused, having nothing to sync with.
  if (failure?.exitCode === 1) context.progress(`this may be out of date: ${failure.message}`);
}

/** The question, or the one that has taken its place. */
export async function latestQuestion(context: Context, id: string): Promise<QuestionReport | undefined> {
  const question = await context.questions.get(id);
  return question?.replacedBy === undefined ? question : context.questions.get(question.replacedBy);
}

/** Takes an answer that has had its effect out of the agents' inbox, unless another session has claimed it. */
export async function markHandled(context: Context, { id, pending }: QuestionReport): Promise<void> {
  if (pending) await attempt(() => context.questions.done(id));
}
