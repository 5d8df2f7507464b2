// The publisher is the only code that adds commits to a data branch. It applies the queued operations to the branch's
// tip, commits the result and pushes it. If another clone pushed first, it fetches and starts again.
//
// A clone without a remote commits in the same way, and never loads the code that talks to a remote.
import type { CommandError, Failure } from "../../errors.ts";
import { delay } from "../../host/signals.ts";
import type { Clone } from "../clone.ts";
import { exists } from "../files.ts";
import type { Commit } from "../git/objects.ts";
import { isAncestor } from "../git/run.ts";
import { mayMissPurge } from "../purge/filter.ts";
import { rejectionFailure } from "../remote/rejections.ts";
import {
  readRemoteState,
  throwIfTipRejected,
  toRemoteProblem,
  updateRemoteState,
} from "../remote/remote_state.ts";
import { attempt, type Task } from "../task.ts";
import { type NextCommit, nextCommit, type PublishOptions } from "./next_commit.ts";
import { packWhenDue } from "./packing.ts";
import { dequeue, readReady, saveCorrections } from "./queue.ts";
import { readPending } from "./read_branch.ts";
import { redirectQueue } from "./redirect.ts";
import { pushExceptRefused } from "./set_aside.ts";
import { saveSnapshot, viewOf } from "./snapshot.ts";
import type { Snapshot } from "./snapshot_cache.ts";
import { submitCommit, type SubmitResult } from "./submit_commit.ts";

/** Each lost race is another writer's success, so it takes a very large crowd to lose this many in a row. */
const MAX_RACES = 200;
/** A push that fails although the remote has not moved may have met a busy ref or a passing fault. */
const MAX_FAULTS = 3;
/** A fetch that is this recent, and was made during the same command, is not repeated. */
const FRESH_MS = 1000;

/** Stores why the remote refused the last push to the branch, or clears that. */
function saveLastRefusal(clone: Clone, name: string, refusal: Failure | undefined): void {
  const { refusals } = readRemoteState(clone);
  if (refusal === undefined && refusals?.[name] === undefined) return;
  updateRemoteState(clone, { refusals: { ...refusals, [name]: refusal && toRemoteProblem(refusal) } });
}

/** Builds the snapshot of a commit that was just written, without reading it back from git. */
function snapshotAfter(
  before: Snapshot | undefined,
  { plan, records, markers }: NextCommit,
  written: Commit,
  applied: string[],
): Snapshot {
  const inherited = new Map(Object.entries(plan.base === undefined ? {} : before!.objects));
  for (const [path, file] of Object.entries(plan.files ?? {})) {
    if (file) inherited.set(path, file.object);
    else inherited.delete(path);
  }
  const objects = Object.fromEntries([...inherited, ...written.objects]);
  return { commit: written.commit, applied, objects, records, markers, wasWritten: true };
}

/** If the commit may have sealed records, their index is built now. A reader in a sandbox could not save it. */
async function indexNewlySealed(
  clone: Clone,
  name: string,
  before: Snapshot | undefined,
  after: Snapshot,
): Promise<void> {
  if (before !== undefined && after.records.questions.length >= before.records.questions.length) return;
  const view = await viewOf(clone, name, after);
  await view.sealed();
}

/** Normally the publisher just pushes, and fetches only if that fails. */
function mustFetchFirst(clone: Clone, name: string, options: PublishOptions): boolean {
  if (clone.remote === undefined) return false;
  const { fetchedAt = 0, problems } = readRemoteState(clone);
  if (problems?.[name] !== undefined) return true;
  const needsCurrentTip = options.change !== undefined || options.fetchesFirst === true;
  return needsCurrentTip && fetchedAt < Math.max(clone.openedAt, Date.now() - FRESH_MS);
}

async function fetchOrThrow(clone: Clone, name: string, task: Task): Promise<void> {
  // Most pushes succeed without a fetch, and do not load the code for one.
  const fetching = await import("../remote/accept_tips.ts");
  await fetching.fetchBranches(clone, task);
  throwIfTipRejected(clone, name);
}

