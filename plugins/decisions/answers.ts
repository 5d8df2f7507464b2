import type { Context, QuestionReport } from "../../lib/api.ts";
import { attempt } from "./attempt.ts";

/** Takes an answer that has had its effect out of the agents' inbox, unless another session has claimed it. */
export async function markHandled(context: Context, { id, pending }: QuestionReport): Promise<void> {
  if (pending) await attempt(() => context.questions.done(id));
}
