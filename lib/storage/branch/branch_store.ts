// A data branch as a store: the last published commit, and the queue.
import { Failure, isWriteDenied } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import { deltaBetween } from "../../model/merge/delta.ts";
import { fileName, isCollectionName, NO_RECORDS } from "../../model/format/files.ts";
import { fromBase64 } from "../../model/records/images.ts";
import { type Change, changeOf, type Operation, type Scope } from "../../model/operations/operations.ts";
import { reportSetAside } from "../../model/operations/set_aside.ts";
import { dataBranches, localTips, readBranch, readPending } from "./read_branch.ts";
import { type Clone, openClone, readRemoteState, SilentRemote, throwIfTipRejected } from "../clone.ts";
import { dataBranchTips, type Repository } from "../git/repository.ts";
import { isCleanUpDue, knownMarkers } from "../purge/known_markers.ts";
import { withLock } from "../lock.ts";
import { drainOutboxes, leaveInOutbox } from "./outbox.ts";
import { enqueue, newOperation, operationFiles, queueFolder, readReady, readSetAside } from "./queue.ts";
import { acceptedTip, readSnapshot, snapshotPath, viewOf } from "./snapshot.ts";
import { SetAsideFailure } from "../remote/rejections.ts";
import type { Markers } from "../../model/operations/markers.ts";
import type { SetAsideReport } from "../../model/records/set_aside_report.ts";
import type { Records } from "../../model/records/types.ts";
import type { Store, StoredCommit } from "../store.ts";
import { type Task } from "../task.ts";
import type { View } from "../view.ts";

export class BranchStore implements Store {
  readonly clone: Clone;
  readonly name: string;
  readonly repository: Repository;
  readonly scratch: string;
  readonly recordsAuthors = true;

  constructor(clone: Clone, name: string) {
    this.clone = clone;
    this.name = name;
    this.repository = clone.repository;
    this.scratch = clone.folder;
  }

  remote(): Promise<string | undefined> {
    return Promise.resolve(this.clone.remote);
  }

  userBranch(): Promise<undefined> {
    return Promise.resolve(undefined);
  }

  async lastCommit(): Promise<StoredCommit | undefined> {
    const snapshot = await readSnapshot(this.clone, this.name);
    return snapshot && { repository: this.clone.dataRepository, commit: snapshot.commit };
  }

  setAside(): SetAsideReport[] {
    return readSetAside(this.clone).map(reportSetAside);
  }

  purgeMarkers(): Markers {
    return knownMarkers(this.clone);
  }

  async readQuestionsUnchecked(): Promise<Records["questions"]> {
    const view = await this.read();
    const records = await view.including("all");
    return records.questions;
  }

  editUnchecked(change: Change, task: Task): Promise<void> {
    // A branch's files are always consistent, since a commit changes them all at once.
    return this.edit(change, task);
  }

  version(): string {
    const { clone, name } = this;
    const files = operationFiles(queueFolder(clone));
    // Setting an operation aside replaces its file under the same name, which only the folder's version shows.
    const queueVersion = files.length === 0 ? "" : host.stat(queueFolder(clone))?.version;
    return `${host.stat(snapshotPath(clone, name))?.version} ${files} ${queueVersion}`;
  }

  async collectionsVersion(): Promise<string> {
    const { snapshot, visible } = await readPending(this.clone, this.name);
    const files = Object.entries(snapshot?.objects ?? {}).filter(([path]) =>
      isCollectionName(fileName(path) ?? "")
    );
    const edits = visible.filter(({ operation }) => operation.kind === "edit");
    return [...files, ...edits.map(({ operation }) => operation.id)].join();
  }

  /** Whether the clone holds operations that are ready to be published, for any branch. */
  hasQueued(): boolean {
    return readReady(this.clone).length > 0;
  }

