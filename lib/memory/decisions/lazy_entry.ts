// How a source of decisions hands them to the decision index. To index a new kind of record, write a function that
// returns a `LazyEntry` for each record, and call it from index/update.ts.
import { fitOutcome } from "../../model/records/decision_text.ts";
import { clipped } from "../../model/text/text.ts";
import type { Wording } from "../search/wording.ts";
import type { Decision, IndexedDecision } from "./decision.ts";
import type { DecisionEntry } from "./entry.ts";
import { type FileLinks, filesOfLineage } from "./inheritance.ts";

/** An entry that is worked out only if no index file has it yet, because that takes far longer than its version. */
export interface LazyEntry {
  /** This must differ whenever the entry would. */
  version: string;
  describe(): DescribedEntry;
  /** For a plugin's record: its decision with no text cut short. */
  whole?(): IndexedDecision;
}

export interface DescribedEntry {
  entry: DecisionEntry;
  /** The text by which ranking finds the decision. An entry without a decision has none. */
  wording?: Wording;
}

// The index keeps at most this many characters of each text.
const MAX_LENGTHS = { title: 300, reason: 400, context: 200 };
const OUTCOME_ROOM = { answer: 400, note: 2000 };

/**
 * Completes an entry with its decision, cut to the size that the index keeps. `sources` are the links of the records
 * that it was made from or replaces, the latest first.
 */
export function describeDecision(
  entry: DecisionEntry,
  full: IndexedDecision,
  wording: Wording,
  sources: readonly FileLinks[] = [],
): DescribedEntry {
  const { sessions, answer, note, verbatim, ...facts } = full;
  const outcome = fitOutcome({ answer, note, verbatim }, OUTCOME_ROOM) ?? { tooLong: true as const };
  const text = [wording.title, ...wording.options, wording.text].join("\n");
  const { paths, ...links } = filesOfLineage([{ id: full.id, text, paths: full.paths }, ...sources]);
  const decision: Decision = { ...facts, ...outcome, paths };
  decision.title &&= clipped(decision.title, MAX_LENGTHS.title);
  decision.reason &&= clipped(decision.reason, MAX_LENGTHS.reason);
  decision.context &&= clipped(decision.context, MAX_LENGTHS.context);
  return {
    entry: withoutEmptyMembers({ ...entry, decision: withoutEmptyMembers(decision), ...links, sessions }),
    wording,
  };
}

/** `why` can read the whole index, so empty texts and lists are left out of it. A title is always present. */
function withoutEmptyMembers<T extends object>(value: T): T {
  const members = Object.entries(value).filter(([name, member]) => name === "title" || member?.length !== 0);
  return Object.fromEntries(members) as T;
}
