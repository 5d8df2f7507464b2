// Helps a plugin that asks its own questions and then acts on the answers. When a person corrects an answer,
// the question is replaced by a revision with a new id, and these functions follow that. They follow no other
// replacement, because anyone can put different words in a question's place with `ask --replaces`.
import { CommandError } from "../errors.ts";
import type { QuestionInput } from "../model/operations/ask_input.ts";
import type { QuestionReport, QuestionSummary } from "../model/records/report.ts";
import type { Draft, Quotes } from "../model/records/types.ts";
import type { Context } from "./types.ts";

/**
 * Returns the id that `ask` gave the question, which stays the same however often its answer is corrected.
 */
export function originalId({ id, original }: QuestionSummary): string {
  return original ?? id;
}

/**
 * Returns the question with this id, or its latest correction. Returns undefined if it was otherwise replaced
 * or is gone.
 */
export async function latestCorrection(context: Context, id: string): Promise<QuestionReport | undefined> {
  const latest = await context.questions.latest(id);
  return latest && originalId(latest) === id ? latest : undefined;
}

/**
 * Returns the question with the draft's key, or its latest correction. It asks the question if nobody has
 * yet, and asks it again if it was withdrawn or replaced. Each attempt has the key `<key>/<number>`, counted
 * from 1. `formerly` gives an attempt as it was asked before it had a key, so that it is not asked twice.
 */
export async function ensureAsked(
  context: Context,
  { quotes, ...draft }: QuestionInput & { key: string; quotes?: Quotes },
  formerly?: (attempt: number) => Draft,
): Promise<QuestionReport> {
  for (let attempt = 1;; attempt++) {
    const key = `${draft.key}/${attempt}`;
    const { id } = await context.questions.ask({ ...draft, key }, { quotes, formerly: formerly?.(attempt) });
    const question = await latestCorrection(context, id);
    if (question !== undefined && question.state !== "withdrawn") return question;
  }
}

/**
 * Removes an answer from the agents' inbox once it has been acted on. A failure to do so is only a remark.
 */
export async function markHandled(context: Context, { id, state, pending }: QuestionReport): Promise<void> {
  try {
    if (state === "answered" && pending) await context.questions.done(id);
  } catch (error) {
    // The answer is valid even if another session has claimed it, or the questionnaire cannot be written.
    // An exit code above 3 is not an ordinary failure, so that error is passed on.
    if (!(error instanceof CommandError) || error.exitCode > 3) throw error;
    context.progress(`the answer stays in the inbox: ${error.message}`);
  }
}
