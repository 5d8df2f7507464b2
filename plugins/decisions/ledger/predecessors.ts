// Finds the ledger entries that an entry has replaced, whose files it inherits.
import { type LedgerEntry, referencedIds } from "./entry.ts";

/** Every entry of a ledger is listed in turn, so the ledger is searched only once for all of them. */
const replacedByLedger = new WeakMap<readonly LedgerEntry[], Map<string, LedgerEntry[]>>();

/** Often only one of two entries names the other, so both directions are read. */
function replacedBySuccessorId(all: readonly LedgerEntry[]): Map<string, LedgerEntry[]> {
  const entryById = new Map(all.map((entry) => [entry.id, entry]));
  const replaced = new Map<string, LedgerEntry[]>();
  function add(successorId: string, entry: LedgerEntry | undefined): void {
    if (entry !== undefined) replaced.set(successorId, [...replaced.get(successorId) ?? [], entry]);
  }
  for (const entry of all) {
    for (const id of referencedIds(entry.superseded_by)) add(id, entry);
    for (const id of referencedIds(entry.supersedes)) add(entry.id, entryById.get(id));
  }
  return replaced;
}

/** Returns the entries that this one replaced, then those that they replaced, and so on. */
export function predecessorsOf(entry: LedgerEntry, all: readonly LedgerEntry[]): LedgerEntry[] {
  if (!replacedByLedger.has(all)) replacedByLedger.set(all, replacedBySuccessorId(all));
  const replaced = replacedByLedger.get(all)!;
  const found = new Map([[entry.id, entry]]);
  // A map's iterator also visits what is added meanwhile, and each id only once, so a cycle ends.
  for (const id of found.keys()) {
    for (const earlier of replaced.get(id) ?? []) found.set(earlier.id, earlier);
  }
  return [...found.values()].slice(1);
}
