// Noticing changes: in this clone by looking at a few files' versions, on the remote by one cheap check at a time.
import type { Task } from "../git/data_branch.ts";
import { publishStateVersion, readPublishState } from "../git/publish_state.ts";
import { commitLeftovers } from "../git/record.ts";
import { host } from "../host/mod.ts";
import { join } from "../host/path.ts";
import { delay } from "../host/shared.ts";
import { NO_RECORDS } from "../records/files.ts";
import type { Records } from "../records/types.ts";
import { drainOutboxes } from "./outbox.ts";
import { localWaiters, unmarkWaiting } from "./presence.ts";
import type { Caller, Project } from "./project.ts";
import {
  change,
  failureOf,
  type Publication,
  publicationAfter,
  pushIfAhead,
  refresh,
  remoteOfProject,
} from "./publish.ts";

/** Looking costs a dozen `stat` calls. Unlike inotify it has no limit on waiters, and works on every file system. */
export const LOOK_EVERY_MS = 25;

function pollEveryMs(): number {
  return Math.max(Number(host.env("IDD_POLL_SECONDS")) || 5, 0.1) * 1000;
}

/** Differs whenever the project's files, or what is known to be published, have changed. */
export function localVersion({ store, branch }: Project): string {
  return `${store.version()} ${branch && publishStateVersion(branch)}`;
}

/** What the remote is known to hold; with no remote, what this clone holds. */
export async function publishedRecords(project: Project): Promise<Records> {
  const { branch, store } = project;
  const remote = await remoteOfProject(project);
  if (branch === undefined || remote === undefined) return store.read();
  const { published } = readPublishState(branch, remote);
  if (published === undefined) return NO_RECORDS;
  const { inspectCommit } = await import("../git/trees.ts");
  const { records, problems } = await inspectCommit(branch.repository, store.codec, published, "core");
  return problems.length === 0 ? records : NO_RECORDS;
}

/** Tells the other clones that this one's dead waiters are no longer blocked. */
export async function clearDeadWaiters(project: Project, task: Task): Promise<void> {
  const waiters = localWaiters(project.store);
  const dead = waiters.filter((waiter) => !waiter.alive), living = waiters.filter((waiter) => waiter.alive);
  if (dead.length === 0) return;
  await change(project, task, (before) => ({
    records: dead.reduce((records, mark) => unmarkWaiting(records, mark, living, new Date()), before),
    subject: "clear dead waiters",
    result: undefined,
  }));
  for (const { path } of dead) host.remove(path);
}

/** When any process of this clone last asked the remote about the project. */
function lastPoll({ store }: Project, { touch = false } = {}): number {
  const path = join(store.tmp, "polled");
  try {
    if (touch) host.writeFile(path, String(Date.now()));
  } catch { /* Then each waiter polls for itself. */ }
  const time = host.stat(path)?.modifiedMs ?? 0;
  return time <= Date.now() + 1000 ? time : 0;
}

/**
 * Until the task is aborted: publishes what this clone has, outboxes and plumbing's leftovers included, and takes
 * in what the remote has. `onRound` hears how each round went.
 */
export async function keepInSync(
  project: Project,
  task: Task,
  onRound: (publication: Publication) => void,
): Promise<void> {
  const { branch, store } = project;
  if (branch === undefined) return;
  const quiet = { signal: task.signal, progress() {} };
  let committed: string | undefined;
  while (true) {
    const started = Date.now();
    const remote = await remoteOfProject(project);
    const failure = await failureOf(async () => {
      lastPoll(project, { touch: true });
      await drainOutboxes(project, quiet);
      await clearDeadWaiters(project, quiet);
      const version = store.version();
      if (version !== committed) await store.locked(() => commitLeftovers(branch, task));
      committed = version;
      const { failure } = await refresh(project, task);
      if (failure !== undefined) throw failure;
      if (remote !== undefined) await pushIfAhead(branch, remote, task);
    });
    onRound(remote === undefined ? { published: false } : publicationAfter(failure));
    // Waiters that share a worktree share polls. After a failure each finds out for itself when it is over.
    const due = () => Math.max(started, failure ? 0 : lastPoll(project)) + pollEveryMs() - Date.now();
    do await delay(Math.max(due(), 50) + Math.random() * 20, task.signal); while (due() > 0);
  }
}

/** How long a waiter gives the remote for anything that is not the wait itself. */
const BRIEF_MS = 3000;

/** Runs `work`, but no longer than a moment; what it leaves undone, the polling does. */
export async function briefly(task: Task, work: (task: Task) => Promise<unknown>): Promise<void> {
  const stop = new AbortController();
  const abort = () => stop.abort();
  const timer = setTimeout(abort, BRIEF_MS);
  task.signal.addEventListener("abort", abort);
  try {
    await failureOf(() => work({ signal: stop.signal, progress() {} }));
  } catch (error) {
    if (!stop.signal.aborted) throw error;
  } finally {
    clearTimeout(timer);
    task.signal.removeEventListener("abort", abort);
  }
}

/** When a wait ends unanswered, in milliseconds since 1970. */
export function deadlineOf(caller: Caller, timeoutSeconds: number | undefined): number {
  return Math.min(caller.deadline ?? Infinity, Date.now() + (timeoutSeconds ?? Infinity) * 1000);
}

/** Calls `look` after every change, and once a second, until it finds something. Undefined at the deadline. */
export async function watch<T>(
  project: Project,
  caller: Task,
  deadline: number,
  look: () => Promise<T | undefined>,
): Promise<T | undefined> {
  const stop = new AbortController();
  let lastReason: string | undefined,
    syncing: Promise<void> | undefined,
    broken: { error: unknown } | undefined;
  const onRound = ({ unpublishedBecause: reason }: Publication) => {
    if (reason !== undefined && reason !== lastReason) {
      caller.progress(`still waiting, but out of touch: ${reason}`);
    }
    lastReason = reason;
  };
  try {
    for (let seen = "", lookedAt = 0;; await delay(LOOK_EVERY_MS, caller.signal)) {
      if (broken !== undefined) throw broken.error;
      const version = localVersion(project);
      const isLate = Date.now() >= deadline;
      if (version !== seen || isLate || Date.now() - lookedAt > 1000) {
        [seen, lookedAt] = [version, Date.now()];
        const found = await look();
        if (found !== undefined) return found;
      }
      if (isLate) return undefined;
      syncing ??= keepInSync(
        project,
        { signal: stop.signal, progress: (text) => caller.progress(text) },
        onRound,
      )
        .catch((error) => void (broken = { error }));
    }
  } finally {
    stop.abort();
    await syncing;
  }
}
