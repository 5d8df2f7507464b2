// The store for a folder that holds `idd/page.json`. A change is safe as soon as its files are written, so there is no
// queue. If the folder is the user's own worktree of a data branch, the store can also commit and publish it.
import { host } from "../../host/mod.ts";
import { dirname, join } from "../../host/path.ts";
import { IMAGE_BYTES } from "../../limits.ts";
import { NO_MARKERS, type PurgeMarkers } from "../../model/operations/markers.ts";
import { type Change, changeOf, type FileScope, type Operation } from "../../model/operations/operations.ts";
import { fromBase64 } from "../../model/records/images.ts";
import type { SetAsideReport } from "../../model/records/set_aside_report.ts";
import type { Records } from "../../model/records/types.ts";
import { decodeSealed } from "../decode.ts";
import { refuseLink, replaceFile } from "../files.ts";
import { readRef } from "../git/repository.ts";
import type { Repository } from "../git/run.ts";
import type { Store, StoredCommit, Worktree } from "../store.ts";
import type { Task } from "../task.ts";
import { View } from "../view.ts";
import { Folder } from "./folder.ts";
import type { UserBranch } from "./user_branch.ts";

export class FolderStore implements Store {
  readonly name: string | undefined;
  readonly repository: Repository | undefined;
  readonly worktree: Worktree | undefined;
  readonly folder: Folder;
  readonly scratch: string;
  readonly clone = undefined;
  readonly recordsAuthors = false;
  #userBranch: Promise<UserBranch> | undefined;

  constructor(root: string, worktree?: Worktree) {
    this.worktree = worktree;
    this.name = worktree?.name;
    this.repository = worktree?.repository;
    this.folder = new Folder(root);
    this.scratch = this.folder.tmp;
  }

  async remote(): Promise<string | undefined> {
    const branch = await this.userBranch();
    return branch?.clone.remote;
  }

  /** The branch is opened on first use. The plumbing commands never need it, so they neither load nor start git. */
  async userBranch(): Promise<UserBranch | undefined> {
    if (this.repository === undefined) return undefined;
    const branches = await import("./user_branch.ts");
    this.#userBranch ??= branches.branchOfWorktree(this.repository, this.name!);
    return this.#userBranch;
  }

  async lastCommit(): Promise<StoredCommit | undefined> {
    const { repository, name } = this;
    if (repository === undefined) return undefined;
    const commit = await readRef(repository, `refs/heads/${name}`);
    return commit === undefined ? undefined : { repository, commit };
  }

  async others(): Promise<Store[]> {
    const branch = await this.userBranch();
    return branch?.shared.others() ?? [];
  }

  isOnlyOnRemote(): Promise<boolean> {
    return Promise.resolve(false);
  }

  reopen(): Store {
    return new FolderStore(this.folder.root, this.worktree);
  }

  version(): string {
    return this.folder.version();
  }

  collectionsVersion(): Promise<string> {
    return Promise.resolve(this.version());
  }

  async read(scope: FileScope = "core"): Promise<View> {
    return new View(await this.folder.read(scope), this.folder.sealed);
  }

  async readPublished(): Promise<View> {
    const branch = await this.userBranch();
    return branch?.clone.remote === undefined ? this.read() : branch.shared.readPublished();
  }

  async readQuestionsUnchecked(): Promise<Records["questions"]> {
    const { records } = await this.folder.inspect(["questions"]);
    return records.questions;
  }

  readImage(path: string): Promise<Uint8Array | undefined> {
    const file = join(this.folder.root, path);
    return Promise.resolve(host.stat(file)?.kind === "file" ? host.readFile(file, IMAGE_BYTES) : undefined);
  }

  async check(): Promise<readonly string[]> {
    const checkFiles = async () => {
      const { problems } = await this.folder.inspect("all", { skipCache: true });
      const { sealed } = this.folder;
      // This throws if a sealed file is invalid.
      if (problems.length === 0) decodeSealed(await sealed.read(sealed.files));
      return problems;
    };
    if (this.repository === undefined) return this.folder.locked(checkFiles);
    // A plain folder has no worktree, and its commands do not load the code for one.
    const worktrees = await import("./worktree.ts");
    return worktrees.lockWorktree(this.repository, checkFiles);
  }

  hasQueued(): boolean {
    return false;
  }

  setAside(): SetAsideReport[] {
    return [];
  }

  purgeMarkers(): PurgeMarkers {
    return NO_MARKERS;
  }

  async record(operations: readonly Operation[]): Promise<void> {
    for (const operation of operations) await this.edit(changeOf(operation));
  }

  edit(change: Change): Promise<void> {
    const { folder } = this;
    return folder.locked(async () => {
      const before = new View(await folder.load(change.scope ?? "core"), folder.sealed);
      // The images are written first, so that no saved question names one that is missing.
      for (const [path, image] of Object.entries(change.images ?? {})) {
        refuseLink(dirname(join(folder.root, path)));
        replaceFile(join(folder.root, path), fromBase64(image));
      }
      const after = await before.after(change);
      await folder.save(before.live, after.live);
    });
  }

  editUnchecked(change: Change, task: Task): Promise<void> {
    const { folder } = this;
    return folder.locked(async () => {
      const before = await folder.load(change.scope ?? "core", { allowIncomplete: true });
      await folder.save(before, change.decide(before, task.progress));
    });
  }

  async editExclusively(change: Change, task: Task): Promise<void> {
    const branch = await this.userBranch();
    if (branch?.isShared) return branch.editExclusively(change, task);
    await this.edit(change);
    await branch?.commit(task);
  }

  async refresh(task: Task, maxAgeMs?: number): Promise<void> {
    const branch = await this.userBranch();
    if (!branch?.isShared) return;
    await branch.shared.refresh(task, maxAgeMs);
    await branch.follow();
  }

  async publish(task: Task): Promise<boolean> {
    const branch = await this.userBranch();
    if (branch === undefined) return false;
    return branch.isShared ? branch.publish(task) : branch.commit(task);
  }
}
