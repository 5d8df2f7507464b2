// The one way that a data branch moves: the queue is applied to its tip, committed and pushed, again on losing a race.
import type { CommandError, Failure } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { delay } from "../../host/signals.ts";
import { readPending, redirectQueue } from "./read_branch.ts";
import {
  type Clone,
  readRemoteState,
  throwIfTipRejected,
  toRemoteProblem,
  updateRemoteState,
} from "../clone.ts";
import { type Commit, writeCommit } from "../git/objects.ts";
import { gitConfig, isAncestor, tryGit } from "../git/run.ts";
import { type NextCommit, nextCommit, type PublishOptions } from "./next_commit.ts";
import { packWhenDue, SCRATCH_REFS } from "./packing.ts";
import { mayMissPurge } from "../purge/filter.ts";
import { dequeue, readReady, saveCorrections } from "./queue.ts";
import { type Rejection, rejectionFailure } from "../remote/rejections.ts";
import { pushExceptRefused } from "./set_aside.ts";
import { localRef, saveSnapshot, type Snapshot, viewOf } from "./snapshot.ts";
import { attempt, type Task } from "../task.ts";

/** Each lost race is another writer's success, so this many in a row means a very large crowd. */
const MOST_RACES = 200;
/** A push that fails though the remote has not moved may have met a busy ref or a passing fault. */
const MOST_FAULTS = 3;
/** A fetch that is this recent, and was made during the same command, need not be made again. */
const FRESH_MS = 1000;
const NEXT_REF = `${SCRATCH_REFS}next`;

/** Without a rejection, `written` is the branch's tip now. */
interface Offer {
  written?: Commit;
  rejection?: Rejection;
}

/** With no remote no lock is needed: git refuses a commit whose parent is no longer the tip. */
async function commitLocally(
  clone: Clone,
  name: string,
  { plan }: NextCommit,
  from?: string,
): Promise<Offer> {
  const ref = localRef(name);
  const force = plan.base !== from;
  let written = await writeCommit(clone.dataRepository, force ? NEXT_REF : ref, plan, { force });
  if (
    force && await tryGit(clone.dataRepository, ["update-ref", ref, written!.commit, from!]) === undefined
  ) {
    written = undefined;
  }
  return written
    ? { written }
    : { rejection: { cause: "race", errorText: "other runs keep committing first" } };
}

async function commitAndPush(
  clone: Clone,
  name: string,
  task: Task,
  { plan }: NextCommit,
  from?: string,
): Promise<Offer> {
  const { pushCommit, signCommit } = await import("../remote/remote.ts");
  const unsigned = (await writeCommit(clone.dataRepository, NEXT_REF, plan, { force: true }))!;
  const offer = async (signs: boolean): Promise<Offer> => {
    const commit = signs ? await signCommit(clone, task, unsigned.commit, plan) : unsigned.commit;
    if (typeof commit !== "string") return { rejection: commit };
    return {
      written: { ...unsigned, commit },
      rejection: await pushCommit(clone, task, { name, commit, from }),
    };
  };
  // Signing may need a passphrase or a touch, so it is tried only once the remote has turned a commit down.
  const config = await gitConfig(clone.repository);
  const canSign = config.has("user.signingkey") ||
    /^(true|yes|on|1)$/i.test(config.get("commit.gpgsign") ?? "");
  if (canSign && readRemoteState(clone).wantsSignatures) return offer(true);
  const first = await offer(false);
  const cause = first.rejection?.cause;
  if (!canSign || (cause !== "signature" && cause !== "rule")) return first;
  const second = await offer(true);
  if (second.rejection === undefined) updateRemoteState(clone, { wantsSignatures: true });
  // A rule that has nothing to do with signatures is not blamed on them.
  return cause === "rule" && second.written === undefined ? first : second;
}

function noteRefusal(clone: Clone, name: string, refusal: Failure | undefined): void {
  const { refusals } = readRemoteState(clone);
  if (refusal === undefined && refusals?.[name] === undefined) return;
  updateRemoteState(clone, { refusals: { ...refusals, [name]: refusal && toRemoteProblem(refusal) } });
}

function snapshotAfter(
  before: Snapshot | undefined,
  { plan, records, markers }: NextCommit,
  written: Commit,
  applied: string[],
) {
  const objects = new Map(Object.entries(plan.base === undefined ? {} : before!.objects));
  for (const [path, file] of Object.entries(plan.files ?? {})) {
    file ? objects.set(path, file.object) : objects.delete(path);
  }
  const all = Object.fromEntries([...objects, ...written.objects]);
  return { commit: written.commit, applied, objects: all, records, markers, wasWritten: true };
}

