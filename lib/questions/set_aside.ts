// When the remote refuses a change, for example because a rule finds a secret in it, the publisher sets that change
// aside and publishes the rest. This file lists the changes that are set aside, tries one again, and discards one.
import { Refusal } from "../errors.ts";
import { host } from "../host/mod.ts";
import { reportSetAside } from "../model/operations/set_aside.ts";
import type { SetAsideReport } from "../model/records/set_aside_report.ts";
import { onlyMatch } from "../project/find.ts";
import type { Caller } from "../project/caller.ts";
import { BranchStore } from "../storage/branch/branch_store.ts";
import { type QueuedOperation, readSetAside, saveCorrections, saveRefusal } from "../storage/branch/queue.ts";
import { type Clone, openClone } from "../storage/clone.ts";
import { withRemoteLock } from "../storage/remote/remote.ts";
import type { Store } from "../storage/store.ts";
import { type Publication, publish } from "../sync/publish.ts";

export type SetAsideAction = "retry" | "discard";

/** Lists what the clone has set aside, on any branch. Uses no network. */
export function listSetAside({ repository }: Pick<Store, "repository">): SetAsideReport[] {
  if (repository === undefined) return [];
  return readSetAside(openClone(repository)).map(reportSetAside);
}

function nothingSetAside(prefix: string): Refusal {
  return new Refusal(`nothing that is set aside has an id that starts with ${prefix}`, {
    code: "unknown-id",
    hint: "It may have been published, corrected or discarded since.",
  });
}

/** Finds a refused operation by the start of its own id, or of the id of a question or thought that it is about. */
function findRefused(clone: Clone, prefix: string): QueuedOperation {
  const setAside = readSetAside(clone);
  const startsWithPrefix = (id: string) => id.toLowerCase().startsWith(prefix.toLowerCase());
  const matches = setAside.map(reportSetAside).filter(({ id, items }) =>
    [id, ...items].some(startsWithPrefix)
  );
  const id = onlyMatch(new Map(matches.map(({ id, kind }) => [id, kind])), prefix);
  const found = setAside.find(({ refused }) => refused.operation.id === id);
  if (found === undefined) throw nothingSetAside(prefix);
  return found.refused;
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
  if (repository === undefined) throw nothingSetAside(prefix);
  const clone = openClone(repository);
  const { branch, operation: { id } } = findRefused(clone, prefix);
  // The publisher rewrites the same files under this lock, so the operation is read again inside it.
  await withRemoteLock(clone, caller, () => {
    saveCorrections(clone);
    const refused = findRefused(clone, id);
    if (action === "retry") saveRefusal(refused, undefined);
    else host.remove(refused.path);
    return Promise.resolve();
  });
  // This makes the operation count as this command's own, so that the command fails if it is refused again.
  if (action === "retry") clone.recorded = [id];
  const publication = await publish(new BranchStore(clone, branch), caller);
  return { id, ...publication };
}
