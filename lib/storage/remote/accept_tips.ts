// Fetches the data branches, and decides for each whether to accept the remote's tip as the clone's new starting point.
// A tip is accepted if its files are valid and it builds on the tip that was accepted before, perhaps across a purge.
// Otherwise the reason is stored as the branch's problem, and publishing to that branch stops.
//
// Except for `fetchUnlessDone`, the functions here need the caller to hold the remote's lock.
import { Failure } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { filePath } from "../../model/format/files.ts";
import { deltaBetween, sideOf } from "../../model/merge/delta.ts";
import { hasMarkers, NO_MARKERS, unknownMarkers } from "../../model/operations/markers.ts";
import { markedIds } from "../../model/operations/purging.ts";
import { deleteAcceptedRef } from "../branch/accepted_tips.ts";
import { readMarkers } from "../branch/commits.ts";
import { packWhenDue } from "../branch/packing.ts";
import { dequeue, readQueue } from "../branch/queue.ts";
import { redirectQueue } from "../branch/redirect.ts";
import { restoreDropped } from "../branch/restore_deleted.ts";
import {
  acceptedNames,
  acceptedSnapshot,
  allSnapshotRecords,
  loadSnapshot,
  migrateSnapshots,
  operationsIn,
  saveSnapshot,
} from "../branch/snapshot.ts";
import { asCloneWithRemote, cacheFolder, type Snapshot, snapshotPath } from "../branch/snapshot_cache.ts";
import type { Clone } from "../clone.ts";
import { DATA_PREFIX } from "../git/repository.ts";
import { tryGit } from "../git/run.ts";
import { memoryFolder } from "../paths.ts";
import { acceptMarkers, TooManyPurged } from "../purge/following.ts";
import { knownMarkers, noteCleanUpDue } from "../purge/known_markers.ts";
import { buildsOn } from "../purge/purged_history.ts";
import { attempt, type Task } from "../task.ts";
import { fetchTips } from "./fetch_tips.ts";
import { fetchedTips } from "./fetched_refs.ts";
import { withRemoteLock } from "./remote.ts";
import { readRemoteState, type RemoteProblem, toRemoteProblem, updateRemoteState } from "./remote_state.ts";

/** Returns the error for a branch whose published history the remote has lost. */
export function rewrittenFailure({ remote }: Clone, name: string): Failure {
  return new Failure(
    `${remote}/${name} no longer holds what was published there: it was rewritten or deleted`,
    {
      code: "purged",
      hint:
        "If that was meant, run `idd sync --adopt-remote`. To put everything back, run `idd sync --republish`.",
    },
  );
}

/** Reads and checks a tip of the remote. Throws if it is invalid, or is not a questionnaire. */
export async function loadTip(
  clone: Clone,
  name: string,
  commit: string,
  known?: Snapshot,
): Promise<Snapshot> {
  const snapshot = await loadSnapshot(clone, name, commit, known);
  if (snapshot !== undefined) return snapshot;
  throw new Failure(`${clone.remote}/${name} has no ${filePath("page")}, so it is not a questionnaire`, {
    code: "foreign-branch",
    hint: `Rename that branch on ${clone.remote}, as idd needs its name.`,
  });
}

/** A push with plain git, or from a clone that knew nothing of a purge, may have brought a purged record back. */
async function holdsPurged(clone: Clone, name: string, next: Snapshot, known?: Snapshot): Promise<boolean> {
  const markers = knownMarkers(clone);
  if (!hasMarkers(markers)) return false;
  // If the previous tip had all of these markers, it was checked against them, so only new records need checking.
  const wasChecked = known !== undefined && !hasMarkers(unknownMarkers(markers, known.markers ?? NO_MARKERS));
  const unchecked = wasChecked
    ? sideOf(deltaBetween(known.records, next.records).after)
    : await allSnapshotRecords(clone, name, next);
  return markedIds(unchecked, markers).size > 0;
}

/** Compares a fetched commit with the `known` one, and finds the operations that the commits between them list. */
async function readNewCommits(
  { dataRepository }: Clone,
  commit: string,
  known: Snapshot | undefined,
): Promise<{ isFastForward: boolean; operationIds: string[] }> {
  const range = known === undefined ? commit : `${known.commit}...${commit}`;
  // `%m` prints "<" for a commit that only the left side of the range has.
  const log = await tryGit(dataRepository, ["log", "--left-right", "--format=%x00%m%B", range, "--"]);
  return { isFastForward: log !== undefined && !log.includes("\0<"), operationIds: operationsIn(log ?? "") };
}

