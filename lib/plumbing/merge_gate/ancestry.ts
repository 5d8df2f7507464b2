// How the questionnaires of a code merge stand to each other. Only ancestry counts, never their content.
import { BranchStore } from "../../storage/branch_store.ts";
import { localTips } from "../../storage/branches.ts";
import { fetchedTips } from "../../storage/fetching.ts";
import { DATA_PREFIX, dataBranchTips } from "../../storage/git/repository.ts";
import { isAncestor } from "../../storage/git/run.ts";
import { drainOutboxes } from "../../storage/outbox.ts";
import { readQueue } from "../../storage/queue.ts";
import { fetchForUser, withRemote } from "../../storage/remote.ts";
import { acceptedTip } from "../../storage/snapshot.ts";
import type { Task } from "../../storage/task.ts";
import { worktreeOn } from "../../storage/user_branch.ts";
import {
  type Arrangement,
  commandLine,
  publishLine,
  receivingBranch,
  userTip,
} from "../reconcile/arrangement.ts";
import type { CodeMerge, CodeSide } from "./code_merge.ts";

export interface Side extends CodeSide {
  dataBranch: string | null;
  /** Its published tip, or in a clone that does not publish, its local one. Null if there is none. */
  dataCommit: string | null;
}

/** What a review binds. */
export interface Pair {
  source: Side;
  target: Side;
}

export interface Obstacle {
  reason: string;
  /** The command line that removes it. */
  step: string;
}

export interface Ancestry {
  /** One for each source where either side has a data branch. */
  pairs: Pair[];
  unreconciled: Obstacle[];
  unpublished: Obstacle[];
}

/** Without `setup` the data branches are the user's own, whatever they hold, and are judged in their repository. */
export async function fetchDataBranches({ clone, remote, isSetUp }: Arrangement, task: Task): Promise<void> {
  if (isSetUp) await new BranchStore(clone, "").refresh(task);
  else if (remote !== null) await withRemote(clone, task, () => fetchForUser(clone, task));
}

/** The commit that idd last took in or made. */
async function keptTip({ clone }: Arrangement, name: string): Promise<string | undefined> {
  return (await localTips(clone)).get(name) ?? acceptedTip(clone, name);
}

export async function dataTip(arrangement: Arrangement, name: string | null): Promise<string | null> {
  const { repository, clone, remote, isSetUp } = arrangement;
  if (name === null) return null;
  if (!isSetUp) return (await dataBranchTips(repository, remote ?? undefined)).get(name) ?? null;
  return (remote === null ? await keptTip(arrangement, name) : (await fetchedTips(clone)).get(name)) ?? null;
}

export async function holds(
  { repository, clone, isSetUp }: Arrangement,
  tip: string | null,
  commit: string | null | undefined,
): Promise<boolean> {
  return !commit || (tip !== null && await isAncestor(isSetUp ? clone.own : repository, commit, tip));
}

/** What this clone has of a data branch that `tip` lacks: commits, queued operations or an outbox's. */
async function unpublishedOf(
  arrangement: Arrangement,
  name: string | null,
  tip: string | null,
): Promise<Obstacle | undefined> {
  if (name === null) return undefined;
  const { repository, clone, isSetUp } = arrangement;
  if (!await holds(arrangement, tip, await userTip(arrangement, name))) {
    const step = isSetUp
      ? commandLine("idd", "sync", "-C", (await worktreeOn(repository, name))!.top!)
      : publishLine(arrangement, name);
    return { reason: `${name} has unpublished commits`, step };
  }
  if (!isSetUp) return undefined;
  const isQueued = [...await drainOutboxes(clone), ...readQueue(clone)].some(({ branch }) => branch === name);
  if (!isQueued && await holds(arrangement, tip, await keptTip(arrangement, name))) return undefined;
  return { reason: `${name} has unpublished changes`, step: publishLine(arrangement, name) };
}

export async function ancestryOf(arrangement: Arrangement, merge: CodeMerge): Promise<Ancestry> {
  const sideOf = async (code: CodeSide, dataBranch: string | null): Promise<Side> => (
    { ...code, dataBranch, dataCommit: await dataTip(arrangement, dataBranch) }
  );
  const pairs: Pair[] = [];
  const unreconciled: Obstacle[] = [];
  const unpublished = new Map<string, Obstacle>();
  for (const code of merge.sources) {
    const source = await sideOf(code, code.branch && DATA_PREFIX + code.branch);
    const target = await sideOf(
      merge.target,
      await receivingBranch(arrangement, merge.target.branch, source.dataBranch ?? ""),
    );
    // A source that was reconciled and then deleted from the remote is published as part of the target.
    const inSource = await unpublishedOf(
      arrangement,
      source.dataBranch,
      source.dataCommit ?? target.dataCommit,
    );
    const inTarget = await unpublishedOf(arrangement, target.dataBranch, target.dataCommit);
    if (!(source.dataCommit ?? target.dataCommit ?? inSource ?? inTarget)) continue;
    pairs.push({ source, target });
    for (const each of [inSource, inTarget]) if (each !== undefined) unpublished.set(each.step, each);
    const isOnlyHere = source.dataCommit === null && inSource !== undefined;
    if (isOnlyHere || !await holds(arrangement, target.dataCommit, source.dataCommit)) {
      unreconciled.push({
        reason: `${source.dataBranch} has not been reconciled into ${target.dataBranch}`,
        step: commandLine("idd", "reconcile", source.branch!),
      });
    }
  }
  return { pairs, unreconciled, unpublished: [...unpublished.values()] };
}
