// What the index of sealed files holds. Its unit is the group, which is a thought, or a question with all its
// replacements and conflicts. A group is found by its ids, by the digests of its questions, and by its words.
import { questionDocuments, thoughtListings } from "../../model/records/documents.ts";
import { questionDigest } from "../../model/records/ids.ts";
import { groupsOf, partitionItems, type PlainRecords, toPlain } from "../../model/records/items.ts";
import { questionsById } from "../../model/records/questions.ts";
import type { Records } from "../../model/records/types.ts";
import { countWords } from "../../model/search/ranking.ts";
import type { IndexedRecord } from "./record_index.ts";

/** Returns the key of an id or a digest, which is its first 32 bits. `padding` completes one that is shorter. */
export function sealedKey(hex: string, padding = "0"): number {
  return parseInt(hex.slice(0, 8).padEnd(8, padding), 16);
}

/** Splits the records of one sealed file into groups, ready to be indexed. */
export function indexedGroups(records: Records): IndexedRecord<PlainRecords>[] {
  const idsByGroup = [...groupsOf(records).values()];
  const groupById = new Map(idsByGroup.flatMap((ids, number) => ids.map((id) => [id, number])));
  const groups = partitionItems(records, idsByGroup.length, (id) => groupById.get(id));
  return groups.map((group, number) => {
    const digests = [...questionsById(group).values()].map(questionDigest);
    return {
      record: toPlain(group),
      keys: [...idsByGroup[number]!, ...digests].map((hex) => sealedKey(hex)),
      ...countWords([...questionDocuments(group), ...thoughtListings(group)]),
    };
  });
}
