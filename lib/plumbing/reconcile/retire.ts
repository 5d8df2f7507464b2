// Deleting a questionnaire that another has taken in.
import { Failure, Refusal } from "../../errors.ts";
import { localTips } from "../../storage/branch/branches.ts";
import type { Clone } from "../../storage/clone.ts";
import { fetchBranches, forgetBranch } from "../../storage/remote/fetching.ts";
import { DATA_PREFIX } from "../../storage/git/repository.ts";
import { tryGit } from "../../storage/git/run.ts";
import { failureOf } from "../../storage/remote/rejections.ts";
import { pushCommit, withRemote } from "../../storage/remote/remote.ts";
import { localRef, readSnapshot } from "../../storage/branch/snapshot.ts";
import type { Task } from "../../storage/task.ts";
import { worktreeOn } from "../../storage/folder/user_branch.ts";
import { type Arrangement, commandLine } from "./arrangement.ts";

export async function refuseRetirement(
  { repository, isSetUp, defaultBranch }: Arrangement,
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
  await tryGit(clone.own, ["update-ref", "-d", localRef(name), commit]);
  return !(await localTips(clone)).has(name);
}

async function deleteOnRemote(clone: Clone, name: string, commit: string, task: Task): Promise<boolean> {
  const rejection = await pushCommit(clone, task, { name, commit: undefined, from: commit });
  if (rejection === undefined) return true;
  await fetchBranches(clone, task);
  if ((await readSnapshot(clone, name))?.commit !== commit) return false;
  const { message, code } = failureOf(`delete ${name} on`, clone.remote!, rejection);
  throw new Failure(message, {
    code,
    hint: "All of it has been merged. Run this again once the remote lets you delete that branch.",
  });
}

/** Deletes the data branch only if it is still at `commit`, which `heir` holds. False if it has moved. */
export async function retireBranch(
  clone: Clone,
  { name, commit, heir }: { name: string; commit: string; heir: string },
  task: Task,
): Promise<boolean> {
  let isDeleted = false;
  await withRemote(clone, task, async () => {
    isDeleted = clone.remote === undefined
      ? await deleteLocally(clone, name, commit)
      : await deleteOnRemote(clone, name, commit, task);
    if (isDeleted) await forgetBranch(clone, name, heir);
  });
  return isDeleted;
}
