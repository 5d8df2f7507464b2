// A data branch that the user keeps in their own repository, as format 1 describes, beside the published one.
import { join } from "../../host/path.ts";
import { lostRecords } from "../../model/records/lost_records.ts";
import { hasMarkers } from "../../model/operations/markers.ts";
import { type Action, type Change, changeOf } from "../../model/operations/operations.ts";
import { markedIds, purgeAction, withoutMarked } from "../../model/operations/purging.ts";
import { flatName } from "../branch/branch_names.ts";
import { BranchStore } from "../branch/branch_store.ts";
import { type Clone, openClone } from "../clone.ts";
import { editBetween, mergeBase, readAllRecords, readRecordsOrNone } from "../branch/commits.ts";
import { rewritten } from "../remote/accept_tips.ts";
import { holdsQuestionnaire, readLine, replaceFile } from "../files.ts";
import { currentBranch, listWorktrees, readRef } from "../git/repository.ts";
import { git, gitConfig, isAncestor, type Repository, tryGit } from "../git/run.ts";
import { knownMarkers } from "../purge/known_markers.ts";
import { renameOldNames } from "../migrations/old_names.ts";
import { SCRATCH_REFS } from "../branch/packing.ts";
import { publishBranch } from "../branch/publisher.ts";
import { buildsOn } from "../purge/purged_history.ts";
import { newOperation } from "../branch/queue.ts";
import { refuseUnconfirmedLoss, type Remedy } from "../remote/recovery.ts";
import { readSnapshot } from "../branch/snapshot.ts";
import type { Task } from "../task.ts";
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
  const clone = openClone(worktree, upstream && upstream !== "." ? upstream : usual);
  await renameOldNames(clone);
  return new UserBranch(clone, name, worktree);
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

  /** Merges the branch into the published one. After a rewrite there, `remedy` says whose history counts. */
  async publish(task: Task, remedy?: Remedy): Promise<boolean> {
    const clone = this.clone;
    const name = this.#name;
    await this.commit(task);
    const head = await headOf(clone.repository, name);
    const publishedTip = async () => (await readSnapshot(clone, name))?.commit;
    const holdsHead = async (tip?: string) =>
      tip !== undefined && await isAncestor(clone.dataRepository, head, tip);
    if (await holdsHead(await publishedTip())) {
      return await this.shared.publish(task).finally(() => this.follow(head));
    }
    await this.shared.refresh(task);
    const tip = await publishedTip();
    const isAhead = !await holdsHead(tip);
    if (isAhead) {
      await copyFromUser(clone, head, `${SCRATCH_REFS}${flatName(name)}`);
      const edit = await this.#unpublishedEdit(head, tip, remedy);
      const change = { ...changeOf(newOperation(edit)), subject: "merge" };
      await publishBranch(clone, name, task, { change, seals: false });
    }
    await this.follow(head);
    return isAhead;
  }

  /** What the branch has to add to the published `tip`. Its history goes along unless that was given up. */
  async #unpublishedEdit(head: string, tip: string | undefined, remedy?: Remedy): Promise<Action> {
    const { dataRepository } = this.clone;
    const markers = knownMarkers(this.clone);
    const editSince = (base?: string) => editBetween(dataRepository, { base, commit: head, published: tip });
    const seen = await this.#lastShared(head);
    const isRewritten = seen !== undefined && !(tip && await isAncestor(dataRepository, seen, tip));
    const isPurged = isRewritten && tip !== undefined && await buildsOn(dataRepository, tip, seen);
    if (isRewritten && !isPurged && remedy === undefined) throw rewritten(this.clone, this.#name);
    const dropsHistory = isPurged || (isRewritten && remedy?.way === "adopt-remote");
    const edit = await editSince(dropsHistory ? seen : await mergeBase(dataRepository, head, tip));
    const removed = hasMarkers(markers)
      ? markedIds(await readAllRecords(dataRepository, head), markers)
      : new Set<string>();
    if (dropsHistory && !isPurged) {
      const lost = lostRecords(
        withoutMarked(await readRecordsOrNone(dataRepository, seen), markers),
        await readRecordsOrNone(dataRepository, tip),
      );
      refuseUnconfirmedLoss(lost, remedy!);
      for (const { id, part } of lost) if (part === "record") removed.add(id);
    }
    if (removed.size > 0) return purgeAction(edit, removed)!;
    return { ...edit, parent: dropsHistory ? undefined : head };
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
      if (tip === undefined || (head !== merged && !await isAncestor(clone.dataRepository, head, tip))) {
        return;
      }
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
