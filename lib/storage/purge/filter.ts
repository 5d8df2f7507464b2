// Keeps purged records out of every new commit, by whatever route they came. The records are recognised by their
// markers, which are the hashes that a purge leaves behind.
import { deltaBetween, sideOf } from "../../model/merge/delta.ts";
import { hasMarkers, type PurgeMarkers } from "../../model/operations/markers.ts";
import { markedIds, markedIdsInAction, purgeAction, purgeRecords } from "../../model/operations/purging.ts";
import { shortId } from "../../model/records/ids.ts";
import type { Records } from "../../model/records/types.ts";
import type { QueuedOperation } from "../branch/queue.ts";
import { acceptedNames } from "../branch/snapshot.ts";
import type { Clone } from "../clone.ts";
import type { View } from "../view.ts";

type Remark = (text: string) => void;

function remarkOn(ids: ReadonlySet<string>, remark: Remark): void {
  remark(`left out, as purged earlier: ${[...ids].map(shortId).join(", ")}`);
}

/**
 * A push to a purged branch fails, and so finds the purge. But an edit or a quotation can carry a record to another
 * branch, where the push would succeed. So the clone must fetch before it publishes one.
 */
export function mayMissPurge(clone: Clone, name: string, queue: readonly QueuedOperation[]): boolean {
  const carriesRecords = queue.some(({ operation }) =>
    operation.kind === "edit" || (operation.kind === "ask" && operation.quotes !== undefined)
  );
  return carriesRecords && acceptedNames(clone).some((other) => other !== name);
}

/** Returns the queue without the purged records that it holds, and without what was done to them. */
export function queueWithoutPurged(
  queue: readonly QueuedOperation[],
  markers: PurgeMarkers,
  remark: Remark,
): readonly QueuedOperation[] {
  if (!hasMarkers(markers)) return queue;
  const ids = new Set(queue.flatMap(({ operation }) => [...markedIdsInAction(operation, markers)]));
  if (ids.size === 0) return queue;
  remarkOn(ids, remark);
  return queue.flatMap((queued) => {
    const operation = purgeAction(queued.operation, ids);
    return operation === undefined ? [] : [{ ...queued, operation }];
  });
}

/** Returns the view without the purged records among those that it has gained since `before`. */
export async function viewWithoutPurged(
  view: View,
  before: Records,
  markers: PurgeMarkers,
  remark: Remark,
): Promise<View> {
  if (!hasMarkers(markers)) return view;
  const ids = markedIds(sideOf(deltaBetween(before, view.live).after), markers);
  if (ids.size === 0) return view;
  remarkOn(ids, remark);
  return await view.after({ subject: "purge", decide: (records) => purgeRecords(records, ids) });
}
