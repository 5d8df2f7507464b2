// What the decision index stores, and the one rule for which decisions are in force.
//
// An entry is one version of a decision. There can be several, because the same record can be sealed, live, and on
// several data branches at once. Index files never change, so a decision is ended by a further entry: either a later
// version that has no `decision`, or another decision's entry that `replaces` it.
import type { Decision, IndexedDecision, InternalFacts } from "./decision.ts";

/** After a change to these members, raise `ENTRY_FORMAT` in index/manifest.ts. */
export interface DecisionEntry extends InternalFacts {
  id: string;
  /** The ids of the decisions that this one takes the place of. */
  replaces?: readonly string[];
  /** The ids of the decisions that its record says it replaces, once a person confirms it. */
  wouldReplace?: readonly string[];
  /** Of two versions, the one with more progress counts. With equal progress, the later counts. */
  progress: number;
  /** This is absent if the record is not a decision in force, for example because it was withdrawn. */
  decision?: Decision;
}

/** Returns the entry's decision together with the index's own facts about it. */
export function indexedDecisionOf(
  { decision, namedPaths, implementation, formerIds, sessions }: DecisionEntry,
): IndexedDecision | undefined {
  return decision && { ...decision, namedPaths, implementation, formerIds, sessions };
}

/** Returns one entry for each decision in force. The entries must be given in order, the earliest first. */
export function entriesInForce(entries: readonly DecisionEntry[]): DecisionEntry[] {
  const latestById = new Map<string, DecisionEntry>();
  entries.forEach((entry) => {
    const progressSoFar = latestById.get(entry.id)?.progress ?? 0;
    if (entry.progress >= progressSoFar) latestById.set(entry.id, entry);
  });
  const latest = [...latestById.values()];
  const replacedIds = new Set<string>();
  latest.forEach(({ replaces }) => replaces?.forEach((id) => replacedIds.add(id)));
  return latest.filter(({ id, decision }) => decision !== undefined && !replacedIds.has(id));
}
