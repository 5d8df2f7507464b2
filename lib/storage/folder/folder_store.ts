// A folder as a store: a change is safe once its files are written. Only a worktree of the user's own on a data
// branch has something to publish.
import { host } from "../../host/mod.ts";
import { dirname, join } from "../../host/path.ts";
import { IMAGE_BYTES } from "../../limits.ts";
import { fromBase64 } from "../../model/records/images.ts";
import { type Change, changeOf, type Operation, type Scope } from "../../model/operations/operations.ts";
import { decodeSealed } from "../decode.ts";
import { refuseLink, replaceFile } from "../files.ts";
import { Folder } from "./folder.ts";
import { readRef, type Repository } from "../git/repository.ts";
import { type Markers, NO_MARKERS } from "../../model/operations/markers.ts";
import type { SetAsideReport } from "../../model/records/set_aside_report.ts";
import type { Records } from "../../model/records/types.ts";
import type { Store, StoredCommit } from "../store.ts";
import type { Task } from "../task.ts";
import type { UserBranch } from "./user_branch.ts";
import { View } from "../view.ts";

export type WorktreeStore = Store & { name: string; repository: Repository };

export class FolderStore implements Store {
  readonly name: string | undefined;
  readonly repository: Repository | undefined;
  readonly folder: Folder;
  readonly scratch: string;
  readonly clone = undefined;
  readonly recordsAuthors = false;
  #branch: Promise<UserBranch> | undefined;

  constructor(root: string, worktree?: { repository: Repository; name: string }) {
    this.name = worktree?.name;
    this.repository = worktree?.repository;
    this.folder = new Folder(root);
    this.scratch = this.folder.tmp;
  }

  /** Plumbing never asks for it, and so starts no git. */
  async userBranch(): Promise<UserBranch | undefined> {
    if (this.repository === undefined) return undefined;
    return this.#branch ??= (await import("./user_branch.ts")).branchOfWorktree(this.repository, this.name!);
  }

  async remote(): Promise<string | undefined> {
    return (await this.userBranch())?.clone.remote;
  }

  async lastCommit(): Promise<StoredCommit | undefined> {
    const { repository, name } = this;
    if (repository === undefined) return undefined;
    const commit = await readRef(repository, `refs/heads/${name}`);
    return commit === undefined ? undefined : { repository, commit };
  }

  isOnlyOnRemote(): Promise<boolean> {
    return Promise.resolve(false);
  }

  collectionsVersion(): Promise<string> {
    return Promise.resolve(this.version());
  }

  hasQueued(): boolean {
    return false;
  }

  setAside(): SetAsideReport[] {
    return [];
  }

  purgeMarkers(): Markers {
    return NO_MARKERS;
  }

  async readQuestionsUnchecked(): Promise<Records["questions"]> {
    const { records } = await this.folder.inspect(["questions"]);
    return records.questions;
  }

  editUnchecked(change: Change, task: Task): Promise<void> {
    const { folder } = this;
    return folder.locked(async () => {
      const before = await folder.load(change.scope ?? "core", { allowIncomplete: true });
      await folder.save(before, change.decide(before, task.progress));
    });
  }

  version(): string {
    return this.folder.version();
  }

  async read(scope: Scope = "core"): Promise<View> {
    return new View(await this.folder.read(scope), this.folder.sealed);
  }

  async readPublished(): Promise<View> {
    return await this.remote() === undefined
      ? this.read()
      : (await this.userBranch())!.shared.readPublished();
  }

  readImage(path: string): Promise<Uint8Array | undefined> {
    const file = join(this.folder.root, path);
    return Promise.resolve(host.stat(file)?.kind === "file" ? host.readFile(file, IMAGE_BYTES) : undefined);
  }

  async check(): Promise<readonly string[]> {
    const work = async () => {
      const { problems } = await this.folder.inspect("all", { skipCache: true });
      const { sealed } = this.folder;
      if (problems.length === 0) decodeSealed(await sealed.read(sealed.files));
      return problems;
    };
    if (this.repository === undefined) return this.folder.locked(work);
    return (await import("./worktree.ts")).lockWorktree(this.repository, work);
  }

  async others(): Promise<Store[]> {
    return (await this.userBranch())?.shared.others() ?? [];
  }

  reopen(): Store {
    const { repository, name } = this;
    return new FolderStore(this.folder.root, repository && { repository, name: name! });
  }

  async record(operations: readonly Operation[]): Promise<void> {
    for (const operation of operations) await this.edit(changeOf(operation));
  }

  edit(change: Change): Promise<void> {
    const { folder } = this;
    return folder.locked(async () => {
      const before = new View(await folder.load(change.scope ?? "core"), folder.sealed);
      for (const [path, image] of Object.entries(change.images ?? {})) {
        refuseLink(dirname(join(folder.root, path)));
        replaceFile(join(folder.root, path), fromBase64(image));
      }
      await folder.save(before.live, (await before.after(change)).live);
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
    return await (branch?.isShared ? branch.publish(task) : branch?.commit(task)) ?? false;
  }
}