/** Makes one attempt to commit and push the queue. `previousTip` in the result is the tip that it built on. */
async function tryToAdvance(
  clone: Clone,
  name: string,
  task: Task,
  options: PublishOptions,
): Promise<SubmitResult & { previousTip?: string }> {
  await redirectQueue(clone);
  const { snapshot, queued: ready } = await readPending(clone, name);
  const queued = ready.filter(({ operation }) => options.only?.includes(operation.id) ?? true);
  const ids = queued.map(({ operation }) => operation.id);
  if (clone.remote !== undefined) saveCorrections(clone);
  // A process may have been killed after it saved the snapshot, and before it emptied the queue.
  dequeue(clone, snapshot?.applied ?? []);

  // Remarks are shown only if this attempt succeeds, since a later one may decide differently.
  const remarks: string[] = [];
  const next = await nextCommit(clone, name, { snapshot, queued }, options, (text) => remarks.push(text));
  let newSnapshot: Snapshot | undefined;
  if (next !== undefined) {
    const previousTip = snapshot?.commit;
    const submission = await submitCommit(clone, { name, plan: next.plan, expectedTip: previousTip }, task);
    if (submission.rejection !== undefined) return { ...submission, previousTip };
    newSnapshot = snapshotAfter(snapshot, next, submission.written!, ids);
    saveSnapshot(clone, name, newSnapshot);
  }
  dequeue(clone, ids);
  saveLastRefusal(clone, name, undefined);
  for (const text of remarks) task.progress(text);
  if (newSnapshot !== undefined) await indexNewlySealed(clone, name, snapshot, newSnapshot);
  return {};
}

/** Returns a random pause that grows with each retry, so that competing writers spread out. */
function retryDelayMs(clone: Clone, retries: number): number {
  const maxMs = clone.remote === undefined ? 200 : 1000;
  return Math.random() * Math.min(25 * (2 ** retries - 1), maxMs);
}

/** Adds one commit to the branch, retrying as needed. With a remote, the caller must hold the remote's lock. */
export async function advanceBranch(
  clone: Clone,
  name: string,
  task: Task,
  options: PublishOptions,
): Promise<void> {
  if (mustFetchFirst(clone, name, options)) await fetchOrThrow(clone, name, task);
  let races = 0;
  let faults = 0;
  while (true) {
    const { written, rejection, previousTip } = await tryToAdvance(clone, name, task, options);
    if (rejection === undefined) return;
    if (rejection.cause === "race" || rejection.cause === "fault") {
      await delay(retryDelayMs(clone, races + faults), task.signal);
      if (clone.remote !== undefined) await fetchOrThrow(clone, name, task);
      const { snapshot } = await readPending(clone, name);
      const tip = snapshot?.commit;
      // The push may have landed although its reply was lost. Queued operations are then recognised by their ids,
      // but a change has none, and must not be decided a second time.
      if (written && tip && options.change && await isAncestor(clone.dataRepository, written.commit, tip)) {
        return;
      }
      if (tip === previousTip) {
        faults++;
      } else {
        races++;
        faults = 0;
      }
      if (races < MAX_RACES && faults < MAX_FAULTS) continue;
    }
    const verb = clone.remote === undefined ? "commit to" : "push to";
    const refusal = rejectionFailure(verb, clone.remote ?? name, rejection);
    saveLastRefusal(clone, name, refusal);
    throw refusal;
  }
}

/** Publishes the branch's queue, and a change if one is given. Returns false if there was nothing to publish. */
export async function publishBranch(
  clone: Clone,
  name: string,
  task: Task,
  options: PublishOptions = {},
): Promise<boolean> {
  const ready = readReady(clone).filter(({ branch }) => branch === name);
  // One push carries the operations of all the clone's processes, so another process may publish these first.
  const isDone = () => options.change === undefined && !ready.some(({ path }) => exists(path));
  if (isDone()) return false;
  const fetchesFirst = mayMissPurge(clone, name, ready);
  const push = (part: PublishOptions) => advanceBranch(clone, name, task, { ...part, fetchesFirst });
  const pushAll = () => pushExceptRefused(clone, name, options, push);
  if (clone.remote === undefined) {
    await pushAll();
  } else {
    // A clone with no remote never loads the code for one.
    const remote = await import("../remote/remote.ts");
    await remote.withRemoteLock(clone, task, pushAll, isDone);
  }
  packWhenDue(clone);
  return true;
}

/**
 * Publishes all that is queued, for every branch. Returns whether anything was queued for `name`. A command fails
 * only if those operations stay unpublished. A background task fails if any do, so that it backs off.
 */
export async function publishQueue(clone: Clone, name: string, task: Task): Promise<boolean> {
  const queue = readReady(clone);
  // Operations are tracked by path, because publishing may redirect one to another branch.
  const allPaths = new Set(queue.map(({ path }) => path));
  const ownPaths = new Set(queue.filter(({ branch }) => branch === name).map(({ path }) => path));
  const remaining = () => readReady(clone).filter(({ path }) => allPaths.has(path));
  const failures = new Map<string, CommandError>();
  while (true) {
    const next = remaining().find(({ branch }) => !failures.has(branch));
    if (next === undefined) break;
    const failure = await attempt(() => publishBranch(clone, next.branch, task));
    if (failure !== undefined) failures.set(next.branch, failure);
  }
  const stuck = remaining().find(({ path }) => task.isBackground || ownPaths.has(path));
  if (stuck !== undefined) throw failures.get(stuck.branch) ?? [...failures.values()][0];
  for (const [branch, { message }] of failures) task.progress(`${branch} is not published: ${message}`);
  return ownPaths.size > 0;
}