  /** Brings into the queue what waits elsewhere. Gives what could not be moved, as happens in a sandbox. */
  async #gather(task?: Task): ReturnType<typeof drainOutboxes> {
    const { clone } = this;
    if (clone.remote !== undefined && (await localTips(clone)).size > 0) {
      await (await import("./change_remote.ts")).queueLocalCommits(clone);
    }
    return drainOutboxes(clone, task);
  }

  /** Any contact with the remote may have met a purge. */
  async #cleanUp(task: Task): Promise<void> {
    if (task.isOffline || !isCleanUpDue(this.clone)) return;
    await (await import("../purge/cleanup.ts")).tryCleanUp(this.clone, task);
  }

  async read(scope?: Scope): Promise<View> {
    const { clone, name } = this;
    const view = await readBranch(clone, name, scope, await this.#gather());
    if (view.live.page !== NO_RECORDS.page) return view;
    throwIfTipRejected(clone, name);
    // The branch was retired after this store was opened.
    const heir = readRemoteState(clone).heirs?.[name];
    if (heir !== undefined && (await dataBranches(clone)).includes(heir)) {
      return readBranch(clone, heir, scope);
    }
    throw new Failure(`the data branch ${name} no longer exists`, {
      code: "no-branch",
      hint: "Run `idd setup`.",
    });
  }

  async readPublished(): Promise<View> {
    const { clone, name } = this;
    return clone.remote === undefined ? this.read() : viewOf(clone, name, await readSnapshot(clone, name));
  }

  async readImage(path: string): Promise<Uint8Array | undefined> {
    const { snapshot, visible } = await readPending(this.clone, this.name);
    let object = snapshot?.objects[path];
    for (const { images, files } of visible.map(({ operation }) => changeOf(operation))) {
      if (images?.[path] !== undefined) return fromBase64(images[path]);
      object ??= files?.[path]?.object;
    }
    if (object === undefined) return undefined;
    const { readFiles } = await import("../git/objects.ts");
    return (await readFiles(this.clone.dataRepository, [[path, { object }]])).get(path);
  }

  async check(): Promise<readonly string[]> {
    const { clone, name } = this;
    const snapshot = await readSnapshot(clone, name);
    if (snapshot !== undefined) {
      await (await import("./commits.ts")).readAllRecords(clone.dataRepository, snapshot.commit);
    }
    const problem = clone.remote === undefined ? undefined : readRemoteState(clone).problems?.[name];
    return problem?.code === "invalid-branch" ? problem.message.split("\n") : [];
  }

  async others(): Promise<Store[]> {
    const names = await dataBranches(this.clone);
    return names.filter((name) => name !== this.name).map((name) => new BranchStore(this.clone, name));
  }

  async isOnlyOnRemote(): Promise<boolean> {
    const { clone, name } = this;
    if (clone.remote === undefined || acceptedTip(clone, name) === undefined) return false;
    const tracked = await dataBranchTips(clone.repository, clone.remote);
    return [...await dataBranches(clone), ...tracked.keys()].every((each) => each === name);
  }

  reopen(): Store {
    const { remote, outage } = this.clone;
    const clone = openClone(this.repository, remote);
    // So that a command does not wait for a silent remote a second time.
    if (outage?.error instanceof SilentRemote && clone.remote === remote) clone.outage = outage;
    return new BranchStore(clone, this.name);
  }

  async record(operations: readonly Operation[]): Promise<void> {
    for (const operation of operations) {
      try {
        enqueue(this.clone, this.name, operation);
        if (operation.kind !== "wait") (this.clone.recorded ??= []).push(operation.id);
      } catch (error) {
        if (!isWriteDenied(error)) throw error;
        const isAgents = (await import("./outbox_check.ts")).outboxProblems(operation).length === 0;
        if (!isAgents || !leaveInOutbox(this.clone, this.name, operation)) throw error;
      }
    }
  }

  async edit({ scope, about = [], decide }: Change, task: Task): Promise<void> {
    const work = async () => {
      const before = await (await this.read(scope)).including(about);
      const after = decide(before, task.progress);
      if (after !== before) {
        await this.record([newOperation({ kind: "edit", delta: deltaBetween(before, after) })]);
      }
    };
    const lock = join(this.scratch, "edit.lock");
    const options = { waitMs: 60_000, signal: task.signal };
    const change = { subject: "edit", scope, about, decide };
    await (this.clone.remote === undefined
      ? this.editExclusively(change, task)
      : withLock(lock, "the records", work, options))
      .catch((error) => isWriteDenied(error) ? work() : Promise.reject(error));
  }

  async editExclusively(change: Change, task: Task): Promise<void> {
    await this.#gather();
    // Git would report a read-only folder only in words.
    host.writeFile(join(this.scratch, "writable"), "");
    await (await import("./publisher.ts")).publishBranch(this.clone, this.name, task, { change });
    await this.#cleanUp(task);
  }

  async refresh(task: Task, maxAgeMs = 0): Promise<void> {
    const { clone } = this;
    const since = Date.now() - maxAgeMs;
    if (clone.remote === undefined || task.isOffline) return this.#cleanUp(task);
    const isRecent = (time = 0) => time > since && time <= Date.now();
    const isFresh = () => isRecent(readRemoteState(clone).fetchedAt);
    const { outage } = readRemoteState(clone);
    if (outage?.isSilence && isRecent(outage.at)) throw new Failure(outage.message, outage);
    if (!isFresh()) {
      const { fetchBranches } = await import("../remote/accept_tips.ts");
      await (await import("../remote/remote.ts")).withRemoteLock(
        clone,
        task,
        () => fetchBranches(clone, task),
        isFresh,
      );
      (await import("./packing.ts")).packWhenDue(clone);
    }
    await this.#cleanUp(task);
    throwIfTipRejected(clone, this.name);
  }

  async publish(task: Task): Promise<boolean> {
    const { clone } = this;
    const [stuck] = await this.#gather(task);
    if (stuck !== undefined) {
      throw new Failure(`the git folder cannot be written from here, so this waits in ${stuck.path}`, {
        code: "read-only",
        hint: "Any idd outside the sandbox takes it from there, such as a running viewer or MCP server.",
      });
    }
    if (task.isOffline && clone.remote !== undefined) return false;
    if (operationFiles(queueFolder(clone)).length === 0) return false;
    const recorded = clone.recorded?.splice(0) ?? [];
    const hadSome = await (await import("./publisher.ts")).publishQueue(clone, this.name, task)
      .finally(() => this.#cleanUp(task));
    this.#throwIfSetAside(recorded);
    return hadSome;
  }

  /** A command fails over its own operations only. Another process may have been the one to set them aside. */
  #throwIfSetAside(ids: readonly string[]): void {
    const dataRepository = readSetAside(this.clone).filter(({ refused, dependents }) =>
      [refused, ...dependents].some(({ operation }) => ids.includes(operation.id))
    );
    if (dataRepository.length > 0) throw new SetAsideFailure(dataRepository.map(reportSetAside));
  }
}
