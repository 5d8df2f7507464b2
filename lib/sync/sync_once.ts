import { Refusal } from "../errors.ts";
import { itemIds, withoutItems } from "../model/records/items.ts";
import type { LostRecord } from "../model/records/lost_records.ts";
import { questionsById } from "../model/records/questions.ts";
import { settledGroups } from "../model/format/sealing.ts";
import type { Records } from "../model/records/types.ts";
import { recoverBranches, type Remedy } from "../storage/remote/recovery.ts";
import { remoteName } from "../storage/remote/remote.ts";
import type { Task } from "../storage/task.ts";
import type { View } from "../storage/view.ts";
import type { Project } from "../project/project.ts";

export interface Synced {
  branch: string;
  remote: string | null;
  published: boolean;
  commit: string;
  /** Whether anything had to be pushed. */
  pushed: boolean;
  /** What is new in this clone. */
  received: { questions: number; answers: number; thoughts: number; conflicts: number };
  /** After a remedy: the records that only this clone had, and that it has given up. */
  dropped?: LostRecord[];
}

/** What to do after the remote's branch was rewritten or deleted. */
export type Recovery = Remedy["way"];

/** Two versions of a questionnaire, each with enough of its records to count what is new. */
async function comparable(before: View, after: View): Promise<{ was: Records; is: Records }> {
  const sealedBefore = before.source?.files.join() ?? "";
  const sealedAfter = after.source?.files.join() ?? "";
  if (sealedBefore === sealedAfter) {
    return { was: await before.including(itemIds(after.live)), is: after.live };
  }
  if (sealedAfter.startsWith(sealedBefore)) {
    return { was: await before.including("all"), is: await after.including("all") };
  }
  // A rewrite has deleted the old sealed files. Any settled item may have been in them, so those do not count.
  const wasLive = new Set(itemIds(before.live));
  const settled = settledGroups(after.live).flat().filter((id) => !wasLive.has(id));
  return { was: before.live, is: withoutItems(await after.including([...wasLive]), new Set(settled)) };
}

export async function countReceived(before: View, after: View): Promise<Synced["received"]> {
  const { was, is } = await comparable(before, after);
  const more = (count: (records: Records) => number) => Math.max(count(is) - count(was), 0);
  return {
    questions: more((records) => questionsById(records).size),
    answers: more((records) => records.answers.size),
    thoughts: more((records) => records.thoughts.length),
    conflicts: more((records) => records.conflicts.length),
  };
}

export interface SyncOptions {
  remedy?: Remedy;
  /** Runs after the fetch. What it records is published too. */
  beforePublishing?(): Promise<void>;
}

/** Unlike other commands, this one fails when the remote cannot be brought up to date. */
export async function sync(
  project: Project,
  task: Task,
  { remedy, beforePublishing }: SyncOptions,
): Promise<Synced> {
  const { store: first } = project;
  if (first.name === undefined) {
    throw new Refusal(
      "this folder is not a worktree of an idd-<branch> branch, so there is nothing to sync",
      {
        hint: "Run `idd setup` in the project's git repository.",
      },
    );
  }
  const own = await first.userBranch();
  const clone = own?.clone ?? first.clone!;
  await own?.commit(task);
  // A clone that joined while the remote was damaged has nothing to read yet.
  const before = await first.read().catch((error) =>
    error.code === "invalid-branch" ? undefined : Promise.reject(error)
  );
  const recovered = remedy !== undefined && clone.remote !== undefined
    ? await recoverBranches(clone, remedy, task, first.name)
    : undefined;
  const failure = await project.refresh(task);
  const { store } = project;
  if (failure !== undefined) throw failure;
  await beforePublishing?.();
  const hadSome = await (own && remedy ? own.publish(task, remedy) : store.publish(task));
  await project.reopen();
  const name = project.store.name!;
  const after = await project.store.read();
  return {
    branch: name,
    remote: await remoteName(clone) ?? null,
    published: clone.remote !== undefined,
    commit: (await project.store.lastCommit())?.commit!,
    pushed: hadSome && clone.remote !== undefined,
    received: await countReceived(before ?? after, after),
    ...recovered && { dropped: recovered.dropped },
  };
}
