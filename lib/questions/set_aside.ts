// Listing the changes that the remote has refused, trying one again, and discarding one.
import { Refusal } from "../errors.ts";
import { host } from "../host/mod.ts";
import { reportSetAside, type SetAside } from "../model/operations/set_aside.ts";
import type { SetAsideReport } from "../model/records/set_aside_report.ts";
import { BranchStore } from "../storage/branch/branch_store.ts";
import { type Clone, openClone } from "../storage/clone.ts";
import { type QueuedOperation, readSetAside, saveCorrections, saveRefusal } from "../storage/branch/queue.ts";
import { withRemoteLock } from "../storage/remote/remote.ts";
import type { Store } from "../storage/store.ts";
import { onlyMatch } from "../project/find.ts";
import type { Caller } from "../project/caller.ts";
import { type Publication, publish } from "../sync/publish.ts";

export type SetAsideAction = "retry" | "discard";

/** What the clone has set aside, on any branch. Uses no network. */
export function listSetAside({ repository }: Pick<Store, "repository">): SetAsideReport[] {
  return repository === undefined ? [] : readSetAside(openClone(repository)).map(reportSetAside);
}

/** `prefix` starts the id of the operation, or of an item that it is about. */
function findSetAside(clone: Clone | undefined, prefix: string): SetAside<QueuedOperation> {
  const all = clone === undefined ? [] : readSetAside(clone);
  const matches = all.map(reportSetAside).filter(({ id, items }) =>
    [id, ...items].some((each) => each.toLowerCase().startsWith(prefix.toLowerCase()))
  );
  const id = onlyMatch(new Map(matches.map(({ id, kind }) => [id, kind])), prefix);
  const found = all.find(({ refused }) => refused.operation.id === id);
  if (found !== undefined) return found;
  throw new Refusal(`nothing that is set aside has an id that starts with ${prefix}`, {
    code: "unknown-id",
    hint: "It may have been published, corrected or discarded since.",
  });
}

/**
 * Tries a refused change again, or deletes it. Either way the changes that waited with it are published next. Those
 * that are about a discarded question have nothing to apply to, and so publish nothing.
 */
export async function resolveSetAside(
  { repository }: Pick<Store, "repository">,
  caller: Caller,
  prefix: string,
  action: SetAsideAction,
): Promise<Publication & { id: string }> {
  const opened = repository && openClone(repository);
  const { branch, operation: { id } } = findSetAside(opened, prefix).refused;
  const clone = opened!;
  // The publisher rewrites the same files, under this lock.
  await withRemoteLock(clone, caller, () => {
    saveCorrections(clone);
    const { refused } = findSetAside(clone, id);
    if (action === "retry") saveRefusal(refused, undefined);
    else host.remove(refused.path);
    return Promise.resolve();
  });
  if (action === "retry") clone.recorded = [id];
  return { id, ...await publish(new BranchStore(clone, branch), caller) };
}
