// Waits for something to appear in a project's records, and keeps the clone in sync with its remote meanwhile.
import { withSignal } from "../host/signals.ts";
import type { Caller } from "../project/caller.ts";
import type { Project } from "../project/project.ts";
import type { Store } from "../storage/store.ts";
import type { Task } from "../storage/task.ts";
import { unpublishedReason } from "../sync/publish.ts";
import { type Subscriber, targetOf } from "../sync/subscriber.ts";
import { syncLoopOf } from "../sync/sync_loop.ts";
import { cleanUpAndNotify } from "./upkeep.ts";
import { Failure } from "../errors.ts";

/** What a waiter looks for can also depend on the time, or on files that are not records. */
const LOOK_AT_LEAST_EVERY_MS = 1000;

/** Returns when a wait ends unanswered, in milliseconds since 1970. */
export function deadlineOf(caller: Caller, timeoutSeconds: number | undefined): number {
  return Math.min(caller.deadline ?? Infinity, Date.now() + (timeoutSeconds ?? Infinity) * 1000);
}

/** Returns a subscriber that keeps the project in sync, and tells the user of each new reason why it is not. */
function syncingSubscriber(project: Project, task: Task, signal: AbortSignal): Subscriber {
  let lastReason: string | undefined;
  return {
    async target() {
      await project.reopen();
      return targetOf(project.store);
    },
    async onRound(failure) {
      if (failure?.bug !== undefined) throw failure.bug;
      // Nothing will ever arrive with a token that has been revoked or has expired.
      if (failure?.code === "bad-token") throw new Failure(failure.message, failure);
      const reason = failure && unpublishedReason(failure);
      if (reason !== undefined && reason !== lastReason) {
        task.progress(`still waiting, but this clone is out of sync: ${reason}`);
      }
      lastReason = reason;
      await cleanUpAndNotify(project, signal);
    },
  };
}

/**
 * Calls `look` at once, after every change and once a second, until it returns something. Returns undefined at the
 * deadline. `otherStores` gives further stores whose changes count, and `questionIds` the only questions that matter.
 */
export async function watchProject<T>(
  project: Project,
  task: Task,
  deadline: number,
  look: () => Promise<T | undefined>,
  otherStores: () => readonly Store[] = () => [],
  questionIds?: readonly string[],
): Promise<T | undefined> {
  const done = new AbortController();
  let found: T | undefined;
  let lastLook = { version: "", at: 0 };

  const lookIfDue = async () => {
    const version = [project.store, ...otherStores()].map((store) => store.version()).join();
    const now = Date.now();
    const isLate = now >= deadline;
    const isStale = version !== lastLook.version || Math.abs(now - lastLook.at) > LOOK_AT_LEAST_EVERY_MS;
    // A server calls only when there is reason to look, and may not call again for minutes.
    if (!isStale && !isLate && !project.hosting) return;
    lastLook = { version, at: now };
    await project.reopen();
    found = await look();
    if (found !== undefined || isLate) done.abort();
  };

  // The first look comes before the subscription, so that what is there already costs no git process.
  await lookIfDue();
  if (done.signal.aborted) return found;
  await withSignal({ parents: [task.signal, done.signal] }, (signal) => {
    if (project.hosting) return project.hosting.watch(lookIfDue, { questionIds, deadline, signal });
    const subscriber = { ...syncingSubscriber(project, task, signal), onTick: lookIfDue };
    return syncLoopOf(project.store).subscribe(subscriber, signal);
  });
  if (!done.signal.aborted) task.signal.throwIfAborted();
  return found;
}
