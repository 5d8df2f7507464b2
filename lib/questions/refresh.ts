// Bringing a clone up to date before reading from it.
import type { Caller } from "../project/caller.ts";
import type { Project } from "../project/project.ts";

/** A command that lists or searches does not ask the remote again within this many seconds. */
export const RECENT_SECONDS = 5;

/**
 * Takes in what other clones have published, unless that was done within `maxAgeSeconds`. If the remote cannot be
 * reached, it warns and returns, since the clone's own records are still of use.
 */
export async function refreshOrWarn(project: Project, caller: Caller, maxAgeSeconds = 0): Promise<void> {
  const failure = await project.catchUp(caller, maxAgeSeconds * 1000);
  if (failure !== undefined) caller.progress(`this may be out of date: ${failure.message}`);
}
