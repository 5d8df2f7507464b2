// Reads a data branch as this clone knows it: the snapshot of its last accepted commit, with the queue of unpublished
// operations applied.
import { Failure } from "../../errors.ts";
import { changeOf, type FileScope } from "../../model/operations/operations.ts";
import {
  divideQueue,
  reportSetAside,
  type SetAside,
  staysInView,
  withCorrections,
} from "../../model/operations/set_aside.ts";
import type { Records } from "../../model/records/types.ts";
import { type Clone, LOCAL_REFS } from "../clone.ts";
import { readRefs } from "../git/repository.ts";
import { View } from "../view.ts";
import { type QueuedOperation, readQueue } from "./queue.ts";
import { acceptedNames, readSnapshot, viewOf } from "./snapshot.ts";
import type { Snapshot } from "./snapshot_cache.ts";

/** Returns the tip of each data branch that was committed to while the clone had no remote. */
export async function localTips({ dataRepository }: Clone): Promise<Map<string, string>> {
  const refs = await readRefs(dataRepository, LOCAL_REFS);
  return new Map([...refs].map(([name, commit]) => [decodeURIComponent(name), commit]));
}

/** Returns the names of all data branches, including any that so far exist only as an operation in the queue. */
export async function dataBranches(
  clone: Clone,
  queue: readonly QueuedOperation[] = readQueue(clone),
): Promise<string[]> {
  const creations = queue.filter(({ operation }) =>
    operation.kind === "edit" && "page" in operation.delta.after
  );
  const committed = [...acceptedNames(clone), ...(await localTips(clone)).keys()];
  return [...new Set([...committed, ...creations.map(({ branch }) => branch)])].sort();
}

/** A branch's snapshot, and the queued operations that it does not hold yet. */
export interface PendingBranch {
  snapshot: Snapshot | undefined;
  /** The operations that are ready to be published. */
  queued: QueuedOperation[];
  /** The operations that the remote has refused, each with the later ones that depend on it. */
  setAside: SetAside<QueuedOperation>[];
  /** The operations whose effect readers see: those that are ready, and some that are set aside. */
  visible: QueuedOperation[];
}

/** Reads the snapshot and the queue as they were at one moment. It takes no lock. */
export async function readPending(clone: Clone, name: string): Promise<PendingBranch> {
  let snapshot = await readSnapshot(clone, name);
  while (true) {
    const operations = withCorrections(readQueue(clone)).filter(({ branch, operation }) =>
      branch === name && !snapshot?.applied.includes(operation.id)
    );
    // An operation leaves the queue only after the snapshot has moved on. So if it has not, none was missed.
    const latest = await readSnapshot(clone, name);
    if (latest?.commit === snapshot?.commit) {
      const { ready, setAside } = divideQueue(operations);
      const readySet = new Set(ready);
      const visible = operations.filter((queued) => readySet.has(queued) || staysInView(queued.operation));
      return { snapshot, queued: ready, setAside, visible };
    }
    snapshot = latest;
  }
}

export interface ApplyOptions {
  /** Receives the remarks that operations make for the user. */
  remark?(text: string): void;
  /** Is called for a "misfit", which is an edit that would leave the records invalid. Such an edit is skipped. */
  onMisfit?(queued: QueuedOperation, reason: Failure): void;
}

/** Returns the view after the operations have been applied in order. */
export async function applyQueued(
  start: View,
  queue: readonly QueuedOperation[],
  options: ApplyOptions = {},
): Promise<View> {
  let view = start;
  for (const queued of queue) {
    const change = changeOf(queued.operation);
    try {
      view = await view.after(change, options.remark);
    } catch (error) {
      if (!(error instanceof Failure) || error.code !== "misfit") throw error;
      options.onMisfit?.(queued, error);
    }
  }
  return view;
}

/** Reads a branch with its unpublished operations. `inOutbox` are those that could not be moved to the queue. */
export async function readBranch(
  clone: Clone,
  name: string,
  scope: FileScope = "core",
  inOutbox: readonly QueuedOperation[] = [],
): Promise<View> {
  const { snapshot, visible, setAside } = await readPending(clone, name);
  const operations = [...visible, ...inOutbox.filter(({ branch }) => branch === name)];
  const view = await applyQueued(await viewOf(clone, name, snapshot, scope), operations);
  return setAside.length === 0 ? view : new View(view.live, view.source, setAside.map(reportSetAside));
}

/** Reads all of a branch's records, with the sealed ones, plugins' collections and the unpublished operations. */
export async function readWholeBranch(clone: Clone, name: string): Promise<Records> {
  const view = await readBranch(clone, name, "all");
  return view.including("all");
}
