// Changes the status of entries in the ledger (the project's list of recorded decisions), as pure functions.
// Whenever idd changes a status, it keeps the original in `former_status`, so that the change can be undone
// and a later import can still recognise the entry.
import { Refusal } from "../../../lib/api.ts";
import { asList, type LedgerEntry, referencedIds, statusOf, withoutUndefined } from "./entry.ts";

/** Returns the entries with `changed` in the place of the one that has its id. */
export function withEntryUpdated(records: readonly LedgerEntry[], changed: LedgerEntry): LedgerEntry[] {
  return records.map((record) => record.id === changed.id ? changed : record);
}

/** Sets the status, and remembers the original one unless an earlier change already has. */
export function withStatus(decision: LedgerEntry, status: string): LedgerEntry {
  const { former_status = decision.status ?? null } = decision;
  return { ...decision, status, former_status };
}

/** Undoes idd's changes to the status. */
export function withFormerStatus(decision: LedgerEntry): LedgerEntry {
  const { former_status: status, ...rest } = decision;
  return status === undefined ? decision : withoutUndefined({ ...rest, status: status ?? undefined });
}

/**
 * Takes back idd's own supersession of an entry. Successors that the entry named when it was imported stay.
 */
export function withoutLastSuccessor(entry: LedgerEntry): LedgerEntry {
  const { superseded_at: _supersededAt, ...rest } = entry;
  const earlier = asList(rest.superseded_by).slice(0, -1);
  return withoutUndefined({ ...rest, superseded_by: earlier.length > 1 ? earlier : earlier[0] });
}

/**
 * Returns the entry as it was added or imported, before idd superseded it or a person
 * ratified or rejected it.
 */
export function asFirstRecorded(entry: LedgerEntry): LedgerEntry {
  const { ratification: _ratification, ...rest } = withFormerStatus(entry);
  return rest.superseded_at === undefined ? rest : withoutLastSuccessor(rest);
}

/**
 * Returns `old` marked as replaced by `successor`. Throws if another of the `records` has already replaced
 * it, or if the successor is not in force.
 */
export function supersede(
  old: LedgerEntry,
  successor: LedgerEntry,
  now: Date,
  records: readonly LedgerEntry[],
): LedgerEntry {
  if (old.id === successor.id) throw new Refusal(`${old.id} cannot supersede itself`);
  const successorIds = referencedIds(old.superseded_by);
  // If the entry's successor has been purged from the ledger, it may be given a new one.
  if (statusOf(old) === "superseded" && records.some(({ id }) => successorIds.includes(id))) {
    if (successorIds.includes(successor.id)) return old;
    throw new Refusal(`${old.id} is already superseded by ${successorIds.join(", ")}`, {
      code: "superseded",
      hint: "Supersede that one instead.",
    });
  }
  // Only a decision that is in force can replace another. This also rules out cycles.
  const status = statusOf(successor);
  if (status === "superseded" || status === "rejected") {
    throw new Refusal(`${successor.id} is ${status}, so it cannot take the place of ${old.id}`);
  }
  // An ADR that was partly superseded already names a successor.
  const supersededBy = successorIds.length > 0 ? [...asList(old.superseded_by), successor.id] : successor.id;
  return { ...withStatus(old, "superseded"), superseded_by: supersededBy, superseded_at: now.toISOString() };
}
