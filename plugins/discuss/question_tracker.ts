// Reads, waits for and withdraws the questions that `idd discuss` and `idd dod verify` ask. These commands
// act on an answer at once, so by default an answer counts only after it has been published
// to the shared branch.
import {
  CommandError,
  type Context,
  latestCorrection,
  originalId,
  type QuestionReport,
  shortId,
} from "../../lib/api.ts";

/** The command's flags for waiting. */
export interface WaitFlags {
  wait: boolean;
  /** The most seconds to wait, over all of the run's questions together. */
  timeout?: number;
  /** Whether to act on an answer that only this clone has so far. */
  acceptUnpublished: boolean;
}

/** Follows questions during one run of a command. All of its waits share one deadline. */
export class QuestionTracker {
  readonly #context: Context;
  readonly #flags: WaitFlags;
  #deadline: number | undefined;
  /** How many waits have ended because their question was no longer open. */
  endedWaits = 0;

  constructor(context: Context, flags: WaitFlags) {
    this.#context = context;
    this.#flags = flags;
  }

  /**
   * Returns the question with this id, or its latest correction. Returns undefined if it
   * was replaced or purged.
   */
  async read(id: string): Promise<QuestionReport | undefined> {
    const question = await latestCorrection(this.#context, id);
    const published = question && await this.asPublished(question);
    return published && originalId(published) === id ? published : undefined;
  }

  /**
   * Reports an answered question as open until its answer is published, because another clone's answer could
   * still win.
   */
  async asPublished(question: QuestionReport): Promise<QuestionReport> {
    if (!question.pending || this.#flags.acceptUnpublished) return question;
    return await this.#context.questions.wait(question.id, { timeoutSeconds: 0 });
  }

  /** Waits if the flags ask for it, and returns true if the wait ended with the question no longer open. */
  async waitFor(question: QuestionReport): Promise<boolean> {
    const { wait, timeout, acceptUnpublished } = this.#flags;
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
    if (state === "open") return false;
    this.endedWaits++;
    return true;
  }

  /**
   * Withdraws a question. If a person has just answered it, the answer stays on record and
   * in the agents' inbox.
   */
  async withdraw(id: string): Promise<void> {
    try {
      await this.#context.questions.withdraw(id);
    } catch (error) {
      if (!(error instanceof CommandError) || error.exitCode !== 2) throw error;
      this.#context.progress(error.message);
    }
  }
}
