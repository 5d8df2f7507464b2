// Where an agent's operations wait when its sandbox makes the git folder read-only. Each goes to every place that
// can be written, as `git clean` empties the checkout's and a restart the temporary folder's.
import { isWriteDenied, systemCode } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { basename, dirname, join } from "../../host/path.ts";
import type { Operation } from "../../model/operations/operations.ts";
import type { Clone } from "../clone.ts";
import { isOwnedByUser, makeIgnoredFolder } from "../files.ts";
import { checkoutFolders } from "../git/repository.ts";
import {
  enqueue,
  nextFileName,
  operationFiles,
  type QueuedOperation,
  queueFolder,
  writeOperation,
} from "./queue.ts";
import type { Task } from "../task.ts";

export const outboxIn = (top: string): string => join(top, ".idd", "outbox");

/** A sandbox and the processes outside it need not agree on which the temporary folder is. */
function temporaryOutboxes({ id }: Clone): string[] {
  const bases = [host.env("TMPDIR"), host.env("TEMP"), host.os === "windows" ? undefined : "/tmp"];
  return [...new Set(bases.flatMap((base) => base ? [join(base, `idd-outbox-${id}`)] : []))];
}

/** The files that wait, in order. The copies of one operation have one name. */
export function outboxFiles(clone: Clone): string[] {
  if (clone.id === undefined) return [];
  const inCheckouts = checkoutFolders(clone.repository).map(outboxIn).filter((folder) =>
    isOwnedByUser(dirname(folder), "folder")
  );
  return [...inCheckouts, ...temporaryOutboxes(clone)].filter((folder) => isOwnedByUser(folder, "folder"))
    .flatMap((folder) => operationFiles(folder).map((file) => join(folder, file)))
    .sort((a, b) => basename(a) < basename(b) ? -1 : 1);
}

/** Gives whether any place could be written. */
export function leaveInOutbox(clone: Clone, branch: string, operation: Operation): boolean {
  const { top } = clone.repository;
  const temporary = temporaryOutboxes(clone);
  const folders = [...top === undefined ? [] : [outboxIn(top)], ...temporary];
  const file = nextFileName(
    [queueFolder(clone), ...folders.filter((each) => isOwnedByUser(each, "folder"))],
    operation,
  );
  return folders.filter((folder) => {
    try {
      if (temporary.includes(folder)) host.makeFolder(folder, 0o700);
      else makeIgnoredFolder(folder);
      if (isOwnedByUser(folder, "folder")) {
        writeOperation(folder, file, { clone: clone.id, branch, operation });
      }
      return isOwnedByUser(folder, "folder");
    } catch (error) {
      if (systemCode(error) === undefined) throw error;
    }
  }).length > 0;
}

/** Moves what waits to the queue. Inside the sandbox that fails, and it gives them instead. */
export async function drainOutboxes(clone: Clone, task?: Task): Promise<QueuedOperation[]> {
  const accepted: QueuedOperation[] = [];
  for (const path of outboxFiles(clone)) {
    const found = await (await import("./outbox_check.ts")).readOutboxFile(clone, path);
    if (typeof found === "string") task?.progress(`${path} stays in its outbox: it ${found}`);
    else if (found !== undefined) accepted.push(found);
  }
  try {
    for (const { path, branch, operation } of accepted) enqueue(clone, branch, operation, basename(path));
    for (const { path } of accepted) host.remove(path);
    return [];
  } catch (error) {
    if (!isWriteDenied(error)) throw error;
    return [...new Map(accepted.map((queued) => [queued.operation.id, queued])).values()];
  }
}
