// Records are permanent, so what a commit merely deleted or changed is queued again. Only a purge removes one.
import { deltaBetween } from "../../model/merge/delta.ts";
import { NO_RECORDS } from "../../model/format/files.ts";
import { imagesIn, isImagePath } from "../../model/records/images.ts";
import { itemIds, partitionItems } from "../../model/records/items.ts";
import { sameVerdict } from "../../model/records/options.ts";
import { withoutMarked } from "../../model/operations/purging.ts";
import { isSealedPath } from "../../model/format/sealing.ts";
import { States } from "../../model/records/states.ts";
import type { Records } from "../../model/records/types.ts";
import type { Clone } from "../clone.ts";
import { knownMarkers } from "../purge/known_markers.ts";
import { enqueue, newOperation } from "./queue.ts";
import { type Snapshot, viewOf } from "./snapshot.ts";

/** The items that `after` lacks, or whose answer or replacement it lacks. */
function droppedItems(before: Records, after: Records): Set<string> {
  const present = new Set(itemIds(after));
  const isReplaced = (records: Records, id: string) => States.of(records).replacement(id) !== undefined;
  return new Set(
    itemIds(before).filter((id) => {
      const answer = before.answers.get(id);
      const lostAnswer = answer !== undefined && !sameVerdict(answer, after.answers.get(id));
      return !present.has(id) || lostAnswer || (isReplaced(before, id) && !isReplaced(after, id));
    }),
  );
}

/** Queues the records and images that `known` has and `next` lacks, except the purged ones. */
export async function restoreDropped(
  clone: Clone,
  name: string,
  known: Snapshot,
  next: Snapshot,
): Promise<void> {
  const lostPaths = Object.keys(known.objects).filter((path) =>
    (isSealedPath(path) || isImagePath(path)) && next.objects[path] !== known.objects[path]
  );
  const held = await (await viewOf(clone, name, known)).including(lostPaths.length > 0 ? "all" : []);
  const nextView = await viewOf(clone, name, next);
  const after = await nextView.including(lostPaths.length > 0 ? "all" : itemIds(held));
  // Nearly always nothing is lost, and then the markers need not be read.
  if (lostPaths.length === 0 && droppedItems(held, after).size === 0) return;

  const before = withoutMarked(held, knownMarkers(clone));
  const dropped = droppedItems(before, after);
  const images = imagesIn(before);
  const lostImages = lostPaths.filter((path) => images.has(path));
  if (dropped.size === 0 && lostImages.length === 0) return;
  const [records] = partitionItems(before, 1, (id) => dropped.has(id) ? 0 : undefined);
  const delta = deltaBetween(NO_RECORDS, { ...records!, claims: NO_RECORDS.claims });
  const files = Object.fromEntries(
    lostImages.map((path) => [path, { mode: "100644", object: known.objects[path]! }]),
  );
  enqueue(clone, name, newOperation({ kind: "edit", delta, files }));
}
