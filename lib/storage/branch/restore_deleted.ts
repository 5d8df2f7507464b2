// Records are permanent, and only a purge removes one. So if a fetched commit has merely deleted or changed a record,
// as a push with plain git might, this module queues an edit that puts it back.
import { NO_RECORDS } from "../../model/format/files.ts";
import { isSealedPath } from "../../model/format/sealing.ts";
import { deltaBetween } from "../../model/merge/delta.ts";
import { withoutMarked } from "../../model/operations/purging.ts";
import { imagesIn, isImagePath } from "../../model/records/images.ts";
import { itemIds, partitionItems } from "../../model/records/items.ts";
import { sameVerdict } from "../../model/records/options.ts";
import { States } from "../../model/records/states.ts";
import type { Records } from "../../model/records/types.ts";
import type { Clone } from "../clone.ts";
import { FILE_MODE } from "../git/objects.ts";
import { knownMarkers } from "../purge/known_markers.ts";
import { enqueue, newOperation } from "./queue.ts";
import { viewOf } from "./snapshot.ts";
import type { Snapshot } from "./snapshot_cache.ts";

/** Returns the ids of the questions and thoughts that `after` lacks, or whose answer or replacement it lacks. */
function damagedItems(before: Records, after: Records): Set<string> {
  const present = new Set(itemIds(after));
  const isReplaced = (records: Records, id: string) => States.of(records).replacement(id) !== undefined;
  const isDamaged = (id: string) => {
    if (!present.has(id)) return true;
    const answer = before.answers.get(id);
    if (answer !== undefined && !sameVerdict(answer, after.answers.get(id))) return true;
    return isReplaced(before, id) && !isReplaced(after, id);
  };
  return new Set(itemIds(before).filter(isDamaged));
}

/** Queues the records and images that the `known` commit has and the `next` one lacks, except the purged ones. */
export async function restoreDropped(
  clone: Clone,
  name: string,
  known: Snapshot,
  next: Snapshot,
): Promise<void> {
  // Sealed files and images never change, so any difference in one is a loss.
  const lostPaths = Object.keys(known.objects).filter((path) =>
    (isSealedPath(path) || isImagePath(path)) && next.objects[path] !== known.objects[path]
  );
  const hasLostFiles = lostPaths.length > 0;
  const knownView = await viewOf(clone, name, known);
  const knownRecords = await knownView.including(hasLostFiles ? "all" : []);
  const nextView = await viewOf(clone, name, next);
  const nextRecords = await nextView.including(hasLostFiles ? "all" : itemIds(knownRecords));
  // Nearly always nothing is lost, and then the purge markers need not be read.
  if (!hasLostFiles && damagedItems(knownRecords, nextRecords).size === 0) return;

  const permanent = withoutMarked(knownRecords, knownMarkers(clone));
  const damaged = damagedItems(permanent, nextRecords);
  const images = imagesIn(permanent);
  const lostImages = lostPaths.filter((path) => images.has(path));
  if (damaged.size === 0 && lostImages.length === 0) return;
  const [restored] = partitionItems(permanent, 1, (id) => damaged.has(id) ? 0 : undefined);
  const delta = deltaBetween(NO_RECORDS, { ...restored!, claims: NO_RECORDS.claims });
  const files = Object.fromEntries(
    lostImages.map((path) => [path, { mode: FILE_MODE, object: known.objects[path]! }]),
  );
  enqueue(clone, name, newOperation({ kind: "edit", delta, files }));
}
