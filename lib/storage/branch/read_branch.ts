// A data branch as this clone knows it: its snapshot, with the queue applied.
import { Failure } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { basename } from "../../host/path.ts";
import { hasMoved } from "../../model/records/copies.ts";
import { itemIds } from "../../model/records/items.ts";
import { changeOf, type Scope } from "../../model/operations/operations.ts";
import {
  divideQueue,
  reportSetAside,
  type SetAside,
  staysInView,
  withCorrections,
} from "../../model/operations/set_aside.ts";
import { type Clone, LOCAL_REFS, readRemoteState } from "../clone.ts";
import { DATA_PREFIX, readRefs } from "../git/repository.ts";
import { enqueue, type QueuedOperation, readQueue } from "./queue.ts";
import { acceptedNames, readSnapshot, type Snapshot, viewOf } from "./snapshot.ts";
import { View } from "../view.ts";

/** By data branch, the tips of a clone that publishes nothing. */
export async function localTips({ dataRepository }: Clone): Promise<Map<string, string>> {
  return new Map(
    [...await readRefs(dataRepository, LOCAL_REFS)].map((
      [name, commit],
    ) => [decodeURIComponent(name), commit]),
  );
}

/** Every questionnaire, those that exist only in the queue so far included. */
export async function dataBranches(
  clone: Clone,
  queue: readonly QueuedOperation[] = readQueue(clone),
): Promise<string[]> {
  const starting = queue.filter(({ operation }) =>
    operation.kind === "edit" && "page" in operation.delta.after
  );
  const committed = [...acceptedNames(clone), ...(await localTips(clone)).keys()];
  return [...new Set([...committed, ...starting.map(({ branch }) => branch)])].sort();
}

export interface PendingBranch {
  snapshot: Snapshot | undefined;
  /** The operations that are ready to be published. */
  queued: QueuedOperation[];
  setAside: SetAside<QueuedOperation>[];
  /** The operations whose effect readers see: those that are ready, and some that are set aside. */
  visible: QueuedOperation[];
}

/** The snapshot and the operations that it lacks, as they stood together. */
export async function readPending(clone: Clone, name: string): Promise<PendingBranch> {
  for (let snapshot = await readSnapshot(clone, name);;) {
    const all = withCorrections(readQueue(clone)).filter(({ branch, operation }) =>
      branch === name && !snapshot?.applied.includes(operation.id)
    );
    // An operation leaves the queue only after the snapshot has moved on.
    const now = await readSnapshot(clone, name);
    if (now?.commit === snapshot?.commit) {
      const { ready, setAside } = divideQueue(all);
      const isReady = new Set(ready);
      const visible = all.filter((queued) => isReady.has(queued) || staysInView(queued.operation));
      return { snapshot, queued: ready, setAside, visible };
    }
    snapshot = now;
  }
}

export interface ApplyOptions {
  remark?(text: string): void;
  /** Hears of an edit that would leave the records invalid, and is passed over. */
  onMisfit?(queued: QueuedOperation, reason: Failure): void;
}

export async function applyQueued(
  view: View,
  queue: readonly QueuedOperation[],
  how: ApplyOptions = {},
): Promise<View> {
  for (const queued of queue) {
    view = await view.after(changeOf(queued.operation), how.remark).catch((error) => {
      if (!(error instanceof Failure) || error.code !== "misfit") throw error;
      how.onMisfit?.(queued, error);
      return view;
    });
  }
  return view;
}

export async function readBranch(
  clone: Clone,
  name: string,
  scope: Scope = "core",
  inOutbox: readonly QueuedOperation[] = [],
): Promise<View> {
  const { snapshot, visible, setAside } = await readPending(clone, name);
  const all = [...visible, ...inOutbox.filter(({ branch }) => branch === name)];
  const view = await applyQueued(await viewOf(clone, name, snapshot, scope), all);
  return setAside.length === 0 ? view : new View(view.live, view.source, setAside.map(reportSetAside));
}

/** The branch itself, or the one that has taken its place. */
function heirOf(clone: Clone, branch: string, names: readonly string[]): string {
  const { heirs = {} } = readRemoteState(clone);
  for (const seen = new Set<string>(); !names.includes(branch) && !seen.has(branch);) {
    seen.add(branch);
    branch = heirs[branch] ??
      (clone.defaultBranch === undefined ? branch : DATA_PREFIX + clone.defaultBranch);
  }
  return branch;
}

/** Sends each operation where it belongs by now: its branch may have been retired, or its item moved by `reconcile`. */
export async function redirectQueue(clone: Clone): Promise<void> {
  const queue = readQueue(clone);
  const names = queue.length === 0 ? [] : await dataBranches(clone, queue);
  const views = new Map<string, View>();
  const isHome = async (name: string, id: string) => {
    if (!views.has(name)) views.set(name, await readBranch(clone, name));
    const records = await views.get(name)!.including([id]);
    return itemIds(records).includes(id) && !hasMoved({ name, records, id });
  };
  const destinationOf = async ({ branch, operation }: QueuedOperation) => {
    const heir = heirOf(clone, branch, names);
    if (!("item" in operation) || names.length < 2) return heir;
    for (const name of [heir, ...names]) if (await isHome(name, operation.item)) return name;
    return heir;
  };
  for (const queued of queue) {
    const branch = await destinationOf(queued);
    const { path, operation } = queued;
    if (branch !== queued.branch && host.stat(path)) enqueue(clone, branch, operation, basename(path));
  }
}
