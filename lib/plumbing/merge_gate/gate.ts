// The rules of the git hooks that guard a merge of code branches. Before the merge commit, the branches'
// questionnaires must be published and merged ("reconciled"), and someone must record a review of the result
// with `idd merge-hook reviewed`. After the merge, the review is verified and removed. A review is a list of
// pairs, each with the exact code and data commits of one source and of the target.
import { Failure } from "../../errors.ts";
import type { Repository } from "../../storage/git/repository.ts";
import { tryGit } from "../../storage/git/run.ts";
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import { isObject, sameJson } from "../../model/format/json.ts";
import { readState, writeState } from "../../storage/files.ts";
import { attempt, type Task } from "../../storage/task.ts";
import { type BranchLayout, commandLine, openLayout } from "../reconcile/branch_layout.ts";
import {
  type CodeMerge,
  type CodeSide,
  commitOf,
  commitsFromEnvironment,
  commitsFromMergeHead,
  identifyMerge,
  saveSourceNames,
} from "./code_merge.ts";
import {
  type Ancestry,
  compareDataBranches,
  containsCommit,
  dataTip,
  fetchDataBranches,
  type MergeObstacle,
  type Pair,
} from "./ancestry.ts";

/**
 * Each worktree can have its own merge in progress, so the review is kept in the worktree's own git folder.
 */
const reviewPath = ({ gitDir }: Repository): string => join(gitDir, "idd", "merge-review.json");

/** Returns the reviewed pairs. A damaged file counts as no review, and the next review replaces it. */
function readReview(repository: Repository): Pair[] {
  try {
    const pairs = readState<{ pairs?: Pair[] } | null>(reviewPath(repository))?.pairs;
    return Array.isArray(pairs)
      ? pairs.filter((pair) => isObject(pair?.source) && isObject(pair.target))
      : [];
  } catch (error) {
    if (error instanceof Failure) return [];
    throw error;
  }
}

const nameOf = ({ branch, commit }: CodeSide): string => branch ?? `commit ${commit.slice(0, 12)}`;

/** Names a merge for messages, as in "the merge of feature into main". */
export function describeMerge({ sources, target }: CodeMerge): string {
  return `the merge of ${sources.map(nameOf).join(", ")} into ${nameOf(target)}`;
}

/**
 * Creates the error that stops a merge. Its hint numbers the given steps, and then the two that finish any
 * merge.
 */
function mergeBlockedError(merge: CodeMerge, reasons: string[], steps: string[], code: string): Failure {
  const numbered = [...steps, "Record the review: idd merge-hook reviewed", "Finish the merge: git commit"]
    .map((step, index) => `  ${index + 1}. ${step}`);
  return new Failure(`${describeMerge(merge)} must wait: ${reasons.join("; ")}`, {
    code,
    hint: ["Leave the merge in progress, and:", ...numbered].join("\n"),
  });
}

/** Fetches, and throws unless the questionnaires are published and reconciled. */
async function requireReconciled(repository: Repository, merge: CodeMerge, task: Task): Promise<Ancestry> {
  const layout = await openLayout(repository, task);
  const failure = await attempt(() => fetchDataBranches(layout, task));
  if (failure !== undefined) {
    const step = `Once ${layout.remote} can be reached, reconcile each source that has a questionnaire: ` +
      "idd reconcile <source>";
    throw mergeBlockedError(merge, [failure.message.replace(/\.$/, "")], [step], failure.code);
  }
  const ancestry = await compareDataBranches(layout, merge);
  const { unpublished, unreconciled } = ancestry;
  if (unpublished.length + unreconciled.length === 0) return ancestry;
  const steps = [
    ...unpublished.map(({ step }) => `Publish: ${step}`),
    ...unreconciled.map(({ step }) => `Merge the questionnaires: ${step}`),
  ];
  if (unreconciled.length > 0) {
    steps.push(
      "Archive duplicate, obsolete or conflicting questions, and sync; reconcile prints the likely ones",
    );
  }
  const reasons = [...unpublished, ...unreconciled].map(({ reason }) => reason);
  throw mergeBlockedError(merge, reasons, steps, unreconciled.length > 0 ? "unreconciled" : "unpublished");
}

/** Why a commit was allowed. */
export interface GateResult {
  passed: "no-merge" | "own-upstream" | "no-questionnaire" | "reviewed";
}

/** Runs in the two hooks before a commit. It returns if the commit may be made, and throws if it may not. */
export async function guardCommit(
  repository: Repository,
  task: Task,
  hook: "pre-commit" | "pre-merge-commit",
): Promise<GateResult> {
  const pending = commitsFromMergeHead(repository);
  // Git has not written MERGE_HEAD yet when `git merge` itself runs pre-merge-commit.
  const commits = pending.length > 0 || hook === "pre-commit" ? pending : commitsFromEnvironment();
  const merge = await identifyMerge(repository, commits);
  if (merge === undefined) return { passed: "no-merge" };
  if (merge.sources.length === 0) return { passed: "own-upstream" };
  if (pending.length === 0) saveSourceNames(repository, merge);
  const { pairs } = await requireReconciled(repository, merge, task);
  if (pairs.length === 0) return { passed: "no-questionnaire" };
  const review = readReview(repository);
  const unreviewed = pairs.find((pair) => !review.some((reviewed) => sameJson(reviewed, pair)));
  if (unreviewed === undefined) return { passed: "reviewed" };
  const { source, target } = unreviewed;
  const isOutdated = review.some((old) =>
    old.source.commit === source.commit && old.target.commit === target.commit
  );
  const state = source.dataCommit === null || source.dataBranch === target.dataBranch
    ? "there is nothing to reconcile"
    : `${source.dataBranch} is reconciled into ${target.dataBranch}`;
  const reviewProblem = isOutdated ? "a branch has changed since the review" : "no review is recorded";
  throw mergeBlockedError(merge, [`${state}, but ${reviewProblem}`], [], "unreviewed");
}

