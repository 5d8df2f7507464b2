// Moves queued operations to the data branch where they belong by now. Since an operation was queued, its branch may
// have been retired, or `reconcile` may have moved its question or thought to another branch.
import { basename } from "../../host/path.ts";
import { hasMoved } from "../../model/records/copies.ts";
import { itemIds } from "../../model/records/items.ts";
import type { Clone } from "../clone.ts";
import { exists } from "../files.ts";
import { DATA_PREFIX } from "../git/repository.ts";
import { readRemoteState } from "../remote/remote_state.ts";
import type { View } from "../view.ts";
import { enqueue, type QueuedOperation, readQueue } from "./queue.ts";
import { dataBranches, readBranch } from "./read_branch.ts";

/** Returns the branch if it exists, else the one that it was merged into, and else the default branch's. */
function currentBranchFor(clone: Clone, original: string, existing: readonly string[]): string {
  const { heirs = {} } = readRemoteState(clone);
  const visited = new Set<string>();
  let branch = original;
  while (!existing.includes(branch) && !visited.has(branch)) {
    visited.add(branch);
    const fallback = clone.defaultBranch === undefined ? branch : DATA_PREFIX + clone.defaultBranch;
    branch = heirs[branch] ?? fallback;
  }
  return branch;
}

/** Rewrites the queue's files whose branch has to change. They keep their names, and so their order. */
export async function redirectQueue(clone: Clone): Promise<void> {
  const queue = readQueue(clone);
  if (queue.length === 0) return;
  const names = await dataBranches(clone, queue);
  const views = new Map<string, View>();
  const holdsItem = async (name: string, id: string) => {
    if (!views.has(name)) views.set(name, await readBranch(clone, name));
    const records = await views.get(name)!.including([id]);
    return itemIds(records).includes(id) && !hasMoved({ name, records, id });
  };
  const destinationOf = async ({ branch, operation }: QueuedOperation) => {
    const expected = currentBranchFor(clone, branch, names);
    if (!("item" in operation) || names.length < 2) return expected;
    for (const name of [expected, ...names]) {
      if (await holdsItem(name, operation.item)) return name;
    }
    return expected;
  };
  for (const queued of queue) {
    const destination = await destinationOf(queued);
    // Another process may have published the operation meanwhile.
    if (destination !== queued.branch && exists(queued.path)) {
      enqueue(clone, destination, queued.operation, basename(queued.path));
    }
  }
}
