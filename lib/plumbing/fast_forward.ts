// Brings a data branch up to date before a plumbing command such as `count` reads it. In a worktree this is
// only a fetch and a fast-forward: it never commits, merges or pushes.
import { Failure } from "../errors.ts";
import type { Project } from "../project/project.ts";
import { type Clone, openClone } from "../storage/clone.ts";
import { readRef, type Repository } from "../storage/git/repository.ts";
import { isAncestor } from "../storage/git/run.ts";
import { fetchForUser } from "../storage/remote/fetch_tips.ts";
import { remoteName, withRemoteLock } from "../storage/remote/remote.ts";
import type { Store, StoreOnBranch, Worktree } from "../storage/store.ts";
import type { Task } from "../storage/task.ts";
import { dirtyPaths, headOf, lockWorktree, moveWorktree } from "../storage/folder/worktree.ts";

/**
 * Fails if the worktree has uncommitted changes. The caller must hold the worktree's lock, because another
 * idd command's files are also uncommitted for a moment while it runs.
 */
async function refuseDirty(repository: Repository): Promise<void> {
  const paths = await dirtyPaths(repository);
  if (paths.length === 0) return;
  const others = paths.length > 3 ? ` and ${paths.length - 3} more` : "";
  const named = paths.slice(0, 3).join(", ") + others;
  throw new Failure(`the worktree is dirty, with uncommitted changes to ${named}`, {
    code: "dirty",
    hint: "Run `idd sync` to commit and publish the project's files. Commit or remove any others with git.",
  });
}

/** Fails unless the store is on a data branch. If the user's own files hold it, they must be committed. */
export async function requireCleanWorktree(store: Store): Promise<StoreOnBranch> {
  if (store.repository === undefined) {
    throw new Failure("this folder is not a git worktree on an idd-<branch> branch, so it cannot be synced", {
      code: "not-a-data-branch",
      hint: "Run this in the data worktree. `count` and `thoughts` read any folder with --nosync.",
    });
  }
  const { worktree } = store;
  if (worktree !== undefined) await lockWorktree(worktree.repository, () => refuseDirty(worktree.repository));
  return store as StoreOnBranch;
}

/** Fetches the branch into the user's repository, and returns the commit at its tip on the remote. */
export async function fetchTip(clone: Clone, name: string, task: Task): Promise<string> {
  await withRemoteLock(clone, task, () => fetchForUser(clone, task, name));
  return (await readRef(clone.repository, `refs/remotes/${await remoteName(clone)}/${name}`))!;
}

/**
 * Moves the worktree forward to `tip`. It fails if the two have diverged, or the worktree has uncommitted
 * changes.
 */
export function fastForward({ repository, name }: Worktree, remote: string, tip: string): Promise<void> {
  return lockWorktree(repository, async () => {
    const head = await headOf(repository, name);
    // If the local branch already contains the remote's tip, there is nothing to take in.
    if (await isAncestor(repository, tip, head)) return;
    if (!await isAncestor(repository, head, tip)) {
      throw new Failure(`${name} has diverged from ${remote}/${name} and cannot be fast-forwarded`, {
        code: "diverged",
        hint: "Run `idd sync` to merge them.",
      });
    }
    await refuseDirty(repository);
    await moveWorktree(repository, head, tip);
  });
}

/**
 * Refreshes idd's own copy of the branch where `setup` has run, and otherwise fast-forwards the user's
 * worktree.
 */
export async function syncBeforeReading({ store }: Project, task: Task): Promise<void> {
  const { worktree } = await requireCleanWorktree(store);
  if (worktree === undefined) return store.refresh(task);
  const clone = openClone(worktree.repository, "origin");
  if (clone.remote === undefined) return;
  await fastForward(worktree, clone.remote, await fetchTip(clone, worktree.name, task));
}
