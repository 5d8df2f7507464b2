// A user may keep a data branch in their own repository, as format 1 describes, and edit it with plain git. idd keeps
// its own copy of the same branch, called the "shared" one here, which is what it publishes. This module keeps the two
// in step: it merges the user's commits into the shared branch, and then fast-forwards the user's branch to the result.
import { join } from "../../host/path.ts";
import { hasMarkers } from "../../model/operations/markers.ts";
import { type Action, type Change, changeOf } from "../../model/operations/operations.ts";
import { markedIds, purgeAction, withoutMarked } from "../../model/operations/purging.ts";
import { lostRecords } from "../../model/records/lost_records.ts";
import { flatName } from "../branch/branch_names.ts";
import { BranchStore } from "../branch/branch_store.ts";
import { editBetween, mergeBase, readAllRecords, readRecordsOrNone } from "../branch/commits.ts";
import { SCRATCH_REFS } from "../branch/packing.ts";
import { publishBranch } from "../branch/publisher.ts";
import { newOperation } from "../branch/queue.ts";
import { readSnapshot } from "../branch/snapshot.ts";
import { type Clone, openClone } from "../clone.ts";
import { holdsQuestionnaire, readLine, replaceFile } from "../files.ts";
import { copyFromUser, copyToUser } from "../git/copy_commits.ts";
import { currentBranch, listWorktrees, readRef } from "../git/repository.ts";
import { git, gitConfig, isAncestor, type Repository, tryGit } from "../git/run.ts";
import { renameOldNames } from "../migrations/old_names.ts";
import { pathIn } from "../paths.ts";
import { knownMarkers } from "../purge/known_markers.ts";
import { buildsOn } from "../purge/purged_history.ts";
import { rewrittenFailure } from "../remote/accept_tips.ts";
import { refuseUnconfirmedLoss, type Remedy } from "../remote/recovery.ts";
import type { EditableBranch } from "../store.ts";
import type { Task } from "../task.ts";
import { commitWorktree, dirtyPaths, headOf, lockWorktree, moveWorktree } from "./worktree.ts";

/** Returns the user's worktree that has this data branch checked out, if there is one. */
export async function worktreeOn(repository: Repository, name: string): Promise<Repository | undefined> {
  for (const worktree of listWorktrees(repository)) {
    if (await currentBranch(worktree) === name && holdsQuestionnaire(worktree.top!)) return worktree;
  }
  return undefined;
}

/** Opens the branch of a worktree. If `setup` has not run, it is published only where the user has already pushed it. */
export async function branchOfWorktree(worktree: Repository, name: string): Promise<UserBranch> {
  const config = await gitConfig(worktree);
  const upstream = config.get(`branch.${name}.remote`);
  const isOnOrigin = await readRef(worktree, `refs/remotes/origin/${name}`) !== undefined;
  const fallback = isOnOrigin ? "origin" : undefined;
  // An upstream of "." is another branch of the same repository.
  const clone = openClone(worktree, upstream && upstream !== "." ? upstream : fallback);
  await renameOldNames(clone);
  return new UserBranch(clone, name, worktree);
}

/** A data branch in the user's repository, which need not be checked out. */
export class UserBranch implements EditableBranch {
  /** idd's own copy of the branch. */
  readonly shared: BranchStore;
  readonly clone: Clone;
  /** False if the user's branch is the only copy, because there is no remote and `setup` has not run. */
  readonly isShared: boolean;
  readonly #name: string;
  readonly #worktree: Repository | undefined;

  constructor(clone: Clone, name: string, worktree: Repository | undefined) {
    this.shared = new BranchStore(clone, name);
    this.isShared = clone.remote !== undefined || clone.defaultBranch !== undefined;
    this.clone = clone;
    this.#name = name;
    this.#worktree = worktree;
  }

