// The store of a clone where `idd setup` has run. Its questionnaire is the last accepted commit of a data branch (the
// snapshot), with the queue of unpublished operations applied on top.
//
// Reading needs neither git nor the publisher, so the code for fetching and publishing is loaded only when it is used.
import { Failure, isWriteDenied } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { fileName, isCollectionName, NO_RECORDS } from "../../model/format/files.ts";
import { deltaBetween } from "../../model/merge/delta.ts";
import type { PurgeMarkers } from "../../model/operations/markers.ts";
import { type Change, changeOf, type FileScope, type Operation } from "../../model/operations/operations.ts";
import { reportSetAside } from "../../model/operations/set_aside.ts";
import { fromBase64 } from "../../model/records/images.ts";
import type { SetAsideReport } from "../../model/records/set_aside_report.ts";
import type { Records } from "../../model/records/types.ts";
import { type Clone, openClone } from "../clone.ts";
import { readFiles } from "../git/objects.ts";
import { dataBranchTips } from "../git/repository.ts";
import type { Repository } from "../git/run.ts";
import { withLock } from "../lock.ts";
import { pathIn } from "../paths.ts";
import { isCleanUpDue, knownMarkers } from "../purge/known_markers.ts";
import { SetAsideFailure } from "../remote/rejections.ts";
import { readRemoteState, SilentRemote, throwIfTipRejected } from "../remote/remote_state.ts";
import type { Store, StoredCommit } from "../store.ts";
import type { Task } from "../task.ts";
import type { View } from "../view.ts";
import { drainOutboxes, leaveInOutbox } from "./outbox.ts";
import {
  enqueue,
  newOperation,
  operationFiles,
  type QueuedOperation,
  queueFolder,
  readReady,
  readSetAside,
} from "./queue.ts";
import { dataBranches, localTips, readBranch, readPending } from "./read_branch.ts";
import { acceptedTip, readSnapshot, viewOf } from "./snapshot.ts";
import { snapshotPath } from "./snapshot_cache.ts";

/** Every command opens a store, and those that only read should not load the code that commits and pushes. */
const loadPublisher = ({ server }: Clone) =>
  server === undefined ? import("./publisher.ts") : import("../server/send.ts");
/** The code that talks to a remote is large, and a read soon after a fetch needs none of it. */
const loadFetcher = ({ server }: Clone) =>
  server === undefined ? import("../remote/accept_tips.ts") : import("../server/copy.ts");
/** Only a checkout that reaches a team server with a token needs these. */
const loadServerCopy = () => import("../server/copy.ts");
const loadServerRules = () => import("../server/send.ts");

const EDIT_LOCK_WAIT_MS = 60_000;

export class BranchStore implements Store {
  readonly clone: Clone;
  readonly name: string;
  readonly repository: Repository;
  readonly scratch: string;
  readonly worktree = undefined;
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

  async others(): Promise<Store[]> {
    const names = await dataBranches(this.clone);
    return names.filter((name) => name !== this.name).map((name) => new BranchStore(this.clone, name));
  }

  async isOnlyOnRemote(): Promise<boolean> {
    const { clone, name } = this;
    if (clone.remote === undefined || acceptedTip(clone, name) === undefined) return false;
    const seenByUsersGit = await dataBranchTips(clone.repository, clone.remote);
    return [...await dataBranches(clone), ...seenByUsersGit.keys()].every((each) => each === name);
  }

  reopen(): Store {
    const { remote, outage } = this.clone;
    const clone = openClone(this.repository, remote);
    // The outage is carried over, so that one command does not wait for a silent remote twice.
    if (outage?.error instanceof SilentRemote && clone.remote === remote) clone.outage = outage;
    return new BranchStore(clone, this.name);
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
    const collectionFiles = Object.entries(snapshot?.objects ?? {})
      .filter(([path]) => isCollectionName(fileName(path) ?? ""));
    const edits = visible.filter(({ operation }) => operation.kind === "edit");
    return [...collectionFiles, ...edits.map(({ operation }) => operation.id)].join();
  }

