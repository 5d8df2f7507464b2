// People often write "Supersedes ADR-3" in a new ADR (architecture decision record), and leave ADR-3's own file as
// it was. After an import, this marks the older entry as replaced, and undoes that if the newer file takes it back.
import { isInForce, isUndecided, type LedgerEntry, referencedIds, statusOf } from "../ledger/entry.ts";
import { supersede, withFormerStatus, withoutLastSuccessor } from "../ledger/status_changes.ts";

/** An entry whose state changed because of what its successor's file says. */
export interface Replacement {
  id: string;
  successor: string;
}

/** The statuses of an ADR that was once in force. What it replaced does not come back when it ends. */
const ENDED_STATUSES = ["superseded", "replaced", "deprecated", "obsolete", "retired", "archived"];

const isFromAdr = (entry: LedgerEntry): boolean => entry.source_file !== undefined;

/** Returns the ids that an ADR replaces. One that is only proposed, or was rejected, replaces nothing. */
function replacedIds(adr: LedgerEntry | undefined): string[] {
  if (adr === undefined || !isFromAdr(adr)) return [];
  const status = statusOf(adr) ?? "";
  const wasAccepted = isInForce(adr) ? !isUndecided(adr) : ENDED_STATUSES.includes(status);
  return wasAccepted ? referencedIds(adr.supersedes) : [];
}

function canBeReplacedBy(old: LedgerEntry, successor: LedgerEntry): boolean {
  if (!isFromAdr(old) || !isInForce(old)) return false;
  // An ADR that names its successor and is still in force says that only a part of it is replaced.
  if (referencedIds(old.superseded_by).includes(successor.id)) return false;
  // Of two ADRs that each claim to replace the other, neither is believed.
  return !referencedIds(old.supersedes).includes(successor.id);
}

/** Returns the entries that an ADR which is only proposed will replace once it is accepted. */
export function replacedOnceAccepted(adr: LedgerEntry, entries: readonly LedgerEntry[]): LedgerEntry[] {
  if (!isFromAdr(adr) || !isInForce(adr) || !isUndecided(adr)) return [];
  const claimedIds = referencedIds(adr.supersedes);
  return entries.filter((old) => claimedIds.includes(old.id) && canBeReplacedBy(old, adr));
}

/**
 * Returns the entries with the "Supersedes" of each imported ADR applied. `before` is the ledger before the import,
 * and `importedIds` are the ADRs that were just read.
 */
export function applySupersedes(
  before: readonly LedgerEntry[],
  after: readonly LedgerEntry[],
  importedIds: readonly string[],
  now: Date,
): { records: LedgerEntry[]; replaced: Replacement[]; restored: Replacement[] } {
  const formerById = new Map(before.map((entry) => [entry.id, entry]));
  const entryById = new Map(after.map((entry) => [entry.id, entry]));
  const replaced: Replacement[] = [];
  const restored: Replacement[] = [];

  for (const successorId of importedIds) {
    const successor = entryById.get(successorId);
    if (successor === undefined) continue;
    const claimedIds = replacedIds(successor);

    for (const id of replacedIds(formerById.get(successorId))) {
      const old = entryById.get(id);
      if (claimedIds.includes(id) || old?.superseded_at === undefined) continue;
      if (referencedIds(old.superseded_by).at(-1) !== successorId) continue;
      entryById.set(id, withoutLastSuccessor(withFormerStatus(old)));
      restored.push({ id, successor: successorId });
    }

    for (const id of claimedIds) {
      const old = entryById.get(id);
      if (old === undefined || !canBeReplacedBy(old, successor)) continue;
      // Only the id is passed, because `supersede` refuses a successor that has since been replaced itself.
      entryById.set(id, supersede(old, { id: successorId }, now, []));
      replaced.push({ id, successor: successorId });
    }
  }
  return { records: [...entryById.values()], replaced, restored };
}
