// Runs work that is allowed to fail, so that a command can report the failure as part of its result.
import { CommandError } from "../../lib/api.ts";

/**
 * Runs `work` and returns its error, or undefined if it succeeds. Only idd's expected errors (exit codes 1 to
 * 3) are returned. A bug or an interruption is still thrown.
 */
export async function errorFrom(work: () => Promise<unknown>): Promise<CommandError | undefined> {
  try {
    await work();
  } catch (error) {
    if (error instanceof CommandError && error.exitCode <= 3) return error;
    throw error;
  }
}
