// What the index of sealed files holds: each group of records, by its ids, its digests and its words.
import { questionDocuments, thoughtListings } from "../../model/records/documents.ts";
import { questionDigest } from "../../model/records/ids.ts";
import { groupsOf, partitionItems, type PlainRecords, toPlain } from "../../model/records/items.ts";
import { questionsById } from "../../model/records/questions.ts";
import { MOST_COUNTED, TITLE_WEIGHT } from "../../model/search/ranking.ts";
import type { Records } from "../../model/records/types.ts";
import { wordsOf } from "../../model/text/words.ts";
import type { Indexed } from "./record_index.ts";

/** The first 32 bits of an id or a digest. `fill` completes a shorter start. */
export const keyOf = (hex: string, fill = "0"): number => parseInt(hex.slice(0, 8).padEnd(8, fill), 16);

function wordCounts(group: Records): { counts: Map<string, number>; length: number } {
  const counts = new Map<string, number>();
  const add = (word: string, weight: number) =>
    counts.set(word, Math.min((counts.get(word) ?? 0) + weight, (TITLE_WEIGHT + 1) * MOST_COUNTED));
  let length = 0;
  for (const { title, text } of [...questionDocuments(group), ...thoughtListings(group)]) {
    for (const word of wordsOf(title)) add(word, TITLE_WEIGHT);
    for (const word of wordsOf(text)) add(word, 1);
    length += text.length;
  }
  return { counts, length };
}

export function indexedGroups(records: Records): Indexed<PlainRecords>[] {
  const groups = [...groupsOf(records).values()];
  const places = new Map(groups.flatMap((ids, index) => ids.map((id) => [id, index])));
  return partitionItems(records, groups.length, (id) => places.get(id)).map((group, index) => {
    const digests = [...questionsById(group).values()].map(questionDigest);
    const keys = [...groups[index]!, ...digests].map((hex) => keyOf(hex));
    return { record: toPlain(group), keys, ...wordCounts(group) };
  });
}
