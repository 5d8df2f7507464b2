// The operations that are acknowledged and not yet in a commit that is safe elsewhere: one file each.
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import { type Action, isKnownKind, type Operation } from "../../model/operations/operations.ts";
import {
  divideQueue,
  type RemoteRefusal,
  type SetAside,
  withCorrections,
} from "../../model/operations/set_aside.ts";
import type { Author } from "../../model/records/types.ts";
import type { Clone } from "../clone.ts";
import { exists, readState, replaceFile } from "../files.ts";

export interface QueuedOperation {
  path: string;
  /** The data branch that it is for. */
  branch: string;
  operation: Operation;
  /** Set while the operation is set aside, because the remote refused it. */
  refusal?: RemoteRefusal;
}

export function newOperation(action: Action, actor: Author = {}, now: Date = new Date()): Operation {
  return { ...action, id: host.randomHex(8), actor, time: now.toISOString() };
}

export const queueFolder = ({ folder }: Clone): string => join(folder, "queue");

/** In the order of acknowledgement. */
export function operationFiles(folder: string): string[] {
  return host.listFolder(folder).filter((name) => /^\d+-\w+\.json$/.test(name)).sort();
}

/** A file name that sorts after all in the folders, even if the clock has been set back. */
export function nextFileName(folders: readonly string[], { id }: Operation): string {
  const last = Math.max(...folders.map((folder) => parseInt(operationFiles(folder).at(-1) ?? "0")));
  return `${String(Math.max(Date.now(), last + 1)).padStart(15, "0")}-${id}.json`;
}

export function writeOperation(folder: string, file: string, content: object): void {
  const isNew = !exists(folder);
  replaceFile(join(folder, file), JSON.stringify(content));
  host.syncFolder(folder);
  if (isNew) host.syncFolder(join(folder, ".."));
}

export function enqueue(clone: Clone, branch: string, operation: Operation, file?: string): void {
  const folder = queueFolder(clone);
  writeOperation(folder, file ?? nextFileName([folder], operation), { branch, operation });
}

function readQueueFiles(clone: Clone): QueuedOperation[] {
  return operationFiles(queueFolder(clone)).flatMap((file) => {
    // Another process may have published it since the folder was listed.
    const path = join(queueFolder(clone), file);
    const queued = readState<Omit<QueuedOperation, "path">>(path);
    return queued === undefined ? [] : [{ ...queued, path }];
  });
}

/** Every operation that this version of idd can apply, those that are set aside included. */
export function readQueue(clone: Clone): QueuedOperation[] {
  return readQueueFiles(clone)
    .filter(({ operation }) => isKnownKind(operation?.kind))
    .map((queued) => queued.refusal?.remote === clone.remote ? queued : { ...queued, refusal: undefined });
}

/** The files of operations that a newer idd has queued. They stay until that version publishes them. */
export function unknownOperationFiles(clone: Clone): string[] {
  return readQueueFiles(clone).filter(({ operation }) => !isKnownKind(operation?.kind)).map(({ path }) =>
    path
  );
}

/** The operations that the next push would carry, for any branch. */
export function readReady(clone: Clone): QueuedOperation[] {
  return divideQueue(withCorrections(readQueue(clone))).ready;
}

export function readSetAside(clone: Clone): SetAside<QueuedOperation>[] {
  return divideQueue(withCorrections(readQueue(clone))).setAside;
}

function rewrite({ path, ...content }: QueuedOperation): void {
  if (exists(path)) replaceFile(path, JSON.stringify(content));
}

/** Sets an operation aside, or with no refusal lets it be pushed again. Callers hold the remote's lock. */
export function saveRefusal(queued: QueuedOperation, refusal: RemoteRefusal | undefined): void {
  rewrite({ ...queued, refusal });
}

/** Deletes the refused content that later operations correct or withdraw. It must be gone before those are. */
export function saveCorrections(clone: Clone): void {
  const queue = readQueue(clone);
  const corrected = withCorrections(queue);
  const unchanged = new Set(queue);
  const kept = new Set(corrected.map(({ path }) => path));
  // A correction may take over what a refused question replaces, so the later files are written first.
  for (const queued of corrected.toReversed()) if (!unchanged.has(queued)) rewrite(queued);
  for (const { path } of queue) if (!kept.has(path)) host.remove(path);
}

export function dequeue(clone: Clone, ids: readonly string[]): void {
  const done = new Set(ids.map((id) => `${id}.json`));
  for (const file of ids.length === 0 ? [] : operationFiles(queueFolder(clone))) {
    if (done.has(file.slice(file.indexOf("-") + 1))) host.remove(join(queueFolder(clone), file));
  }
}

/** For work that was done before all that is queued. Queueing the same again adds nothing. */
export function enqueueFirst(clone: Clone, branch: string, action: Action): void {
  const id = host.sha256(JSON.stringify([branch, action])).slice(0, 16);
  enqueue(clone, branch, { ...newOperation(action), id }, `0-${id}.json`);
}

/** The edits that were taken out of the queue, as they would have left the records invalid. */
export function misfitFiles(clone: Clone): string[] {
  const folder = queueFolder(clone);
  return host.listFolder(folder).filter((name) => name.endsWith(".misfit")).map((name) => join(folder, name));
}