/** With a remote, callers hold its lock. */
export async function advanceBranch(
  clone: Clone,
  name: string,
  task: Task,
  how: PublishOptions,
): Promise<void> {
  const isLocal = clone.remote === undefined;
  const { fetchedAt = 0, problems } = readRemoteState(clone);
  const fetch = async () => {
    await (await import("../remote/accept_tips.ts")).fetchBranches(clone, task);
    throwIfTipRejected(clone, name);
  };
  const isStale = fetchedAt < Math.max(clone.openedAt, Date.now() - FRESH_MS);
  const needsFreshTip = how.change !== undefined || how.fetchesFirst;
  if (!isLocal && (problems?.[name] !== undefined || (needsFreshTip && isStale))) await fetch();
  for (let races = 0, faults = 0;;) {
    await redirectQueue(clone);
    const { snapshot, queued: ready } = await readPending(clone, name);
    const queued = ready.filter(({ operation }) => how.only?.includes(operation.id) ?? true);
    const pending = { snapshot, queued };
    if (!isLocal) saveCorrections(clone);
    const remarks: string[] = [];
    dequeue(clone, snapshot?.applied ?? []);
    const ids = queued.map(({ operation }) => operation.id);
    const next = await nextCommit(clone, name, pending, how, (text) => remarks.push(text));
    const { written, rejection }: Offer = next === undefined
      ? {}
      : await (isLocal
        ? commitLocally(clone, name, next, snapshot?.commit)
        : commitAndPush(clone, name, task, next, snapshot?.commit));
    if (rejection === undefined) {
      const saved = next && snapshotAfter(snapshot, next, written!, ids);
      if (saved !== undefined) saveSnapshot(clone, name, saved);
      dequeue(clone, ids);
      noteRefusal(clone, name, undefined);
      remarks.forEach((text) => task.progress(text));
      // The indexes are made now, as a reader in a sandbox could not keep them.
      if (
        saved !== undefined &&
        next!.records.questions.length < (snapshot?.records.questions.length ?? Infinity)
      ) {
        await (await viewOf(clone, name, saved)).sealed();
      }
      return;
    }
    if (rejection.cause === "race" || rejection.cause === "fault") {
      await delay(
        Math.random() * Math.min(25 * (2 ** (races + faults) - 1), isLocal ? 200 : 1000),
        task.signal,
      );
      if (!isLocal) await fetch();
      const tip = (await readPending(clone, name)).snapshot?.commit;
      // The push may have landed though its reply was lost.
      if (written && tip && how.change && await isAncestor(clone.dataRepository, written.commit, tip)) return;
      [races, faults] = tip === snapshot?.commit ? [races, faults + 1] : [races + 1, 0];
      if (races < MOST_RACES && faults < MOST_FAULTS) continue;
    }
    const refusal = rejectionFailure(isLocal ? "commit to" : "push to", clone.remote ?? name, rejection);
    noteRefusal(clone, name, refusal);
    throw refusal;
  }
}

/** Publishes the branch's queue, and a change if one is given. False if there was nothing to publish. */
export async function publishBranch(
  clone: Clone,
  name: string,
  task: Task,
  how: PublishOptions = {},
): Promise<boolean> {
  const ready = readReady(clone).filter(({ branch }) => branch === name);
  const paths = ready.map(({ path }) => path);
  // One push carries every waiting process's operations.
  const isDone = () => how.change === undefined && !paths.some((path) => host.stat(path));
  if (isDone()) return false;
  const fetchesFirst = mayMissPurge(clone, name, ready);
  const push = (part: PublishOptions) => advanceBranch(clone, name, task, { ...part, fetchesFirst });
  const work = () => pushExceptRefused(clone, name, how, push);
  await (clone.remote === undefined
    ? work()
    : (await import("../remote/remote.ts")).withRemoteLock(clone, task, work, isDone));
  packWhenDue(clone);
  return true;
}

/**
 * Publishes all that is queued. A command fails only over what was queued for `name`, wherever that has been
 * redirected. A background task fails over anything, so that it backs off.
 */
export async function publishQueue(clone: Clone, name: string, task: Task): Promise<boolean> {
  const queue = readReady(clone);
  const paths = new Set(queue.map(({ path }) => path));
  const ours = new Set(queue.filter(({ branch }) => branch === name).map(({ path }) => path));
  const failures = new Map<string, CommandError>();
  const left = () => readReady(clone).filter(({ path }) => paths.has(path));
  for (let next; (next = left().find(({ branch }) => !failures.has(branch)));) {
    const { branch } = next;
    const failure = await attempt(() => publishBranch(clone, branch, task));
    if (failure !== undefined) failures.set(branch, failure);
  }
  const stuck = left().find(({ path }) => task.isBackground || ours.has(path));
  if (stuck !== undefined) throw failures.get(stuck.branch) ?? [...failures.values()][0];
  for (const [branch, { message }] of failures) task.progress(`${branch} is not published: ${message}`);
  return ours.size > 0;
}
