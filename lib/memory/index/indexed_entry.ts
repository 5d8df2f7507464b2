// What the decision index finds an entry by: keys for exact lookups, and weighted terms for ranking.
//
// To find decisions by something new, define its key in keys.ts, add it in `keysOf`, and raise `ENTRY_FORMAT` in
// manifest.ts. `DecisionIndex.withKeys` then looks it up.
import type { IndexedRecord } from "../../storage/index/record_index.ts";
import { type DecisionEntry, indexedDecisionOf } from "../decisions/entry.ts";
import type { DescribedEntry } from "../decisions/lazy_entry.ts";
import { citationKey, citationsOf } from "../files/citations.ts";
import { pathKeys } from "../files/path_keys.ts";
import { documentLength, type Terms, weightedTerms } from "../search/terms.ts";
import { branchKey, idKey } from "./keys.ts";

export function toIndexedRecord({ entry, wording }: DescribedEntry): IndexedRecord<DecisionEntry> {
  const terms: Terms = wording ? weightedTerms(wording) : new Map();
  return {
    record: entry,
    keys: new Set(keysOf(entry)),
    frequencies: terms,
    length: entry.decision === undefined ? 0 : documentLength(terms),
    time: timeIfAboutPaths(entry),
  };
}

function keysOf(entry: DecisionEntry): number[] {
  // A lookup of a replaced decision must also find the entry that replaces it.
  const keys = [entry.id, ...entry.replaces ?? []].map(idKey);
  const decision = indexedDecisionOf(entry);
  if (decision === undefined) return keys;
  keys.push(...pathKeys(decision));
  keys.push(...[decision.id, ...decision.formerIds ?? []].flatMap(citationsOf).map(citationKey));
  if (decision.branch !== undefined) keys.push(branchKey(decision.branch));
  return keys;
}

/** The earliest of these times says how far back git's history must be read for renames. */
function timeIfAboutPaths({ decision, namedPaths, implementation }: DecisionEntry): number | undefined {
  if (decision === undefined || (decision.paths ?? namedPaths ?? implementation) === undefined) {
    return undefined;
  }
  // A decision without a date may be older than any rename.
  return Date.parse(decision.time ?? "") || 0;
}
