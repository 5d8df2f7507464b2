// A data branch that the user keeps in their own repository, as the source describes, beside the published one.
import { join } from "../host/path.ts";
import { type Change, changeOf } from "../model/operations.ts";
import { BranchStore } from "./branch_store.ts";
import { type Clone, openClone } from "./clone.ts";
import { editBetween, mergeBase } from "./commits.ts";
import { rewritten } from "./fetching.ts";
import { flatName, holdsQuestionnaire, readLine, replaceFile } from "./files.ts";
import { currentBranch, listWorktrees, readRef } from "./git/repository.ts";
import { git, gitConfig, isAncestor, type Repository, tryGit } from "./git/run.ts";
import { SCRATCH_REFS } from "./packing.ts";
import { publishBranch } from "./publisher.ts";
import { newOperation } from "./queue.ts";
import { readSnapshot } from "./snapshot.ts";
import type { Task } from "./task.ts";
import {
  commitWorktree,
  copyFromUser,
  copyToUser,
  dirtyPaths,
  headOf,
  lockWorktree,
  moveWorktree,
} from "./worktree.ts";

export async function worktreeOn(repository: Repository, name: string): Promise<Repository | undefined> {
  for (const worktree of listWorktrees(repository)) {
    if (await currentBranch(worktree) === name && holdsQuestionnaire(worktree.top!)) return worktree;
  }
}

/** Where `setup` has not run, a branch is published where its owner has already pushed it. */
export async function branchOfWorktree(worktree: Repository, name: string): Promise<UserBranch> {
  const upstream = (await gitConfig(worktree)).get(`branch.${name}.remote`);
  const usual = await readRef(worktree, `refs/remotes/origin/${name}`) && "origin";
  return new UserBranch(openClone(worktree, upstream && upstream !== "." ? upstream : usual), name, worktree);
}

/** The user's branch `name`, checked out or not, beside the published one. */
export class UserBranch {
  readonly shared: BranchStore;
  readonly clone: Clone;
  /** False where the branch is all there is: there is no remote, and `setup` has not run. */
  readonly isShared: boolean;
  readonly #name: string;
  readonly #worktree: Repository | undefined;

  constructor(clone: Clone, name: string, worktree: Repository | undefined) {
    this.shared = new BranchStore(clone, name);
    this.isShared = (clone.remote ?? clone.defaultBranch) !== undefined;
    this.clone = clone;
    this.#name = name;
    this.#worktree = worktree;
  }

  #locked<T>(work: () => Promise<T>): Promise<T> {
    return this.#worktree === undefined ? work() : lockWorktree(this.#worktree, work);
  }

  /** The last published commit that the branch is known to hold. Any `git fetch` moves git's own note of it. */
  get #sharedFile(): string {
    return join(this.clone.folder, "followed", flatName(this.#name));
  }

  async #lastShared(head: string): Promise<string | undefined> {
    const { repository, remote } = this.clone;
    const seen = readLine(this.#sharedFile) ??
      await readRef(repository, `refs/remotes/${remote}/${this.#name}`);
    return seen !== undefined && await isAncestor(repository, seen, head) ? seen : undefined;
  }

  commit(task: Task): Promise<boolean> {
    return this.#locked(async () =>
      this.#worktree !== undefined && await commitWorktree(this.#worktree, this.#name, task)
    );
  }

  /** Merges the branch into the published one. After a rewrite there, `way` says whose history counts. */
  async publish(task: Task, way?: "republish" | "adopt-remote"): Promise<boolean> {
    const clone = this.clone;
    const name = this.#name;
    const { own, repository } = clone;
    await this.commit(task);
    const head = await headOf(repository, name);
    const isHeld = async () => {
      const tip = (await readSnapshot(clone, name))?.commit;
      return { tip, holdsHead: tip !== undefined && await isAncestor(own, head, tip) };
    };
    if ((await isHeld()).holdsHead) return await this.shared.publish(task).finally(() => this.follow(head));
    await this.shared.refresh(task);
    const { tip, holdsHead } = await isHeld();
    const seen = await this.#lastShared(head);
    if (!holdsHead) {
      await copyFromUser(clone, head, `${SCRATCH_REFS}${flatName(name)}`);
      const isRewritten = seen !== undefined && !(tip && await isAncestor(own, seen, tip));
      if (isRewritten && way === undefined) throw rewritten(clone, name);
      const adopts = isRewritten && way === "adopt-remote";
      const base = adopts ? seen : await mergeBase(own, head, tip);
      let edit = await editBetween(own, { base, commit: head, published: tip });
      if (adopts) edit = await (await import("./purge.ts")).withoutRemoved(clone, edit, seen, tip!);
      const change: Change = {
        ...changeOf(newOperation(edit)),
        subject: "merge",
        parent: adopts ? undefined : head,
      };
      await publishBranch(clone, name, task, { change, seals: false });
    }
    await this.follow(head);
    return !holdsHead;
  }

  async editExclusively(change: Change, task: Task): Promise<void> {
    await this.publish(task);
    await publishBranch(this.clone, this.#name, task, { change, seals: false });
    await this.follow();
  }

  /** Moves the branch to the published tip if that holds all of it. `merged` is a commit that it is known to hold. */
  follow(merged?: string): Promise<void> {
    const clone = this.clone;
    const name = this.#name;
    const worktree = this.#worktree;
    return this.#locked(async () => {
      const tip = (await readSnapshot(clone, name))?.commit;
      const head = await headOf(clone.repository, name);
      if (tip === undefined || (head !== merged && !await isAncestor(clone.own, head, tip))) return;
      if (head !== tip) {
        if (worktree && (await dirtyPaths(worktree)).some((path) => path.startsWith("idd/"))) return;
        await copyToUser(clone, tip);
        if (worktree !== undefined) await moveWorktree(worktree, head, tip);
        else await git(clone.repository, ["update-ref", `refs/heads/${name}`, tip, head]);
      }
      if (readLine(this.#sharedFile) === tip) return;
      replaceFile(this.#sharedFile, tip);
      // As the user's own push or pull would, so that `git status` is right. It fails only beside such a one.
      if (clone.remote === undefined || clone.id !== undefined) return;
      await tryGit(clone.repository, ["update-ref", `refs/remotes/${clone.remote}/${name}`, tip]);
    });
  }
}
