// Taking in what the remote holds. A tip that is damaged, or that lacks what was published, is never accepted.
import { Failure } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { deltaBetween, sideOf } from "../../model/merge/delta.ts";
import { filePath } from "../../model/format/files.ts";
import { hasMarkers, NO_MARKERS, unknownMarkers } from "../../model/operations/markers.ts";
import { markedIds } from "../../model/operations/purging.ts";
import { deleteAcceptedRef } from "../branch/accepted_tips.ts";
import { redirectQueue } from "../branch/read_branch.ts";
import {
  type Clone,
  memoryFolder,
  readRemoteState,
  type RemoteProblem,
  toRemoteProblem,
  updateRemoteState,
} from "../clone.ts";
import { fetchedTips } from "./fetched_refs.ts";
import { readMarkers } from "../branch/commits.ts";
import { DATA_PREFIX } from "../git/repository.ts";
import { tryGit } from "../git/run.ts";
import { knownMarkers, noteCleanUpDue } from "../purge/known_markers.ts";
import { acceptMarkers, TooManyPurged } from "../purge/following.ts";
import { buildsOn } from "../purge/purged_history.ts";
import { dequeue, readQueue } from "../branch/queue.ts";
import { fetchTips } from "./fetch_tips.ts";
import { restoreDropped } from "../branch/restore_deleted.ts";
import {
  acceptedNames,
  acceptedSnapshot,
  allSnapshotRecords,
  asCloneWithRemote,
  cacheFolder,
  loadSnapshot,
  migrateSnapshots,
  operationsIn,
  saveSnapshot,
  type Snapshot,
  snapshotPath,
} from "../branch/snapshot.ts";
import { attempt, type Task } from "../task.ts";

export function rewritten({ remote }: Clone, name: string): Failure {
  return new Failure(
    `${remote}/${name} no longer holds what was published there: it was rewritten or deleted`,
    {
      code: "purged",
      hint:
        "If that was meant, run `idd sync --adopt-remote`. To put everything back, run `idd sync --republish`.",
    },
  );
}

/** Reads and checks a tip of the remote. */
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

/** A push with plain git, or one that knew nothing of a purge, may have brought a purged record back. */
async function holdsPurged(clone: Clone, name: string, next: Snapshot, known?: Snapshot): Promise<boolean> {
  const markers = knownMarkers(clone);
  if (!hasMarkers(markers)) return false;
  const wasChecked = known !== undefined && !hasMarkers(unknownMarkers(markers, known.markers ?? NO_MARKERS));
  const unchecked = wasChecked
    ? sideOf(deltaBetween(known.records, next.records).after)
    : await allSnapshotRecords(clone, name, next);
  return markedIds(unchecked, markers).size > 0;
}

/** Makes `commit` the branch's accepted tip. It must build on `known`, if that is given. */
export async function adoptTip(clone: Clone, name: string, commit: string, known?: Snapshot): Promise<void> {
  const queued = readQueue(clone).map(({ operation }) => operation.id);
  const range = known === undefined ? commit : `${known.commit}...${commit}`;
  const log = known === undefined && queued.length === 0
    ? ""
    : await tryGit(clone.dataRepository, ["log", "--left-right", "--format=%x00%m%B", range, "--"]);
  const isFastForward = log !== undefined && !log.includes("\0<");
  if (!isFastForward && !(known && await buildsOn(clone.dataRepository, commit, known.commit))) {
    // The history is not accepted, but a purge that it tells of is followed all the same.
    await acceptMarkers(clone, name, await readMarkers(clone.dataRepository, commit));
    throw rewritten(clone, name);
  }
  const snapshot = await loadTip(clone, name, commit, known);
  await acceptMarkers(clone, name, snapshot.markers!);
  if (known !== undefined) await restoreDropped(clone, name, known, snapshot);
  if (!isFastForward || await holdsPurged(clone, name, snapshot, known)) noteCleanUpDue(clone);
  const landed = new Set(operationsIn(log ?? ""));
  const applied = queued.filter((id) => landed.has(id));
  saveSnapshot(clone, name, { ...snapshot, applied, wasWritten: known?.wasWritten });
  dequeue(clone, applied);
}

/** Operations that still come for the branch go to its heir, or else to the default branch's questionnaire. */
export async function forgetBranch(clone: Clone, name: string, heir?: string): Promise<void> {
  if (heir !== undefined) {
    updateRemoteState(clone, { heirs: { ...readRemoteState(clone).heirs, [name]: heir } });
  }
  await deleteAcceptedRef(clone, name);
  for (const side of [asCloneWithRemote(clone), clone]) host.remove(snapshotPath(side, name));
  host.remove(cacheFolder(clone, name));
  host.remove(memoryFolder(clone.folder));
}

/** Another questionnaire that holds the whole history of `commit`, as one does after a retirement. */
async function holderOf(
  clone: Clone,
  commit: string,
  tips: ReadonlyMap<string, string>,
): Promise<string | undefined> {
  for (const name of [DATA_PREFIX + clone.defaultBranch, ...tips.keys()]) {
    if (tips.has(name) && await buildsOn(clone.dataRepository, tips.get(name)!, commit)) return name;
  }
}

async function takeIn(clone: Clone, name: string, tips: ReadonlyMap<string, string>): Promise<void> {
  const known = await acceptedSnapshot(clone, name);
  const tip = tips.get(name);
  if (known?.commit === tip) return;
  const failure = tip === undefined
    ? rewritten(clone, name)
    : await attempt(() => adoptTip(clone, name, tip, known));
  if (failure === undefined) return;
  const isRewrite = failure.code === "purged" && !(failure instanceof TooManyPurged);
  if (!isRewrite || known === undefined || name === DATA_PREFIX + clone.defaultBranch) throw failure;
  const heir = await holderOf(clone, known.commit, tips);
  // A clone that has only read a branch has nothing of its own to lose there, so it follows the remote.
  const hasWritten = known.wasWritten || readQueue(clone).some(({ branch }) => branch === name);
  if (heir === undefined && hasWritten) throw failure;
  if (heir === undefined || tip !== undefined) noteCleanUpDue(clone);
  await forgetBranch(clone, name, heir);
  if (tip !== undefined) await adoptTip(clone, name, tip);
}

/**
 * Release 0.2.0 knew the accepted tip only from the snapshot. Where that is lost, the last fetched tip is the best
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

/** Fetches and takes in every data branch. One that cannot be taken in is noted, and holds up no other. */
export async function fetchBranches(clone: Clone, task: Task): Promise<void> {
  const fetchedAt = Date.now();
  await migrateSnapshots(clone);
  await acceptEarlierFetch(clone);
  await fetchTips(clone, task);
  const tips = await fetchedTips(clone);
  const problems: Record<string, RemoteProblem> = {};
  for (const name of new Set([...tips.keys(), ...acceptedNames(clone)])) {
    const failure = await attempt(() => takeIn(clone, name, tips));
    if (failure !== undefined) problems[name] = toRemoteProblem(failure);
  }
  updateRemoteState(clone, { problems, fetchedAt });
  await redirectQueue(clone);
}
