// The second half of a purge, in the clone that made it and in each that follows it. Once the clone has the markers
// that name the purged records, this module removes those records from every branch, cache and git object.
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import { hasMarkers, type PurgeMarkers, unknownMarkers } from "../../model/operations/markers.ts";
import { markedIds } from "../../model/operations/purging.ts";
import { nextCommit, type PublishOptions } from "../branch/next_commit.ts";
import { pruneUnreachable, SCRATCH_REFS } from "../branch/packing.ts";
import { advanceBranch } from "../branch/publisher.ts";
import { queueFolder } from "../branch/queue.ts";
import {
  acceptedNames,
  allSnapshotRecords,
  loadSnapshot,
  readSnapshot,
  saveSnapshot,
} from "../branch/snapshot.ts";
import { asCloneWithRemote, type Snapshot, snapshotFolder } from "../branch/snapshot_cache.ts";
import type { Clone } from "../clone.ts";
import { writeCommit } from "../git/objects.ts";
import { withRemoteLock } from "../remote/remote.ts";
import { readRemoteState } from "../remote/remote_state.ts";
import { attempt, type Task } from "../task.ts";
import { isCleanUpDue, knownMarkers, noteCleanUpDone } from "./known_markers.ts";
import { removeCaches } from "./leftovers.ts";
import { emptyOtherCopies } from "./other_copies.ts";
import { purgedCopyMessage } from "./purged_history.ts";

/** A rewrite leaves the queue for later, so that nothing in it can get the rewrite refused. */
export const REWRITE: PublishOptions = { replacesHistory: true, only: [] };

/** Deletes the copies of removed text that are left in caches, in half-written files and in git's objects. */
async function removeLeftovers(clone: Clone): Promise<void> {
  removeCaches(clone);
  emptyOtherCopies(clone, knownMarkers(clone));
  const snapshotFolders = [asCloneWithRemote(clone), { ...clone, remote: undefined }].map(snapshotFolder);
  for (const folder of [queueFolder(clone), ...snapshotFolders]) {
    for (const name of host.listFolder(folder)) if (name.endsWith(".new")) host.remove(join(folder, name));
  }
  await pruneUnreachable(clone);
}

/** The remote has lost this branch's commit, so the clone's copy of it is purged without a push. */
async function purgeAcceptedCopy(clone: Clone, name: string, snapshot: Snapshot): Promise<void> {
  const next = await nextCommit(clone, name, { snapshot, queued: [] }, REWRITE, () => {});
  const plan = { ...next!.plan, message: await purgedCopyMessage(clone.dataRepository, snapshot.commit) };
  const written = await writeCommit(clone.dataRepository, `${SCRATCH_REFS}purged`, plan, { force: true });
  const purged = await loadSnapshot(clone, name, written!.commit);
  saveSnapshot(clone, name, { ...purged!, wasWritten: snapshot.wasWritten });
}

/** Rewrites each branch that still holds a purged record, as one does when a purge was cut short. */
async function purgeRemainingBranches(clone: Clone, markers: PurgeMarkers, task: Task): Promise<void> {
  if (!hasMarkers(markers)) return;
  for (const name of acceptedNames(clone)) {
    const snapshot = await readSnapshot(clone, name);
    if (snapshot === undefined) continue;
    if (markedIds(await allSnapshotRecords(clone, name, snapshot), markers).size === 0) continue;
    const problem = readRemoteState(clone).problems?.[name];
    if (problem?.code === "purged") await purgeAcceptedCopy(clone, name, snapshot);
    // A damaged branch is checked again when its repaired tip is taken in.
    if (problem !== undefined) continue;
    const failure = await attempt(() => advanceBranch(clone, name, task, REWRITE));
    if (failure?.code === "unreachable") throw failure;
    task.progress(
      failure === undefined
        ? `removed a purged record from ${name}`
        : `${name} still holds a purged record: ${failure.message}`,
    );
  }
}

/** Does the clean-up if a purge has left one to do. The caller must hold the remote's lock. */
export async function cleanUpIfDue(clone: Clone, task: Task): Promise<void> {
  if (!isCleanUpDue(clone)) return;
  const markers = knownMarkers(clone);
  // A team server rewrites its branches itself, and its copies only follow.
  if (clone.remote !== undefined && clone.server === undefined) {
    await purgeRemainingBranches(clone, markers, task);
  }
  await removeLeftovers(clone);
  // A rewrite that lost a race has fetched, and may have met another purge.
  if (!hasMarkers(unknownMarkers(knownMarkers(clone), markers))) noteCleanUpDone(clone);
}

/** Cleans up for a command that has met a purge by chance. A failure is only reported, and a later command tries again. */
export async function tryCleanUp(clone: Clone, task: Task): Promise<void> {
  const work = () => cleanUpIfDue(clone, task);
  const failure = await attempt(() => withRemoteLock(clone, task, work, () => !isCleanUpDue(clone)));
  if (failure !== undefined) {
    task.progress(`removed text stays in this clone until a later sync: ${failure.message}`);
  }
}