  async read(scope?: FileScope): Promise<View> {
    const { clone, name } = this;
    const stillInOutbox = await this.#collectIntoQueue();
    const view = await readBranch(clone, name, scope, stillInOutbox);
    if (view.live.page !== NO_RECORDS.page) return view;
    throwIfTipRejected(clone, name);
    // The branch may have been retired, and merged into another, since this store was opened.
    const successor = readRemoteState(clone).heirs?.[name];
    if (successor !== undefined && (await dataBranches(clone)).includes(successor)) {
      return readBranch(clone, successor, scope);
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

  async readQuestionsUnchecked(): Promise<Records["questions"]> {
    const view = await this.read();
    const records = await view.including("all");
    return records.questions;
  }

  async readImage(path: string): Promise<Uint8Array | undefined> {
    const { snapshot, visible } = await readPending(this.clone, this.name);
    let object = snapshot?.objects[path];
    for (const { operation } of visible) {
      const { images, files } = changeOf(operation);
      if (images?.[path] !== undefined) return fromBase64(images[path]);
      object ??= files?.[path]?.object;
    }
    if (this.clone.server !== undefined) {
      return (await loadServerCopy()).downloadImage(this.clone, this.name, path);
    }
    if (object === undefined) return undefined;
    const contents = await readFiles(this.clone.dataRepository, [[path, { object }]]);
    return contents.get(path);
  }

  async check(): Promise<readonly string[]> {
    const { clone, name } = this;
    const snapshot = await readSnapshot(clone, name);
    if (snapshot !== undefined) {
      // Only a check needs the schemas of all the files here.
      const commits = await import("./commits.ts");
      // This throws if the commit's files are invalid.
      await commits.readAllRecords(clone.dataRepository, snapshot.commit);
    }
    const problem = clone.remote === undefined ? undefined : readRemoteState(clone).problems?.[name];
    return problem?.code === "invalid-branch" ? problem.message.split("\n") : [];
  }

  hasQueued(): boolean {
    return readReady(this.clone).length > 0;
  }

  setAside(): SetAsideReport[] {
    return readSetAside(this.clone).map(reportSetAside);
  }

  purgeMarkers(): PurgeMarkers {
    return knownMarkers(this.clone);
  }

  async record(operations: readonly Operation[]): Promise<void> {
    const { clone, name } = this;
    if (clone.server !== undefined) operations.forEach((await loadServerRules()).refuseForbidden);
    for (const operation of operations) {
      try {
        enqueue(clone, name, operation);
        // A `wait` is only bookkeeping, so no command fails if one is refused.
        if (operation.kind !== "wait") clone.recorded = [...clone.recorded ?? [], operation.id];
      } catch (error) {
        if (!isWriteDenied(error)) throw error;
        // A sandbox has made the git folder read-only. An agent's operation can wait in an outbox instead.
        // The outbox's schemas are needed only then.
        const outboxCheck = await import("./outbox_check.ts");
        const isAllowed = outboxCheck.outboxProblems(operation).length === 0;
        if (!isAllowed || !leaveInOutbox(clone, name, operation)) throw error;
      }
    }
  }

  async edit({ scope, about = [], decide }: Change, task: Task): Promise<void> {
    const queueEdit = async () => {
      const view = await this.read(scope);
      const before = await view.including(about);
      const after = decide(before, task.progress);
      if (after === before) return;
      await this.record([newOperation({ kind: "edit", delta: deltaBetween(before, after) })]);
    };
    try {
      if (this.clone.remote === undefined) {
        await this.editExclusively({ subject: "edit", scope, about, decide }, task);
      } else {
        const options = { waitMs: EDIT_LOCK_WAIT_MS, signal: task.signal };
        await withLock(pathIn(this.scratch, "edit.lock"), "the records", queueEdit, options);
      }
    } catch (error) {
      // In a read-only sandbox there can be no lock, but the edit may still go to an outbox.
      if (!isWriteDenied(error)) throw error;
      await queueEdit();
    }
  }

  editUnchecked(change: Change, task: Task): Promise<void> {
    // A branch's files are always consistent, since a commit changes them all at once.
    return this.edit(change, task);
  }

  async editExclusively(change: Change, task: Task): Promise<void> {
    await this.#collectIntoQueue();
    // Git reports a read-only folder only in words. This write fails first, with an error code.
    host.writeFile(pathIn(this.scratch, "writable"), "");
    const publisher = await loadPublisher(this.clone);
    await publisher.publishBranch(this.clone, this.name, task, { change });
    await this.#cleanUpAfterPurge(task);
  }

  async refresh(task: Task, maxAgeMs = 0): Promise<void> {
    const { clone } = this;
    const since = Date.now() - maxAgeMs;
    if (clone.remote === undefined || task.isOffline) return this.#cleanUpAfterPurge(task);
    // A time in the future means that the clock has been set back.
    const isRecent = (time = 0) => time > since && time <= Date.now();
    const wasJustFetched = () => isRecent(readRemoteState(clone).fetchedAt);
    const { outage } = readRemoteState(clone);
    if (outage?.isSilence && isRecent(outage.at)) throw new Failure(outage.message, outage);
    if (!wasJustFetched()) {
      const fetching = await loadFetcher(clone);
      await fetching.fetchUnlessDone(clone, task, wasJustFetched);
    }
    await this.#cleanUpAfterPurge(task);
    throwIfTipRejected(clone, this.name);
  }

  async publish(task: Task): Promise<boolean> {
    const { clone } = this;
    const [stillInOutbox] = await this.#collectIntoQueue(task);
    if (stillInOutbox !== undefined) {
      throw new Failure(
        `the git folder cannot be written from here, so this waits in ${stillInOutbox.path}`,
        {
          code: "read-only",
          hint: "Any idd outside the sandbox takes it from there, such as a running viewer or MCP server.",
        },
      );
    }
    if (task.isOffline && clone.remote !== undefined) return false;
    if (operationFiles(queueFolder(clone)).length === 0) return false;
    const recordedIds = clone.recorded?.splice(0) ?? [];
    const publisher = await loadPublisher(clone);
    const hadOperations = await publisher.publishQueue(clone, this.name, task)
      .finally(() => this.#cleanUpAfterPurge(task));
    this.#throwIfSetAside(recordedIds);
    return hadOperations;
  }

  /**
   * Moves into the queue the commits that were made while the clone had no remote, and the operations in outboxes.
   * Returns the operations that could not be moved, as happens inside a sandbox.
   */
  async #collectIntoQueue(task?: Task): Promise<QueuedOperation[]> {
    const { clone } = this;
    if (clone.remote !== undefined && (await localTips(clone)).size > 0) {
      // This happens once, after a local clone has been given a remote.
      const changeRemote = await import("./change_remote.ts");
      await changeRemote.queueLocalCommits(clone);
    }
    return drainOutboxes(clone, task);
  }

  /** Any fetch may have found a purge, after which the purged text must be removed from this clone too. */
  async #cleanUpAfterPurge(task: Task): Promise<void> {
    if (task.isOffline || !isCleanUpDue(this.clone)) return;
    // Purges are rare, and their code is large.
    const cleanup = await import("../purge/cleanup.ts");
    await cleanup.tryCleanUp(this.clone, task);
  }

  /** Throws if the remote has refused one of these operations, whichever process tried to push it. */
  #throwIfSetAside(ids: readonly string[]): void {
    const groups = readSetAside(this.clone).filter(({ refused, dependents }) =>
      [refused, ...dependents].some(({ operation }) => ids.includes(operation.id))
    );
    if (groups.length > 0) throw new SetAsideFailure(groups.map(reportSetAside));
  }
}
