// One fetch and one push, made because somebody has asked for them. Unlike the sync loop and the commands that record
// something, this fails when the remote cannot be brought up to date.
import { Refusal, toCommandError } from "../errors.ts";
import type { LostRecord } from "../model/records/lost_records.ts";
import type { Project } from "../project/project.ts";
import { recoverBranches, type Remedy } from "../storage/remote/recovery.ts";
import { remoteName } from "../storage/remote/remote.ts";
import type { Store } from "../storage/store.ts";
import type { Task } from "../storage/task.ts";
import type { View } from "../storage/view.ts";
import { countReceived, type Received } from "./received.ts";

/** The result of `idd sync`. */
export interface Synced {
  branch: string;
  remote: string | null;
  /** False in a clone that has no remote. */
  published: boolean;
  /** The data branch's newest commit. */
  commit: string;
  /** Whether anything had to be pushed. */
  pushed: boolean;
  /** What is new in this clone. */
  received: Received;
  /** After a remedy, the records that only this clone had, and that it has given up. */
  dropped?: LostRecord[];
}

/** What to do after the remote's branch was rewritten or deleted: put back what it lost, or accept it as it is. */
export type Recovery = Remedy["way"];

export interface SyncOptions {
  /** The recovery that the user has chosen, if any, and whether it may drop records. */
  remedy?: Remedy;
  /** Runs after the fetch. What it records is published too. */
  beforePublishing?(): Promise<void>;
}

/** A clone that joined while the remote's files were damaged has nothing to read yet. */
async function readIfValid(store: Store): Promise<View | undefined> {
  try {
    return await store.read();
  } catch (error) {
    if (toCommandError(error).code !== "invalid-branch") throw error;
    return undefined;
  }
}

/** Fetches and publishes. `project.store` may be another one afterwards, since a fetch can add or retire a branch. */
export async function syncOnce(
  project: Project,
  task: Task,
  { remedy, beforePublishing }: SyncOptions,
): Promise<Synced> {
  const branch = project.store.name;
  if (branch === undefined) {
    throw new Refusal(
      "this folder is not a worktree of an idd-<branch> branch, so there is nothing to sync",
      {
        hint: "Run `idd setup` in the project's git repository.",
      },
    );
  }
  // If the user has checked the data branch out, their edits to its files are committed first.
  const userBranch = await project.store.userBranch();
  await userBranch?.commit(task);
  const clone = userBranch?.clone ?? project.store.clone!;
  const hasRemote = clone.remote !== undefined;
  const before = await readIfValid(project.store);

  const recovered = remedy && hasRemote ? await recoverBranches(clone, remedy, task, branch) : undefined;
  const fetchFailure = await project.refresh(task);
  if (fetchFailure !== undefined) throw fetchFailure;

  await beforePublishing?.();
  const hadChanges = userBranch && remedy
    ? await userBranch.publish(task, remedy)
    : await project.store.publish(task);

  await project.reopen();
  const after = await project.store.read();
  return {
    branch: project.store.name!,
    remote: await remoteName(clone) ?? null,
    published: hasRemote,
    commit: (await project.store.lastCommit())?.commit!,
    pushed: hadChanges && hasRemote,
    received: await countReceived(before ?? after, after),
    ...recovered && { dropped: recovered.dropped },
  };
}
