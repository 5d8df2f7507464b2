// Counts what a sync has brought into a questionnaire, by comparing it before and after.
//
// Settled records move from the live files into sealed ones, which are slow to read. A record that has only moved must
// not count as new, and sealed files should be read only when they have changed.
import { settledGroups } from "../model/format/sealing.ts";
import { itemIds, withoutItems } from "../model/records/items.ts";
import { questionsById } from "../model/records/questions.ts";
import type { Records } from "../model/records/types.ts";
import type { View } from "../storage/view.ts";

/** How many records of each kind are new. */
export interface Received {
  questions: number;
  answers: number;
  thoughts: number;
  conflicts: number;
}

/** Reads enough of both versions that the difference between their counts is what is new. */
async function comparableRecords(before: View, after: View): Promise<{ earlier: Records; later: Records }> {
  const sealedBefore = before.source?.files.join() ?? "";
  const sealedAfter = after.source?.files.join() ?? "";
  if (sealedBefore === sealedAfter) {
    return { earlier: await before.including(itemIds(after.live)), later: after.live };
  }
  if (sealedAfter.startsWith(sealedBefore)) {
    return { earlier: await before.including("all"), later: await after.including("all") };
  }
  // A rewrite has deleted the old sealed files. Any settled item may have been in them, so those do not count.
  const liveBefore = new Set(itemIds(before.live));
  const uncertain = settledGroups(after.live).flat().filter((id) => !liveBefore.has(id));
  const later = withoutItems(await after.including([...liveBefore]), new Set(uncertain));
  return { earlier: before.live, later };
}

export async function countReceived(before: View, after: View): Promise<Received> {
  const { earlier, later } = await comparableRecords(before, after);
  const increase = (count: (records: Records) => number) => Math.max(count(later) - count(earlier), 0);
  return {
    questions: increase((records) => questionsById(records).size),
    answers: increase((records) => records.answers.size),
    thoughts: increase((records) => records.thoughts.length),
    conflicts: increase((records) => records.conflicts.length),
  };
}
