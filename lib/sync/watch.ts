// Watching a project, and keeping it in step with the remote meanwhile.
import type { Task } from "../storage/task.ts";
import type { Store } from "../storage/store.ts";
import { keepInSync, watch } from "./watcher.ts";
import { sendWaitingNotifications } from "../questions/announce.ts";
import { clearDeadWaiters } from "../presence/blocked.ts";
import type { Caller, Project } from "../project/project.ts";
import { reasonOf } from "./publish.ts";
import { listenerFor } from "./server_listener.ts";

/** When a wait ends unanswered, in milliseconds since 1970. */
export function deadlineOf(caller: Caller, timeoutSeconds: number | undefined): number {
  return Math.min(caller.deadline ?? Infinity, Date.now() + (timeoutSeconds ?? Infinity) * 1000);
}

/** What the clone's ended processes have left undone. */
export async function catchUpOnChores(project: Project, signal: AbortSignal): Promise<void> {
  await clearDeadWaiters(project.store);
  await sendWaitingNotifications(project, { signal, progress() {} });
}

/** Until the signal aborts. After each round, `onRound` hears why the clone is not in step, if it is not. */
export function syncProject(
  project: Project,
  signal: AbortSignal,
  onRound: (unpublishedBecause: string | undefined) => void,
): Promise<void> {
  const reopen = () => project.reopen().then(() => project.store);
  return keepInSync(reopen, signal, {
    prepare: () => catchUpOnChores(project, signal),
    newsFor: (store) => store.clone && listenerFor(store.clone),
    onRound: (failure) => onRound(failure && reasonOf(failure)),
  });
}

/** Calls `look` after every change until it finds something. `also` gives other stores whose changes count. */
export function watchProject<T>(
  project: Project,
  task: Task,
  deadline: number,
  look: () => Promise<T | undefined>,
  also: () => readonly Store[] = () => [],
): Promise<T | undefined> {
  let lastReason: string | undefined;
  const background = (signal: AbortSignal) =>
    syncProject(project, signal, (reason) => {
      if (reason !== undefined && reason !== lastReason) {
        task.progress(`still waiting, but out of touch: ${reason}`);
      }
      lastReason = reason;
    });
  const version = () => [project.store, ...also()].map((store) => store.version()).join();
  return watch({ version, deadline, background }, task.signal, () => project.reopen().then(look));
}
