// Sealing moves settled records out of the live files, which every commit rewrites, into files that never change.
// This keeps the cost of a write the same however large the questionnaire grows. A question or thought is settled
// once nobody has anything left to do with it.
import { epochMs } from "../records/fields.ts";
import { filesToWrite, FORMAT_FILE, NO_RECORDS, toJson } from "./files.ts";
import { groupsOf, itemIdOfKey, partitionItems, withoutItems } from "../records/items.ts";
import { questionsById } from "../records/questions.ts";
import { States } from "../records/states.ts";
import type { Records } from "../records/types.ts";

export const SEALED_FOLDER = "idd/sealed";

/** The first sealing happens beyond this many settled questions and thoughts. No sealed file holds more. */
const MAX_SETTLED = 200;
/** Later sealings happen sooner, because every clone must hash each version of the live files. */
const MAX_SETTLED_LATER = 40;
/** This many of the most recently settled stay in the live files. */
const SETTLED_KEPT = 10;

export function isSealedPath(path: string): boolean {
  return /^idd\/sealed\/\d{6}-[0-9a-f]{16}\.json$/.test(path);
}

/** Returns the path of the sealed file that follows `previous`. The names sort in the order of sealing. */
export function sealedPath(previous: string | undefined, digest: string): string {
  const number = previous === undefined ? 1 : parseInt(previous.slice(SEALED_FOLDER.length + 1)) + 1;
  return `${SEALED_FOLDER}/${String(number).padStart(6, "0")}-${digest.slice(0, 16)}.json`;
}

/** Returns the ids of the settled items, in groups that must be sealed together, the longest settled first. */
export function settledGroups(records: Records): string[][] {
  const states = States.of(records);
  const questions = questionsById(records);
  const claimed = new Set([...records.claims.keys()].map(itemIdOfKey));
  const settled = [...groupsOf(records)].flatMap(([last, ids]) => {
    const { handledAt, withdrawnAt } = records.activity.get(last) ?? {};
    const isOver = questions.has(last) ? ["answered", "withdrawn"].includes(states.state(last)) : handledAt;
    if (!isOver || ids.some((id) => records.pending.has(id) || claimed.has(id))) return [];
    return [{ ids, at: epochMs(handledAt ?? withdrawnAt ?? records.answers.get(last)!.time) }];
  });
  return settled.sort((a, b) => a.at - b.at).map(({ ids }) => ids);
}

/** Seals records if enough are settled. Returns the live records that remain, and those of each new sealed file. */
export function sealOldest(records: Records, hasSealed = false): { live: Records; sealed: Records[] } {
  const limit = hasSealed ? MAX_SETTLED_LATER : MAX_SETTLED;
  const isSmall = records.questions.length + records.thoughts.length <= limit;
  const settled = isSmall ? [] : settledGroups(records);
  if (settled.length <= limit) return { live: records, sealed: [] };
  const oldest = settled.slice(0, -SETTLED_KEPT);
  const fileNumbers = new Map<string, number>();
  oldest.forEach((ids, position) => {
    for (const id of ids) fileNumbers.set(id, Math.floor(position / MAX_SETTLED));
  });
  return {
    live: withoutItems(records, new Set(fileNumbers.keys())),
    sealed: partitionItems(records, Math.ceil(oldest.length / MAX_SETTLED), (id) => fileNumbers.get(id)),
  };
}

/** Returns a sealed file's JSON. It has a member for each file that its records came from, in that file's form. */
export function sealedContent(records: Records): object {
  const files = [...filesToWrite(NO_RECORDS, records)].filter(([name]) => name !== FORMAT_FILE);
  return Object.fromEntries(files.map(([name, content]) => [name, toJson(content)]));
}