/** Makes `commit` the branch's accepted tip. If `known` is given, the commit must build on it. */
export async function adoptTip(clone: Clone, name: string, commit: string, known?: Snapshot): Promise<void> {
  const queuedIds = readQueue(clone).map(({ operation }) => operation.id);
  const needsHistory = known !== undefined || queuedIds.length > 0;
  const { isFastForward, operationIds } = needsHistory
    ? await readNewCommits(clone, commit, known)
    : { isFastForward: true, operationIds: [] };
  if (!isFastForward && !(known && await buildsOn(clone.dataRepository, commit, known.commit))) {
    // The history is not accepted, but any purge that it records is still followed.
    await acceptMarkers(clone, name, await readMarkers(clone.dataRepository, commit));
    throw rewrittenFailure(clone, name);
  }
  const snapshot = await loadTip(clone, name, commit, known);
  await acceptMarkers(clone, name, snapshot.markers!);
  if (known !== undefined) await restoreDropped(clone, name, known, snapshot);
  if (!isFastForward || await holdsPurged(clone, name, snapshot, known)) noteCleanUpDue(clone);
  // A push may have landed although its reply was lost, which leaves its operations in the queue.
  const published = new Set<string>(operationIds);
  const applied = queuedIds.filter((id) => published.has(id));
  saveSnapshot(clone, name, { ...snapshot, applied, wasWritten: known?.wasWritten });
  dequeue(clone, applied);
}

/** Removes a branch from this clone. Later operations for it go to `successor`, or else to the default branch's. */
export async function forgetBranch(clone: Clone, name: string, successor?: string): Promise<void> {
  if (successor !== undefined) {
    updateRemoteState(clone, { heirs: { ...readRemoteState(clone).heirs, [name]: successor } });
  }
  await deleteAcceptedRef(clone, name);
  host.remove(snapshotPath(asCloneWithRemote(clone), name));
  host.remove(snapshotPath(clone, name));
  host.remove(cacheFolder(clone, name));
  host.remove(memoryFolder(clone.folder));
}

/** Finds a branch that has `commit` in its history. Retiring a branch merges it into another in this way. */
async function branchContaining(
  clone: Clone,
  commit: string,
  tips: ReadonlyMap<string, string>,
): Promise<string | undefined> {
  for (const name of [DATA_PREFIX + clone.defaultBranch, ...tips.keys()]) {
    if (tips.has(name) && await buildsOn(clone.dataRepository, tips.get(name)!, commit)) return name;
  }
  return undefined;
}

/** Accepts the fetched state of one branch, which may have moved, been rewritten or been deleted. */
async function acceptBranch(clone: Clone, name: string, tips: ReadonlyMap<string, string>): Promise<void> {
  const known = await acceptedSnapshot(clone, name);
  const tip = tips.get(name);
  if (known?.commit === tip) return;
  const failure = tip === undefined
    ? rewrittenFailure(clone, name)
    : await attempt(() => adoptTip(clone, name, tip, known));
  if (failure === undefined) return;

  // A rewrite of any branch but the default one is followed if that loses none of this clone's work: either the
  // branch was merged into another, or the clone has only ever read it.
  const isRewrite = failure.code === "purged" && !(failure instanceof TooManyPurged);
  if (!isRewrite || known === undefined || name === DATA_PREFIX + clone.defaultBranch) throw failure;
  const successor = await branchContaining(clone, known.commit, tips);
  const hasOwnWork = known.wasWritten || readQueue(clone).some(({ branch }) => branch === name);
  if (successor === undefined && hasOwnWork) throw failure;
  if (successor === undefined || tip !== undefined) noteCleanUpDue(clone);
  await forgetBranch(clone, name, successor);
  if (tip !== undefined) await adoptTip(clone, name, tip);
}

/**
 * Release 0.2.0 knew the accepted tip only from the snapshot. If that is lost, the last fetched tip is the best
 * record of it, and the next fetch would overwrite that.
 */
async function acceptEarlierFetch(clone: Clone): Promise<void> {
  const accepted = acceptedNames(clone);
  const { problems = {} } = readRemoteState(clone);
  for (const [name, tip] of await fetchedTips(clone)) {
    if (!accepted.includes(name) && problems[name] === undefined) {
      await attempt(() => adoptTip(clone, name, tip));
    }
  }
}

/** Fetches every data branch and accepts its tip. A branch whose tip cannot be accepted holds up no other. */
export async function fetchBranches(clone: Clone, task: Task): Promise<void> {
  const fetchedAt = Date.now();
  await migrateSnapshots(clone);
  await acceptEarlierFetch(clone);
  await fetchTips(clone, task);
  const tips = await fetchedTips(clone);
  const problems: Record<string, RemoteProblem> = {};
  for (const name of new Set([...tips.keys(), ...acceptedNames(clone)])) {
    const failure = await attempt(() => acceptBranch(clone, name, tips));
    if (failure !== undefined) problems[name] = toRemoteProblem(failure);
  }
  updateRemoteState(clone, { problems, fetchedAt });
  await redirectQueue(clone);
}

/** Takes the remote's lock and fetches, unless `isDone` says that another process has done so meanwhile. */
export async function fetchUnlessDone(clone: Clone, task: Task, isDone: () => boolean): Promise<void> {
  await withRemoteLock(clone, task, () => fetchBranches(clone, task), isDone);
  packWhenDue(clone);
}
