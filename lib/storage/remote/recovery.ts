// If a data branch is rewritten or deleted on the remote, other than by a purge, the clone stops publishing to it. This
// module has the two ways to go on: `sync --republish` and `sync --adopt-remote`.
import { Refusal } from "../../errors.ts";
import { NO_RECORDS } from "../../model/format/files.ts";
import { hasMarkers, mergeMarkers, NO_MARKERS } from "../../model/operations/markers.ts";
import { withoutMarked } from "../../model/operations/purging.ts";
import { shortId } from "../../model/records/ids.ts";
import { type LostRecord, lostRecords } from "../../model/records/lost_records.ts";
import type { Records } from "../../model/records/types.ts";
import { clipped, counted, oneLine } from "../../model/text/text.ts";
import { editBetween, mergeBase } from "../branch/commits.ts";
import { enqueueFirst } from "../branch/queue.ts";
import { redirectQueue } from "../branch/redirect.ts";
import { restoreDropped } from "../branch/restore_deleted.ts";
import { acceptedNames, acceptedSnapshot, allSnapshotRecords } from "../branch/snapshot.ts";
import type { Snapshot } from "../branch/snapshot_cache.ts";
import type { Clone } from "../clone.ts";
import { DATA_PREFIX } from "../git/repository.ts";
import { cleanUpIfDue } from "../purge/cleanup.ts";
import { acceptMarkers, purgeQueue } from "../purge/following.ts";
import { noteCleanUpDue } from "../purge/known_markers.ts";
import { removeDialogs } from "../purge/leftovers.ts";
import { buildsOn } from "../purge/purged_history.ts";
import type { Task } from "../task.ts";
import { adoptTip, fetchBranches, forgetBranch, loadTip } from "./accept_tips.ts";
import { fetchedTips } from "./fetched_refs.ts";
import { withRemoteLock } from "./remote.ts";
import { readRemoteState, updateRemoteState } from "./remote_state.ts";

export interface Remedy {
  /** `republish` puts back what the remote has lost. `adopt-remote` drops it here too. */
  way: "republish" | "adopt-remote";
  /** Whether the user has agreed to lose the records that only this copy has. */
  isConfirmed?: boolean;
}

/** The branches that the remedy was applied to, and the records that it dropped. */
export interface Recovered {
  branches: string[];
  dropped: LostRecord[];
}

/** A branch to which publishing has stopped. */
interface StoppedBranch {
  name: string;
  /** The tip that the clone last accepted. */
  known: Snapshot | undefined;
  /** The remote's tip now, unless the branch was deleted. */
  next: Snapshot | undefined;
  /** All the records of `known`. */
  held: Records;
  /** What the remedy would drop. */
  lost: LostRecord[];
}

const MAX_LISTED = 50;
const PART_NAMES: Record<LostRecord["part"], string> = {
  record: "",
  answer: "the answer to: ",
  comment: "a comment on: ",
  change: "this version of: ",
};

/** Throws an error that lists the records that would be lost, unless the user has agreed to that. */
export function refuseUnconfirmedLoss(lost: readonly LostRecord[], { way, isConfirmed }: Remedy): void {
  if (lost.length === 0 || isConfirmed) return;
  const lines = lost.slice(0, MAX_LISTED).map(({ id, part, title }) =>
    `${shortId(id)}  ${PART_NAMES[part]}${clipped(oneLine(title), 100)}`
  );
  if (lost.length > MAX_LISTED) lines.push(`and ${lost.length - MAX_LISTED} more`);
  throw new Refusal(
    [`this would drop ${counted(lost.length, "record")} that only this copy has:`, ...lines],
    {
      code: "unconfirmed",
      hint: way === "republish"
        ? "They were purged, so they cannot be published again. To drop them and put back the rest, add --yes."
        : "To drop them, add --yes. To keep those that were not purged, republish instead.",
    },
  );
}

