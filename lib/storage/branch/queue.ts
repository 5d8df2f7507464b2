// The queue holds the operations that idd has acknowledged, and that are not in a published commit yet. Each is one
// file, which is synced to the disk before its command succeeds. The files' names sort in the order of recording.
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
import { pathIn } from "../paths.ts";

export interface QueuedOperation {
  /** The path of its file. */
  path: string;
  /** The data branch that it is for. */
  branch: string;
  operation: Operation;
  /** Present while the operation is set aside, because the remote has refused it. */
  refusal?: RemoteRefusal;
}

/** Makes an operation from an action, by giving it an id, an author and a time. */
export function newOperation(action: Action, actor: Author = {}, now: Date = new Date()): Operation {
  return { ...action, id: host.randomHex(8), actor, time: now.toISOString() };
}

export const queueFolder = ({ folder }: Clone): string => pathIn(folder, "queue/");

/** Returns the names of the operations' files in the queue's folder or an outbox, oldest first. */
export function operationFiles(folder: string): string[] {
  return host.listFolder(folder).filter((name) => /^\d+-\w+\.json$/.test(name)).sort();
}

/** Returns `<time>-<id>.json`. It sorts after all the files in the folders, even if the clock has been set back. */
export function nextFileName(folders: readonly string[], { id }: Operation): string {
  const lastTimes = folders.map((folder) => parseInt(operationFiles(folder).at(-1) ?? "0"));
  const time = Math.max(Date.now(), Math.max(...lastTimes) + 1);
  return `${String(time).padStart(15, "0")}-${id}.json`;
}

/** Writes an operation's file so that it survives a power failure. */
export function writeOperation(folder: string, file: string, content: object): void {
  const isNewFolder = !exists(folder);
  replaceFile(join(folder, file), JSON.stringify(content));
  host.syncFolder(folder);
  if (isNewFolder) host.syncFolder(join(folder, ".."));
}

/** Adds an operation at the end of the queue, or under the given file name. */
export function enqueue(clone: Clone, branch: string, operation: Operation, file?: string): void {
  const folder = queueFolder(clone);
  writeOperation(folder, file ?? nextFileName([folder], operation), { branch, operation });
}

/** Adds earlier work at the front of the queue. Its id comes from its content, so adding it again changes nothing. */
export function enqueueFirst(clone: Clone, branch: string, action: Action): void {
  const id = host.sha256(JSON.stringify([branch, action])).slice(0, 16);
  enqueue(clone, branch, { ...newOperation(action), id }, `0-${id}.json`);
}

/** Removes the operations with these ids, once a commit holds them. */
export function dequeue(clone: Clone, ids: readonly string[]): void {
  if (ids.length === 0) return;
  const endings = new Set(ids.map((id) => `${id}.json`));
  for (const file of operationFiles(queueFolder(clone))) {
    if (endings.has(file.slice(file.indexOf("-") + 1))) host.remove(join(queueFolder(clone), file));
  }
}

function readQueueFiles(clone: Clone): QueuedOperation[] {
  return operationFiles(queueFolder(clone)).flatMap((file) => {
    const path = join(queueFolder(clone), file);
    const queued = readState<Omit<QueuedOperation, "path">>(path);
    // Another process may have published it since the folder was listed.
    return queued === undefined ? [] : [{ ...queued, path }];
  });
}

/** Returns every operation that this version of idd can apply. A refusal by a former remote no longer counts. */
export function readQueue(clone: Clone): QueuedOperation[] {
  return readQueueFiles(clone)
    .filter(({ operation }) => isKnownKind(operation?.kind))
    .map((queued) => queued.refusal?.remote === clone.remote ? queued : { ...queued, refusal: undefined });
}

/** Returns the operations that the next push would carry, for any branch. */
export function readReady(clone: Clone): QueuedOperation[] {
  return divideQueue(withCorrections(readQueue(clone))).ready;
}

/** Returns the operations that the remote has refused, each with the later ones that depend on it. */
export function readSetAside(clone: Clone): SetAside<QueuedOperation>[] {
  return divideQueue(withCorrections(readQueue(clone))).setAside;
}

/** Returns the paths of the operations that a newer idd has queued. They stay until that version publishes them. */
export function unknownOperationFiles(clone: Clone): string[] {
  const unknown = readQueueFiles(clone).filter(({ operation }) => !isKnownKind(operation?.kind));
  return unknown.map(({ path }) => path);
}

/** Returns the paths of the edits that were taken out of the queue because they would have made the records invalid. */
export function misfitFiles(clone: Clone): string[] {
  const folder = queueFolder(clone);
  return host.listFolder(folder).filter((name) => name.endsWith(".misfit")).map((name) => join(folder, name));
}

function rewriteIfQueued({ path, ...content }: QueuedOperation): void {
  if (exists(path)) replaceFile(path, JSON.stringify(content));
}

/** Sets an operation aside or, with no refusal, lets it be pushed again. The caller must hold the remote's lock. */
export function saveRefusal(queued: QueuedOperation, refusal: RemoteRefusal | undefined): void {
  rewriteIfQueued({ ...queued, refusal });
}

/**
 * Deletes the refused content that later operations correct or withdraw. This must happen before those operations
 * leave the queue, or the content would count again.
 */
export function saveCorrections(clone: Clone): void {
  const queue = readQueue(clone);
  const corrected = withCorrections(queue);
  const unchanged = new Set(queue);
  const keptPaths = new Set(corrected.map(({ path }) => path));
  // A correction may take over what a refused question replaces, so the later files are written first.
  for (const queued of corrected.toReversed()) {
    if (!unchanged.has(queued)) rewriteIfQueued(queued);
  }
  for (const { path } of queue) {
    if (!keptPaths.has(path)) host.remove(path);
  }
}
