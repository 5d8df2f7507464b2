// Reading the person's answers for a command that acts on them by itself.
import {
  CommandError,
  type Context,
  latestCorrection,
  originalId,
  type QuestionReport,
  shortId,
} from "../../lib/api.ts";

export interface WaitFlags {
  wait: boolean;
  timeout?: number;
  acceptUnpublished: boolean;
}

export class Replies {
  readonly #context: Context;
  readonly #waiting: WaitFlags;
  #deadline: number | undefined;
  /** How many waits have ended with their question no longer open. */
  endedWaits = 0;

  constructor(context: Context, waiting: WaitFlags) {
    this.#context = context;
    this.#waiting = waiting;
  }

  /** The plugin's question with this id, or its latest correction. Undefined if it was replaced or is gone. */
  async read(id: string): Promise<QuestionReport | undefined> {
    const question = await latestCorrection(this.#context, id);
    const published = question && await this.asPublished(question);
    return published && originalId(published) === id ? published : undefined;
  }

  /** Until its answer is published, another clone's could still beat it, so the question is reported as open. */
  async asPublished(question: QuestionReport): Promise<QuestionReport> {
    if (!question.pending || this.#waiting.acceptUnpublished) return question;
    return await this.#context.questions.wait(question.id, { timeoutSeconds: 0 });
  }

  /** True once the question is no longer open; false at once unless the caller asked to wait. */
  async waitFor(question: QuestionReport): Promise<boolean> {
    const { wait, timeout, acceptUnpublished } = this.#waiting;
    if (!wait && timeout === undefined) return false;
    this.#deadline ??= Date.now() + (timeout ?? Infinity) * 1000;
    const timeoutSeconds = timeout === undefined
      ? undefined
      : Math.max(0, this.#deadline - Date.now()) / 1000;
    this.#context.progress(`waiting for an answer to ${shortId(question.id)}: ${question.title}`, "status");
    const { state } = await this.#context.questions.wait(question.id, {
      timeoutSeconds,
      acceptUnpublished,
      untilComment: true,
    });
    if (state !== "open") this.endedWaits++;
    return state !== "open";
  }

  /** If the person answers first, the answer stays on record and in the inbox. */
  async withdraw(id: string): Promise<void> {
    try {
      await this.#context.questions.withdraw(id);
    } catch (error) {
      if (!(error instanceof CommandError) || error.exitCode !== 2) throw error;
      this.#context.progress(error.message);
    }
  }
}
