// The work of `idd sync --background`, which a command starts when it cannot finish publishing or notifying in time.
import { host } from "../host/mod.ts";
import { withSignal } from "../host/signals.ts";
import type { Project } from "../project/project.ts";
import type { Task } from "../storage/task.ts";
import { type EntryName, pathIn } from "../storage/paths.ts";
import { targetOf } from "../sync/subscriber.ts";
import { syncLoopOf } from "../sync/sync_loop.ts";
import { sendWaitingNotifications } from "./announce.ts";

const MAX_BACKGROUND_MS = 60 * 60_000;
const LOCK_WAIT_MS = 250;
const SEND_EVERY_MS = 1000;

/** Stops when nothing is queued, or when the failure is one that waiting will not mend. */
function publishWhileUnreachable({ store }: Project, signal: AbortSignal, stop: () => void): Promise<void> {
  return syncLoopOf(store).subscribe({
    target: () => Promise.resolve(targetOf(store.reopen(), { listeningClone: undefined })),
    onRound(failure) {
      if (!store.hasQueued() || failure?.code !== "unreachable") stop();
    },
  }, signal);
}

async function sendWhileQueued(project: Project, signal: AbortSignal, stop: () => void): Promise<void> {
  const send = async () => {
    const areSomeQueued = await sendWaitingNotifications(project, {
      signal,
      progress() {},
      isBackground: true,
    });
    if (!areSomeQueued) stop();
  };
  await send();
  await syncLoopOf(project.store).subscribe(
    { pace: () => ({ tickMs: SEND_EVERY_MS }), onTick: send },
    signal,
  );
}

/**
 * For up to an hour, keeps trying to publish while the remote is out of reach,
 * and to send the queued notifications. A lock for each of the two jobs keeps a second process from doing the same.
 */
export async function retryInBackground(project: Project, task: Task): Promise<void> {
  if (project.store.clone === undefined) return;
  const runAlone = async (lockName: EntryName, job: typeof sendWhileQueued) => {
    const release = await host.lock(pathIn(project.store.scratch, lockName), LOCK_WAIT_MS);
    if (release === undefined) return;
    const done = new AbortController();
    const bounds = { parents: [task.signal, done.signal], limitMs: MAX_BACKGROUND_MS };
    await withSignal(bounds, (signal) => job(project, signal, () => done.abort())).finally(release);
  };
  await Promise.all([
    runAlone("background.lock", publishWhileUnreachable),
    runAlone("notices.lock", sendWhileQueued),
  ]);
}
