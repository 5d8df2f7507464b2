// Settled records leave the live files for files that never change, so that a write costs the same at any size.
import { epochMs } from "../records/fields.ts";
import { filesToWrite, FORMAT_FILE, NO_RECORDS, toJson } from "./files.ts";
import { groupsOf, partitionItems, withoutItems } from "../records/items.ts";
import { questionsById } from "../records/questions.ts";
import { States } from "../records/states.ts";
import type { Records } from "../records/types.ts";

export const SEALED_FOLDER = "idd/sealed";

/** The first seal comes beyond this many settled questions and thoughts, and no file holds more. */
const MOST_SETTLED = 200;
/** Later ones come sooner, as every commit holds the live files whole and every clone must hash each version. */
const MOST_SETTLED_LATER = 40;
const SETTLED_KEPT = 10;

export function isSealedPath(path: string): boolean {
  return /^idd\/sealed\/\d{6}-[0-9a-f]{16}\.json$/.test(path);
}

/** Names sort in the order of sealing. */
export function sealedPath(previous: string | undefined, digest: string): string {
  const number = previous === undefined ? 1 : parseInt(previous.slice(SEALED_FOLDER.length + 1)) + 1;
  return `${SEALED_FOLDER}/${String(number).padStart(6, "0")}-${digest.slice(0, 16)}.json`;
}

/** The groups that nobody has anything left to do with, the longest settled first. */
export function settledGroups(records: Records): string[][] {
  const states = States.of(records);
  const questions = questionsById(records);
  const claimed = new Set([...records.claims.keys()].map((key) => key.slice(key.indexOf(":") + 1)));
  const settled = [...groupsOf(records)].flatMap(([last, ids]) => {
    const { handledAt, withdrawnAt } = records.activity.get(last) ?? {};
    const isOver = questions.has(last) ? ["answered", "withdrawn"].includes(states.state(last)) : handledAt;
    if (!isOver || ids.some((id) => records.pending.has(id) || claimed.has(id))) return [];
    return [{ ids, at: epochMs(handledAt ?? withdrawnAt ?? records.answers.get(last)!.time) }];
  });
  return settled.sort((a, b) => a.at - b.at).map(({ ids }) => ids);
}

/** The live records that remain, and the content of each new sealed file. */
export function sealOldest(records: Records, hasSealed = false): { live: Records; sealed: Records[] } {
  const most = hasSealed ? MOST_SETTLED_LATER : MOST_SETTLED;
  const isSmall = records.questions.length + records.thoughts.length <= most;
  const settled = isSmall ? [] : settledGroups(records);
  if (settled.length <= most) return { live: records, sealed: [] };
  const oldest = settled.slice(0, -SETTLED_KEPT);
  const files = new Map(oldest.flatMap((ids, at) => ids.map((id) => [id, Math.floor(at / MOST_SETTLED)])));
  return {
    live: withoutItems(records, new Set(files.keys())),
    sealed: partitionItems(records, Math.ceil(oldest.length / MOST_SETTLED), (id) => files.get(id)),
  };
}

/** A sealed file has a member for each file that its records came from, in that file's form. */
export function sealedContent(records: Records): object {
  const files = [...filesToWrite(NO_RECORDS, records)].filter(([name]) => name !== FORMAT_FILE);
  return Object.fromEntries(files.map(([name, content]) => [name, toJson(content)]));
}