/** Records that the merge in progress has been reviewed, provided that its questionnaires are reconciled. */
export async function recordReview(
  repository: Repository,
  task: Task,
): Promise<CodeMerge & { pairs: Pair[] }> {
  const merge = await identifyMerge(repository, commitsFromMergeHead(repository));
  if (merge === undefined) {
    throw new Failure("no code merge is in progress, so there is nothing to review", {
      code: "no-merge",
      hint: "Start one with `git merge --no-ff --no-commit <branch>`.",
    });
  }
  const pairs = merge.sources.length === 0 ? [] : (await requireReconciled(repository, merge, task)).pairs;
  if (pairs.length > 0) writeState(reviewPath(repository), { pairs });
  return { ...merge, pairs };
}

/**
 * Whether a reviewed merge has been committed since, or its target branch is gone. Git does not run
 * post-merge after `git commit`, so the review of a finished merge is often left behind.
 */
async function isReviewObsolete(repository: Repository, { source, target }: Pair): Promise<boolean> {
  const tip = target.branch === null ? undefined : await commitOf(repository, `refs/heads/${target.branch}`);
  if (tip === undefined) return true;
  const log = await tryGit(repository, ["log", "--merges", "--format=%P", `${target.commit}..${tip}`]);
  const parentsOfMerges = (log ?? "").split("\n").map((line) => line.split(" "));
  return parentsOfMerges.some(([first, ...others]) =>
    first === target.commit && others.includes(source.commit)
  );
}

/** Fails if the target's data branch no longer contains the source's data commit that was reviewed. */
async function verifyReview(layout: BranchLayout, pairs: readonly Pair[]): Promise<void> {
  for (const { source, target } of pairs) {
    if (await containsCommit(layout, await dataTip(layout, target.dataBranch), source.dataCommit)) {
      continue;
    }
    throw new Failure(`${target.dataBranch} no longer holds the reviewed history of ${source.dataBranch}`, {
      code: "unreconciled",
      hint: `Run \`${commandLine("idd", "reconcile", source.branch!)}\`.`,
    });
  }
}

export interface PostMergeResult {
  /** Whether a review of this merge was found, verified and removed. */
  verified: boolean;
  unreconciled: MergeObstacle[];
}

/**
 * Runs in the post-merge hook. It verifies and removes the merge's review, and warns of questionnaires that
 * are still unreconciled, as after a fast-forward or a squash, which the earlier hooks never see.
 */
export async function checkAfterMerge(
  repository: Repository,
  task: Task,
  squashed: boolean,
): Promise<PostMergeResult> {
  const parents = squashed ? [] : (await tryGit(repository, ["rev-parse", "HEAD^@"]))?.split("\n") ?? [];
  const commitsBeingMerged = commitsFromEnvironment();
  const merged = commitsBeingMerged.length > 0 ? commitsBeingMerged : parents.slice(1);
  const review = readReview(repository);
  const reviewedPairs = review.filter(({ source, target }) =>
    target.commit === parents[0] && merged.includes(source.commit)
  );
  const merge = await identifyMerge(repository, merged);
  let unreconciled: MergeObstacle[] = [];
  if (reviewedPairs.length > 0 || merge?.sources.length) {
    const layout = await openLayout(repository, task);
    const failure = await attempt(() => fetchDataBranches(layout, task));
    if (failure !== undefined && reviewedPairs.length > 0) throw failure;
    if (failure !== undefined) task.progress(`this may be out of date: ${failure.message}`);
    await verifyReview(layout, reviewedPairs);
    if (merge !== undefined) ({ unreconciled } = await compareDataBranches(layout, merge));
  }
  for (const { reason, step } of unreconciled) {
    task.progress(`the code is merged, but ${reason}. Run: ${step}`);
  }
  // If a person runs this hook during a merge, that merge keeps its review. MERGE_HEAD alone does not show
  // that, because it may still exist when git runs the hook.
  if (commitsBeingMerged.length === 0 && commitsFromMergeHead(repository).length > 0) {
    return { verified: false, unreconciled };
  }
  host.remove(reviewPath(repository));
  // A review of other commits is an error, unless it is left over from a finished merge. Even then it is one
  // if a new merge commit joins the same branches. A fast-forward or a squash needs no review.
  const madeMergeCommit = parents.slice(1).some((parent) => merged.includes(parent));
  for (const stale of review.filter((pair) => !reviewedPairs.includes(pair))) {
    const joinsSameBranches = madeMergeCommit && merge?.target.branch === stale.target.branch &&
      merge.sources.some(({ branch }) => branch === stale.source.branch);
    if (!joinsSameBranches && await isReviewObsolete(repository, stale)) continue;
    const reviewed = describeMerge({ sources: [stale.source], target: stale.target });
    throw new Failure(`the recorded review was for ${reviewed} at other commits, and is now dropped`, {
      code: "unreviewed",
      hint: "If that merge is still to come, review it again then.",
    });
  }
  return { verified: reviewedPairs.length > 0, unreconciled };
}
