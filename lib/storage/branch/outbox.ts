// An agent's sandbox may make the git folder read-only, so that idd cannot write to the queue. The agent's operations
// then wait in "outboxes", until an idd outside the sandbox moves them to the queue. Each operation is written to
// every outbox that allows it, because `git clean` empties the one in the checkout, and a restart the temporary ones.
import { isWriteDenied, systemCode } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { basename, dirname, join } from "../../host/path.ts";
import type { Operation } from "../../model/operations/operations.ts";
import type { Clone } from "../clone.ts";
import { isOwnedByUser, makeIgnoredFolder } from "../files.ts";
import { checkoutFolders } from "../git/repository.ts";
import type { Task } from "../task.ts";
import {
  enqueue,
  nextFileName,
  operationFiles,
  type QueuedOperation,
  queueFolder,
  writeOperation,
} from "./queue.ts";

/** Returns the outbox of the checkout whose top folder is given. */
export const outboxIn = (top: string): string => join(top, ".idd", "outbox");

/** A sandbox and the processes outside it may have different temporary folders, so all the usual ones are used. */
function temporaryOutboxes({ id }: Clone): string[] {
  const folders = [host.env("TMPDIR"), host.env("TEMP"), host.os === "windows" ? undefined : "/tmp"];
  return [...new Set(folders.flatMap((folder) => folder ? [join(folder, `idd-outbox-${id}`)] : []))];
}

const isOwnFolder = (path: string): boolean => isOwnedByUser(path, "folder");

/** Returns the paths of the waiting operations, in order. The copies of one operation have the same file name. */
export function outboxFiles(clone: Clone): string[] {
  if (clone.id === undefined) return [];
  const inCheckouts = checkoutFolders(clone.repository).map(outboxIn).filter((outbox) =>
    isOwnFolder(dirname(outbox))
  );
  const outboxes = [...inCheckouts, ...temporaryOutboxes(clone)].filter(isOwnFolder);
  const paths = outboxes.flatMap((outbox) => operationFiles(outbox).map((file) => join(outbox, file)));
  return paths.sort((a, b) => basename(a) < basename(b) ? -1 : 1);
}

/** Writes an operation to the outboxes. Returns false if none of them could be written. */
export function leaveInOutbox(clone: Clone, branch: string, operation: Operation): boolean {
  const { top } = clone.repository;
  const temporary = temporaryOutboxes(clone);
  const outboxes = top === undefined ? temporary : [outboxIn(top), ...temporary];
  const file = nextFileName([queueFolder(clone), ...outboxes.filter(isOwnFolder)], operation);
  let wasWritten = false;
  for (const outbox of outboxes) {
    try {
      if (temporary.includes(outbox)) host.makeFolder(outbox, 0o700);
      else makeIgnoredFolder(outbox);
      // Another user may have made a folder of this name in the shared temporary folder.
      if (!isOwnFolder(outbox)) continue;
      writeOperation(outbox, file, { clone: clone.id, branch, operation });
      wasWritten = true;
    } catch (error) {
      if (systemCode(error) === undefined) throw error;
    }
  }
  return wasWritten;
}

/** Moves the waiting operations to the queue. Inside the sandbox that fails, and they are returned instead. */
export async function drainOutboxes(clone: Clone, task?: Task): Promise<QueuedOperation[]> {
  const paths = outboxFiles(clone);
  if (paths.length === 0) return [];
  // The outboxes are nearly always empty, so their schemas are loaded only now.
  const outboxCheck = await import("./outbox_check.ts");
  const accepted: QueuedOperation[] = [];
  for (const path of paths) {
    const result = await outboxCheck.readOutboxFile(clone, path);
    if (typeof result === "string") task?.progress(`${path} stays in its outbox: it ${result}`);
    else if (result !== undefined) accepted.push(result);
  }
  try {
    for (const { path, branch, operation } of accepted) enqueue(clone, branch, operation, basename(path));
    for (const { path } of accepted) host.remove(path);
    return [];
  } catch (error) {
    if (!isWriteDenied(error)) throw error;
    const byId = new Map(accepted.map((queued) => [queued.operation.id, queued]));
    return [...byId.values()];
  }
}
