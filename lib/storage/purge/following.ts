// The first half of following a purge that another clone has made. A fetched tip brings new markers, which are hashes
// of the purged records. The clone stores them, and removes those records from its queue. `cleanup.ts` then removes
// them from its branches, caches and git objects.
import { Failure } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { hasMarkers, markerTest, type PurgeMarkers, unknownMarkers } from "../../model/operations/markers.ts";
import { markedIds, markedIdsInAction, purgeAction } from "../../model/operations/purging.ts";
import { allRecordsOf } from "../../model/records/all_records.ts";
import { recordsNamedBy } from "../../model/operations/set_aside.ts";
import type { Records } from "../../model/records/types.ts";
import { misfitFiles, readQueue, saveRefusal } from "../branch/queue.ts";
import { readWholeBranch } from "../branch/read_branch.ts";
import { acceptedNames } from "../branch/snapshot.ts";
import type { Clone } from "../clone.ts";
import { readLine } from "../files.ts";
import { knownMarkers, noteCleanUpDue, rememberMarkers } from "./known_markers.ts";
import { removeDialogs } from "./leftovers.ts";

/** Anybody who can push can write markers, so a clone gives up no more records than this without being asked. */
const MAX_PURGED_UNASKED = 20;

export class TooManyPurged extends Failure {
  constructor({ remote }: Clone, name: string, count: number) {
    super(`${remote}/${name} has purged ${count} records that this clone holds, too many to follow unasked`, {
      code: "purged",
      hint: "Run `idd sync --adopt-remote` to see them. Nothing is removed until you add --yes.",
    });
  }
}

/** Removes the records, and what was done to them, from the operations that are not published. */
export function purgeQueue(clone: Clone, ids: ReadonlySet<string>): void {
  if (ids.size === 0) return;
  for (const queued of readQueue(clone)) {
    const operation = purgeAction(queued.operation, ids);
    if (operation === undefined) {
      host.remove(queued.path);
    } else if (operation !== queued.operation) {
      // The remote's reason may quote the purged text, so it goes too, and the rest gets another try.
      const wasAffected = recordsNamedBy(queued.operation).some((id) => ids.has(id)) ||
        queued.refusal?.adds.some((id) => ids.has(id));
      saveRefusal({ ...queued, operation }, wasAffected ? undefined : queued.refusal);
    }
  }
  for (const path of misfitFiles(clone)) {
    const text = readLine(path) ?? "";
    if ([...ids].some((id) => text.includes(id))) host.remove(path);
  }
}

/** Returns the records of each questionnaire that the clone has accepted, with its queue applied. */
async function heldRecords(clone: Clone): Promise<Records[]> {
  const held: Records[] = [];
  for (const name of acceptedNames(clone)) {
    held.push(await readWholeBranch(clone, name));
  }
  return held;
}

/**
 * Takes on the markers of the remote's branch `name`. This must come before the branch's new tip is accepted, since
 * a queued answer or comment can be recognised only through the old tip's record.
 */
export async function acceptMarkers(
  clone: Clone,
  name: string,
  markers: PurgeMarkers,
  { isConfirmed = false } = {},
): Promise<void> {
  if (!hasMarkers(markers)) return;
  const unknown = unknownMarkers(markers, knownMarkers(clone));
  if (!hasMarkers(unknown)) return;
  const held = await heldRecords(clone);
  const named = new Set(held.flatMap(allRecordsOf).filter(markerTest(unknown)).map(({ id }) => id));
  if (named.size > MAX_PURGED_UNASKED && !isConfirmed) throw new TooManyPurged(clone, name, named.size);
  const ids = new Set([
    ...held.flatMap((records) => [...markedIds(records, unknown)]),
    ...readQueue(clone).flatMap(({ operation }) => [...markedIdsInAction(operation, unknown)]),
  ]);
  if (held.length > 0) noteCleanUpDue(clone);
  for (const records of held) removeDialogs(clone, records, ids);
  purgeQueue(clone, ids);
  rememberMarkers(clone, unknown);
}
