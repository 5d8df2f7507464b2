// The context that slow storage work is given by the command or server that started it.
import { type CommandError, Failure, isWriteDenied, toCommandError } from "../errors.ts";

export interface Task {
  readonly signal: AbortSignal;
  /** Shows the user a remark beside the result. A `status` is only true until the command ends. */
  progress(text: string, kind?: "status"): void;
  /** Nobody is waiting for this task, so it gives a silent remote more time. */
  readonly isBackground?: boolean;
  /** This task must not wait for the remote. Whoever sets this arranges for another process to publish. */
  readonly isOffline?: boolean;
}

/**
 * Runs `work`, and returns its error instead of throwing it, so that the caller can go on with local work. An error
 * whose exit code is above 2, such as an interruption, is still thrown.
 */
export async function attempt(work: () => Promise<unknown>): Promise<CommandError | undefined> {
  try {
    await work();
    return undefined;
  } catch (error) {
    const failure = toCommandError(error);
    if (failure.exitCode > 2) throw error;
    if (!isWriteDenied(error)) return failure;
    return new Failure("the repository's git folder cannot be written from here", { code: "read-only" });
  }
}
