// The operations that are acknowledged and not yet in a commit that is safe elsewhere: one immutable file each.
import { host } from "../host/mod.ts";
import { join } from "../host/path.ts";
import type { Action, Operation } from "../model/operations.ts";
import type { Author } from "../model/types.ts";
import type { Clone } from "./clone.ts";
import { exists, readState, replaceFile } from "./files.ts";

export interface Queued {
  path: string;
  /** The data branch that it is for. */
  branch: string;
  operation: Operation;
}

/** An id must be unique, not secret, and loading the runtime's cryptography would take a twentieth of a write. */
const randomDigits = (): string => Math.floor(Math.random() * 2 ** 32).toString(16).padStart(8, "0");

export function newOperation(action: Action, actor: Author = {}, now: Date = new Date()): Operation {
  return { ...action, id: randomDigits() + randomDigits(), actor, time: now.toISOString() };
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

export function readQueue(clone: Clone): Queued[] {
  return operationFiles(queueFolder(clone)).flatMap((file) => {
    // Another process may have published it since the folder was listed.
    const path = join(queueFolder(clone), file);
    const queued = readState<Omit<Queued, "path">>(path);
    return queued === undefined ? [] : [{ ...queued, path }];
  });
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

/** The edits that were set aside, as they would have left the records invalid. */
export function misfitFiles(clone: Clone): string[] {
  const folder = queueFolder(clone);
  return host.listFolder(folder).filter((name) => name.endsWith(".misfit")).map((name) => join(folder, name));
}
