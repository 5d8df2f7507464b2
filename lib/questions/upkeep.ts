// The work that follows each round of the sync loop: finishing what the clone's ended processes have left undone.
import { clearDeadWaiters } from "../presence/blocked.ts";
import type { Project } from "../project/project.ts";
import { attempt } from "../storage/task.ts";
import { sendWaitingNotifications } from "./announce.ts";

/**
 * Clears the marks of waiters that died, and sends the queued notifications. Whatever fails here is tried again after
 * the next round.
 */
export async function cleanUpAndNotify(project: Project, signal: AbortSignal): Promise<void> {
  await attempt(() => clearDeadWaiters(project.store));
  await attempt(() => sendWaitingNotifications(project, { signal, progress() {} }));
}
