import { CommandError } from "../../lib/api.ts";

/** The failure, if `work` met one that idd foresees. A bug or an interruption is still thrown. */
export async function attempt(work: () => Promise<unknown>): Promise<CommandError | undefined> {
  try {
    await work();
  } catch (error) {
    if (error instanceof CommandError && error.exitCode <= 3) return error;
    throw error;
  }
}