  commit(task: Task): Promise<boolean> {
    const worktree = this.#worktree;
    if (worktree === undefined) return Promise.resolve(false);
    return lockWorktree(worktree, () => commitWorktree(worktree, this.#name, task));
  }

  async publish(task: Task, remedy?: Remedy): Promise<boolean> {
    const clone = this.clone;
    const name = this.#name;
    await this.commit(task);
    const head = await headOf(clone.repository, name);
    const containsHead = async (tip?: string) =>
      tip !== undefined && await isAncestor(clone.dataRepository, head, tip);
    if (await containsHead(await this.#sharedTip())) {
      return await this.shared.publish(task).finally(() => this.follow(head));
    }
    await this.shared.refresh(task);
    const tip = await this.#sharedTip();
    const isAhead = !await containsHead(tip);
    if (isAhead) {
      await copyFromUser(clone, head, `${SCRATCH_REFS}${flatName(name)}`);
      const edit = await this.#unpublishedEdit(head, tip, remedy);
      const change = { ...changeOf(newOperation(edit)), subject: "merge" };
      await publishBranch(clone, name, task, { change, seals: false });
    }
    await this.follow(head);
    return isAhead;
  }

  /** Publishes the branch, makes the change on the shared tip, and brings the result back. */
  async editExclusively(change: Change, task: Task): Promise<void> {
    await this.publish(task);
    await publishBranch(this.clone, this.#name, task, { change, seals: false });
    await this.follow();
  }

  /**
   * Moves the user's branch to the shared tip, if that has all of its work. `merged` is a commit whose work the tip is
   * known to have, even if its history was left out.
   */
  follow(merged?: string): Promise<void> {
    if (this.#worktree === undefined) return this.#moveToSharedTip(merged);
    return lockWorktree(this.#worktree, () => this.#moveToSharedTip(merged));
  }

  async #moveToSharedTip(merged?: string): Promise<void> {
    const clone = this.clone;
    const name = this.#name;
    const worktree = this.#worktree;
    const tip = await this.#sharedTip();
    const head = await headOf(clone.repository, name);
    if (tip === undefined) return;
    if (head !== merged && !await isAncestor(clone.dataRepository, head, tip)) return;
    if (head !== tip) {
      const uncommitted = worktree === undefined ? [] : await dirtyPaths(worktree);
      if (uncommitted.some((path) => path.startsWith("idd/"))) return;
      await copyToUser(clone, tip);
      if (worktree !== undefined) await moveWorktree(worktree, head, tip);
      else await git(clone.repository, ["update-ref", `refs/heads/${name}`, tip, head]);
    }
    if (readLine(this.#followedFile) === tip) return;
    replaceFile(this.#followedFile, tip);
    // Without `setup`, idd stands in for the user's own push and pull, so it updates the ref that `git status` uses.
    // That fails only if they are pushing or pulling at the same moment.
    if (clone.remote === undefined || clone.id !== undefined) return;
    await tryGit(clone.repository, ["update-ref", `refs/remotes/${clone.remote}/${name}`, tip]);
  }

  async #sharedTip(): Promise<string | undefined> {
    const snapshot = await readSnapshot(this.clone, this.#name);
    return snapshot?.commit;
  }

  /** Holds the shared commit that the branch last moved to. Git's tracking ref would not do, as any fetch moves it. */
  get #followedFile(): string {
    return join(pathIn(this.clone.folder, "followed/"), flatName(this.#name));
  }

  /** Returns the newest commit in the history of `head` that is known to have been published. */
  async #lastPublished(head: string): Promise<string | undefined> {
    const { repository, remote } = this.clone;
    const commit = readLine(this.#followedFile) ??
      await readRef(repository, `refs/remotes/${remote}/${this.#name}`);
    return commit !== undefined && await isAncestor(repository, commit, head) ? commit : undefined;
  }

  /**
   * Returns the edit that adds the user's work to the shared `tip`. Their history becomes a second parent, unless
   * the remote has dropped part of it in a purge, or in a rewrite that the user has chosen to adopt.
   */
  async #unpublishedEdit(head: string, tip: string | undefined, remedy?: Remedy): Promise<Action> {
    const { dataRepository } = this.clone;
    const markers = knownMarkers(this.clone);
    const lastPublished = await this.#lastPublished(head);
    const wasRewritten = lastPublished !== undefined &&
      (tip === undefined || !await isAncestor(dataRepository, lastPublished, tip));
    const wasPurged = wasRewritten && tip !== undefined && await buildsOn(dataRepository, tip, lastPublished);
    if (wasRewritten && !wasPurged && remedy === undefined) throw rewrittenFailure(this.clone, this.#name);
    const adoptsRewrite = wasRewritten && !wasPurged && remedy?.way === "adopt-remote";
    const dropsHistory = wasPurged || adoptsRewrite;

    const base = dropsHistory ? lastPublished : await mergeBase(dataRepository, head, tip);
    const edit = await editBetween(dataRepository, { base, commit: head, published: tip });
    const removedIds = hasMarkers(markers)
      ? markedIds(await readAllRecords(dataRepository, head), markers)
      : new Set<string>();
    if (adoptsRewrite) {
      const before = withoutMarked(await readRecordsOrNone(dataRepository, lastPublished), markers);
      const lost = lostRecords(before, await readRecordsOrNone(dataRepository, tip));
      refuseUnconfirmedLoss(lost, remedy);
      for (const { id, part } of lost) if (part === "record") removedIds.add(id);
    }
    if (removedIds.size > 0) return purgeAction(edit, removedIds)!;
    return { ...edit, parent: dropsHistory ? undefined : head };
  }
}