/** Works out what the remedy would drop from a branch, without changing anything. */
async function examine(clone: Clone, name: string, { way }: Remedy): Promise<StoppedBranch> {
  const tip = (await fetchedTips(clone)).get(name);
  if (way === "adopt-remote" && tip === undefined && name === DATA_PREFIX + clone.defaultBranch) {
    throw new Refusal(`${clone.remote}/${name} does not exist, so there is nothing to adopt`, {
      code: "nothing-to-adopt",
      hint: "Run `idd sync --republish` to put it back, or `idd setup --local` to stop publishing.",
    });
  }
  const known = await acceptedSnapshot(clone, name);
  const next = tip === undefined ? undefined : await loadTip(clone, name, tip);
  const held = known === undefined ? NO_RECORDS : await allSnapshotRecords(clone, name, known);
  let kept = withoutMarked(held, next?.markers ?? NO_MARKERS);
  // A branch that has stopped only over the number of its markers loses nothing but what they name.
  const isPurgeOnly = known && next && await buildsOn(clone.dataRepository, next.commit, known.commit);
  if (way === "adopt-remote" && !isPurgeOnly) {
    kept = next === undefined ? NO_RECORDS : await allSnapshotRecords(clone, name, next);
  }
  return { name, known, next, held, lost: lostRecords(held, kept) };
}

/** Returns the records that the purge markers of the stopped branches name on the clone's other branches. */
async function lostElsewhere(clone: Clone, stopped: readonly StoppedBranch[]): Promise<LostRecord[]> {
  const markers = mergeMarkers(...stopped.map(({ next }) => next?.markers ?? NO_MARKERS));
  const lost: LostRecord[] = [];
  for (const name of hasMarkers(markers) ? acceptedNames(clone) : []) {
    if (stopped.some((branch) => branch.name === name)) continue;
    const held = await allSnapshotRecords(clone, name, (await acceptedSnapshot(clone, name))!);
    lost.push(...lostRecords(held, withoutMarked(held, markers)));
  }
  return lost;
}

/** Queues all that the remote has lost, with its history. The publisher leaves out what was purged. */
async function queueLost(clone: Clone, name: string, known: Snapshot, next?: Snapshot): Promise<void> {
  const { commit } = known;
  const base = await mergeBase(clone.dataRepository, commit, next?.commit);
  const edit = await editBetween(clone.dataRepository, { base, commit, published: next?.commit });
  enqueueFirst(clone, name, { ...edit, parent: commit });
  // The new history may also have deleted records that are older than the common commit.
  if (next !== undefined) await restoreDropped(clone, name, known, next);
}

async function applyRemedy(
  clone: Clone,
  { name, known, next, held, lost }: StoppedBranch,
  remedy: Remedy,
): Promise<void> {
  if (next !== undefined) await acceptMarkers(clone, name, next.markers!, { isConfirmed: true });
  if (known && next && await buildsOn(clone.dataRepository, next.commit, known.commit)) {
    return adoptTip(clone, name, next.commit, known);
  }
  if (remedy.way === "adopt-remote") {
    const ids = new Set(lost.filter(({ part }) => part === "record").map(({ id }) => id));
    noteCleanUpDue(clone);
    removeDialogs(clone, held, ids);
    purgeQueue(clone, ids);
  } else if (known !== undefined) {
    await queueLost(clone, name, known, next);
  }
  if (next === undefined) await forgetBranch(clone, name);
  else await adoptTip(clone, name, next.commit);
}

/** Applies the remedy to the branches that have stopped: to all of them, or only to the one that is named. */
export async function recoverBranches(
  clone: Clone,
  remedy: Remedy,
  task: Task,
  only?: string,
): Promise<Recovered> {
  const recovered: Recovered = { branches: [], dropped: [] };
  await withRemoteLock(clone, task, async () => {
    await fetchBranches(clone, task);
    const problems = { ...readRemoteState(clone).problems };
    const stopped: StoppedBranch[] = [];
    for (const [name, { code }] of Object.entries(problems)) {
      const isWanted = only === undefined || name === only;
      if (code === "purged" && isWanted) stopped.push(await examine(clone, name, remedy));
    }
    recovered.dropped = [...stopped.flatMap(({ lost }) => lost), ...await lostElsewhere(clone, stopped)];
    refuseUnconfirmedLoss(recovered.dropped, remedy);
    for (const branch of stopped) {
      await applyRemedy(clone, branch, remedy);
      delete problems[branch.name];
      recovered.branches.push(branch.name);
    }
    updateRemoteState(clone, { problems });
    await redirectQueue(clone);
    await cleanUpIfDue(clone, task);
  });
  return recovered;
}
