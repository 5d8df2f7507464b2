// `idd reconcile --retire`: deletes a data branch after another has received all its records.
import { Failure, Refusal } from "../../errors.ts";
import { localTips } from "../../storage/branch/read_branch.ts";
import type { Clone } from "../../storage/clone.ts";
import { fetchBranches, forgetBranch } from "../../storage/remote/accept_tips.ts";
import { DATA_PREFIX } from "../../storage/git/repository.ts";
import { tryGit } from "../../storage/git/run.ts";
import { rejectionFailure } from "../../storage/remote/rejections.ts";
import { pushCommit } from "../../storage/remote/push.ts";
import { withRemoteLock } from "../../storage/remote/remote.ts";
import { localRef, readSnapshot } from "../../storage/branch/snapshot.ts";
import type { Task } from "../../storage/task.ts";
import { worktreeOn } from "../../storage/folder/user_branch.ts";
import { type BranchLayout, commandLine } from "./branch_layout.ts";

/** Throws if the data branch must not be deleted. */
export async function refuseRetirement(
  { repository, isSetUp, defaultBranch }: BranchLayout,
  name: string,
): Promise<void> {
  if (!isSetUp) {
    throw new Refusal("--retire needs `idd setup`, as these data branches are your own", {
      hint: `Reconcile without it, then delete ${name} with git.`,
    });
  }
  if (name === DATA_PREFIX + defaultBranch) {
    throw new Refusal(`${name} serves every branch that has no questionnaire, so it cannot be retired`);
  }
  const top = (await worktreeOn(repository, name))?.top;
  if (top === undefined) return;
  const sync = commandLine("idd", "sync", "-C", top);
  const remove = commandLine("git", "worktree", "remove", top);
  throw new Refusal(`${name} is checked out in ${top}, where it could still be changed`, {
    hint: `Run \`${sync}\` and \`${remove}\` first.`,
  });
}

async function deleteLocally(clone: Clone, name: string, commit: string): Promise<boolean> {
  await tryGit(clone.dataRepository, ["update-ref", "-d", localRef(name), commit]);
  return !(await localTips(clone)).has(name);
}

async function deleteOnRemote(clone: Clone, name: string, commit: string, task: Task): Promise<boolean> {
  const rejection = await pushCommit(clone, task, { name, commit: undefined, from: commit });
  if (rejection === undefined) return true;
  await fetchBranches(clone, task);
  if ((await readSnapshot(clone, name))?.commit !== commit) return false;
  const { message, code } = rejectionFailure(`delete ${name} on`, clone.remote!, rejection);
  throw new Failure(message, {
    code,
    hint: "All of it has been merged. Run this again once the remote lets you delete that branch.",
  });
}

/**
 * Deletes a data branch if it is still at `commit`, which the branch `successor` contains. Returns false if the
 * branch has moved since.
 */
export async function retireBranch(
  clone: Clone,
  { name, commit, successor }: { name: string; commit: string; successor: string },
  task: Task,
): Promise<boolean> {
  let isDeleted = false;
  await withRemoteLock(clone, task, async () => {
    isDeleted = clone.remote === undefined
      ? await deleteLocally(clone, name, commit)
      : await deleteOnRemote(clone, name, commit, task);
    if (isDeleted) await forgetBranch(clone, name, successor);
  });
  return isDeleted;
}
