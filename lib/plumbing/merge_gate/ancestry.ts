// Each code branch keeps its questionnaire on a data branch, `idd-<branch>`. For a merge of code branches,
// this file finds out whether their data branches are published, and whether each source's has been merged
// ("reconciled") into the target's. It compares only commits' ancestry, never the questions themselves. An
// `BranchLayout` says how this clone is set up: its remote, and whether `idd setup` has run.
import { BranchStore } from "../../storage/branch/branch_store.ts";
import { localTips } from "../../storage/branch/read_branch.ts";
import { fetchedTips } from "../../storage/remote/fetched_refs.ts";
import { DATA_PREFIX, dataBranchTips } from "../../storage/git/repository.ts";
import { isAncestor } from "../../storage/git/run.ts";
import { drainOutboxes } from "../../storage/branch/outbox.ts";
import { readQueue } from "../../storage/branch/queue.ts";
import { fetchForUser } from "../../storage/remote/fetch_tips.ts";
import { withRemoteLock } from "../../storage/remote/remote.ts";
import { acceptedTip } from "../../storage/branch/snapshot.ts";
import type { Task } from "../../storage/task.ts";
import { worktreeOn } from "../../storage/folder/user_branch.ts";
import {
  type BranchLayout,
  commandLine,
  publishCommand,
  receivingBranch,
  userTip,
} from "../reconcile/branch_layout.ts";
import type { CodeMerge, CodeSide } from "./code_merge.ts";

/** One side of a merge: its code branch and commit, and its data branch and commit. */
export interface Side extends CodeSide {
  dataBranch: string | null;
  /** The data branch's published tip, or its local tip if the clone does not publish. Null if it has none. */
  dataCommit: string | null;
}

/**
 * A source and the target that it is merged into. A review is valid only for these exact branches and
 * commits.
 */
export interface Pair {
  source: Side;
  target: Side;
}

/** Something that has to be done before the code can be merged. */
export interface MergeObstacle {
  reason: string;
  /** The command line that removes it. */
  step: string;
}

export interface Ancestry {
  /** There is a pair for each source where either side has a data branch. */
  pairs: Pair[];
  unreconciled: MergeObstacle[];
  unpublished: MergeObstacle[];
}

/**
 * Fetches the data branches. Where `setup` has run, they go to idd's own copy. Otherwise they are ordinary
 * branches of the user's, and go to the user's repository whatever they hold.
 */
export async function fetchDataBranches({ clone, remote, isSetUp }: BranchLayout, task: Task): Promise<void> {
  if (isSetUp) await new BranchStore(clone, "").refresh(task);
  else if (remote !== null) await withRemoteLock(clone, task, () => fetchForUser(clone, task));
}

/** Returns the last commit of a data branch that idd made or fetched in this clone. */
async function lastKnownTip({ clone }: BranchLayout, name: string): Promise<string | undefined> {
  return (await localTips(clone)).get(name) ?? acceptedTip(clone, name);
}

/**
 * Returns a data branch's published tip, or its local tip if the clone has no remote. Returns null if there
 * is none.
 */
export async function dataTip(layout: BranchLayout, name: string | null): Promise<string | null> {
  const { repository, clone, remote, isSetUp } = layout;
  if (name === null) return null;
  if (!isSetUp) return (await dataBranchTips(repository, remote ?? undefined)).get(name) ?? null;
  if (remote === null) return await lastKnownTip(layout, name) ?? null;
  return (await fetchedTips(clone)).get(name) ?? null;
}

/**
 * Whether the history of `tip` contains `commit`. If there is no commit, nothing is missing, so this is true.
 */
export async function containsCommit(
  { repository, clone, isSetUp }: BranchLayout,
  tip: string | null,
  commit: string | null | undefined,
): Promise<boolean> {
  if (!commit) return true;
  if (tip === null) return false;
  return await isAncestor(isSetUp ? clone.dataRepository : repository, commit, tip);
}

/**
 * Looks for work on a data branch that this clone has and `tip` lacks: commits, queued operations, or
 * operations that a sandboxed agent left in an outbox.
 */
async function findUnpublishedWork(
  layout: BranchLayout,
  name: string | null,
  tip: string | null,
): Promise<MergeObstacle | undefined> {
  if (name === null) return undefined;
  const { repository, clone, isSetUp } = layout;
  if (!await containsCommit(layout, tip, await userTip(layout, name))) {
    const step = isSetUp
      ? commandLine("idd", "sync", "-C", (await worktreeOn(repository, name))!.top!)
      : publishCommand(layout, name);
    return { reason: `${name} has unpublished commits`, step };
  }
  if (!isSetUp) return undefined;
  const operations = [...await drainOutboxes(clone), ...readQueue(clone)];
  const isQueued = operations.some(({ branch }) => branch === name);
  if (!isQueued && await containsCommit(layout, tip, await lastKnownTip(layout, name))) {
    return undefined;
  }
  return { reason: `${name} has unpublished changes`, step: publishCommand(layout, name) };
}

/**
 * Compares the data branch of each source with the target's, and lists what is unpublished or unreconciled.
 */
export async function compareDataBranches(layout: BranchLayout, merge: CodeMerge): Promise<Ancestry> {
  const sideOf = async (code: CodeSide, dataBranch: string | null): Promise<Side> => (
    { ...code, dataBranch, dataCommit: await dataTip(layout, dataBranch) }
  );
  const pairs: Pair[] = [];
  const unreconciled: MergeObstacle[] = [];
  const unpublished = new Map<string, MergeObstacle>();
  for (const code of merge.sources) {
    const source = await sideOf(code, code.branch && DATA_PREFIX + code.branch);
    const target = await sideOf(
      merge.target,
      await receivingBranch(layout, merge.target.branch, source.dataBranch ?? ""),
    );
    // A source that was reconciled and then deleted from the remote is published as part of the target.
    const sourceWork = await findUnpublishedWork(
      layout,
      source.dataBranch,
      source.dataCommit ?? target.dataCommit,
    );
    const targetWork = await findUnpublishedWork(layout, target.dataBranch, target.dataCommit);
    const hasQuestionnaire = Boolean(source.dataCommit ?? target.dataCommit ?? sourceWork ?? targetWork);
    if (!hasQuestionnaire) continue;
    pairs.push({ source, target });
    // Obstacles that the same command removes are listed once.
    for (const obstacle of [sourceWork, targetWork]) {
      if (obstacle !== undefined) unpublished.set(obstacle.step, obstacle);
    }
    const wasNeverPublished = source.dataCommit === null && sourceWork !== undefined;
    if (wasNeverPublished || !await containsCommit(layout, target.dataCommit, source.dataCommit)) {
      unreconciled.push({
        reason: `${source.dataBranch} has not been reconciled into ${target.dataBranch}`,
        step: commandLine("idd", "reconcile", source.branch!),
      });
    }
  }
  return { pairs, unreconciled, unpublished: [...unpublished.values()] };
}
