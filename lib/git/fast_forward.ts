// The plumbing commands' sync: fetch and fast-forward, never a commit or a push.
import { Failure } from "../errors.ts";
import { type DataBranch, headOf, type Task } from "./data_branch.ts";
import { moveBranch } from "./move.ts";
import { fetchDataBranches, withNetworkLock } from "./network.ts";
import { readPublishState, writePublishState } from "./publish_state.ts";
import { dirtyPaths } from "./record.ts";
import { readRef } from "./repository.ts";
import { isAncestor } from "./run.ts";

/** Callers hold the store's lock, as a workflow command's files are dirty until it commits. */
export async function refuseDirty(branch: DataBranch): Promise<void> {
  const paths = await dirtyPaths(branch);
  if (paths.length === 0) return;
  const named = paths.slice(0, 3).join(", ") + (paths.length > 3 ? ` and ${paths.length - 3} more` : "");
  throw new Failure(`the worktree is dirty, with uncommitted changes to ${named}`, {
    code: "dirty",
    hint: "Run `idd sync` to commit and publish the project's files. Commit or remove any others with git.",
  });
}

/** Fetches the branch from `remote` and gives its tip. */
export function fetchBranch(branch: DataBranch, remote: string, task: Task): Promise<string> {
  const { repository, name } = branch;
  return withNetworkLock(repository, task, async () => {
    await fetchDataBranches(repository, remote, task, { name });
    return (await readRef(repository, `refs/remotes/${remote}/${name}`))!;
  });
}

export async function fastForward(
  branch: DataBranch,
  remote: string,
  tip: string,
  task: Task,
): Promise<void> {
  const { repository, store, name } = branch;
  if (tip === await headOf(branch)) return;
  await withNetworkLock(repository, task, () =>
    store.locked(async () => {
      const head = await headOf(branch);
      // A branch that is only ahead is in sync.
      if (await isAncestor(repository, tip, head)) return;
      if (!await isAncestor(repository, head, tip)) {
        throw new Failure(`${name} has diverged from ${remote}/${name} and cannot be fast-forwarded`, {
          code: "diverged",
          hint: "Run `idd sync` to merge them.",
        });
      }
      await refuseDirty(branch);
      await moveBranch(branch, head, tip);
      const state = readPublishState(branch, remote);
      if (state.published !== undefined) writePublishState(repository, name, { ...state, published: tip });
    }));
}
