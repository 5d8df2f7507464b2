// Merges imported decisions into the ledger (the project's list of recorded decisions), as a pure function.
// They come from another ledger's JSON or from ADR files (architecture decision records).
//
// A new id is added. An entry that the ledger already has is updated only if its ADR file has changed and the
// entry has not. Any other difference is a conflict, and the ledger's version is kept unless the caller asks
// to overwrite it.
import { type CollectionContent, type Markdown, sameJson } from "../../../lib/api.ts";
import type { AdrEnvironment, IdentifiedAdr } from "../adr/identify.ts";
import { madrText, SHOWN_MEMBERS } from "../adr/madr.ts";
import { ORIGIN_MEMBERS } from "../adr/origin.ts";
import { parseAdr } from "../adr/parse.ts";
import type { LedgerEntry } from "../ledger/entry.ts";
import { asFirstRecorded } from "../ledger/status_changes.ts";
import { asInFile, updateFromAdr, withMembersOf } from "./update_from_adr.ts";

/** What an import did, by the entries' ids. `members` names the members that differ. */
export interface ImportResult {
  added: string[];
  /** The entries that were changed to match what was imported. */
  updated: { id: string; members: string[] }[];
  unchanged: string[];
  /** The entries that were skipped, because they have been purged from the ledger. */
  purged: { id: string; path?: string }[];
  /** The entries that differ from what was imported, and were kept. */
  conflicts: { id: string; members: string[]; path?: string }[];
}

/** What is imported: a JSON ledger's decisions, or ADR files. `members` are a ledger's top-level members. */
export type ImportSource =
  | { decisions: readonly LedgerEntry[]; members: Readonly<Record<string, unknown>> }
  | { adrs: readonly IdentifiedAdr[]; members: Readonly<Record<string, unknown>>; tools: AdrEnvironment };

/** How an import treats the entries that the ledger has, or once had. */
export interface ImportOptions {
  /** The ledger's entries with people's latest answers applied, which is how an export gives them. */
  answered?: readonly LedgerEntry[];
  /** Whether each conflict is settled in favour of what is imported. */
  overwrite?: boolean;
  isPurged?(decision: LedgerEntry): boolean;
}

/** The id under which a conflict in the ledger's own members, such as `schema_version`, is reported. */
const TOP_LEVEL_ID = "(top level)";

/**
 * Lists the members that differ. Null counts as absent, and the members that say where an entry
 * came from are ignored.
 */
function differingMembers(a: LedgerEntry, b: LedgerEntry): string[] {
  const left = new Map(Object.entries(a));
  const right = new Map(Object.entries(b));
  return [...new Set([...left.keys(), ...right.keys()])].filter((member) =>
    !ORIGIN_MEMBERS.includes(member) && !sameJson(left.get(member) ?? null, right.get(member) ?? null)
  );
}

/**
 * Lists the members in which `incoming` differs from the closest of several versions of an entry. With
 * `markdown`, it is also compared with each version as an ADR file would give it back, since a file cannot
 * keep every detail.
 */
export function fewestDifferences(
  versions: readonly LedgerEntry[],
  incoming: LedgerEntry,
  markdown?: Markdown,
): string[] {
  if (versions.some((version) => differingMembers(version, incoming).length === 0)) return [];
  const candidates = [...versions];
  if (markdown !== undefined) {
    for (const version of versions) {
      candidates.push(parseAdr("exported.md", madrText(version), markdown)?.decision ?? version);
    }
  }
  const differences = candidates.map((candidate) => differingMembers(candidate, incoming));
  return differences.reduce((fewest, members) => members.length < fewest.length ? members : fewest);
}

interface Comparison {
  /** The entry to store. In a conflict, it is stored only if the caller asked to overwrite. */
  next: LedgerEntry;
  /** The members that are in conflict, if there is one. */
  conflict?: string[];
}

/** An entry of the ledger, as it is stored and with people's latest answers applied. */
interface ExistingEntry {
  stored: LedgerEntry;
  answered: LedgerEntry;
}

/** There is no conflict if the incoming entry equals any state that the existing one has been in. */
function compareEntry(
  { stored, answered }: ExistingEntry,
  incoming: LedgerEntry,
  markdown?: Markdown,
): Comparison {
  const members = fewestDifferences([stored, asFirstRecorded(stored), answered], incoming, markdown);
  return members.length === 0 ? { next: stored } : { next: incoming, conflict: members };
}

function compareHandWrittenAdr(
  existing: ExistingEntry,
  adr: IdentifiedAdr,
  { hash, markdown }: AdrEnvironment,
): Comparison {
  const { stored, answered } = existing;
  // An unchanged file may still have moved, so the members that say where it is are updated.
  if (stored.source_digest === adr.decision.source_digest) {
    return { next: withMembersOf(stored, adr.decision, ORIGIN_MEMBERS) };
  }
  const updated = updateFromAdr(stored, answered, adr, hash);
  if (updated !== undefined) return { next: updated };
  const { conflict } = compareEntry(existing, adr.decision, markdown);
  return conflict ? { next: asInFile(stored, adr.decision), conflict } : { next: stored };
}

/**
 * Takes in a person's edits to a file that idd exported, if the entry has not changed since the export. The
 * file holds the entry's other members too, so a difference in any of those shows that it has.
 */
function compareExportedAdr(
  existing: ExistingEntry,
  adr: IdentifiedAdr,
  { markdown }: AdrEnvironment,
): Comparison {
  const { stored } = existing;
  const comparison = compareEntry(existing, adr.decision, markdown);
  const { conflict } = comparison;
  if (!adr.isEdited || conflict === undefined) return comparison;
  const isUntouchedInLedger = stored.former_status === undefined && stored.ratification === undefined &&
    stored.source_digest === adr.decision.source_digest;
  const differsOnlyInText = conflict.every((member) => SHOWN_MEMBERS.includes(member));
  if (!isUntouchedInLedger || !differsOnlyInText) return comparison;
  return { next: withMembersOf(stored, adr.decision, conflict) };
}

/** An entry to import, with the way to compare it with an existing entry of the same id. */
interface IncomingEntry {
  entry: LedgerEntry;
  path?: string;
  compareWith(existing: ExistingEntry): Comparison;
}

function incomingEntries(source: ImportSource): IncomingEntry[] {
  if (!("adrs" in source)) {
    return source.decisions.map((entry) => ({
      entry,
      compareWith: (existing) => compareEntry(existing, entry),
    }));
  }
  return source.adrs.map((adr) => {
    const compare = adr.isEdited === undefined ? compareHandWrittenAdr : compareExportedAdr;
    return {
      entry: adr.decision,
      path: adr.path,
      compareWith: (existing) => compare(existing, adr, source.tools),
    };
  });
}

/** Returns the ledger after the import, and what happened to each entry. */
export function importInto(
  ledger: CollectionContent<LedgerEntry>,
  source: ImportSource,
  { answered = [], overwrite = false, isPurged }: ImportOptions = {},
): { ledger: CollectionContent<LedgerEntry>; imported: ImportResult } {
  const entryById = new Map(ledger.records.map((entry) => [entry.id, entry]));
  const answeredById = new Map(answered.map((entry) => [entry.id, entry]));
  const imported: ImportResult = { added: [], updated: [], unchanged: [], purged: [], conflicts: [] };
  const seenIds = new Set<string>();

  for (const { entry, path, compareWith } of incomingEntries(source)) {
    const { id } = entry;
    if (isPurged?.(entry)) {
      imported.purged.push({ id, path });
      continue;
    }
    const isRepeat = seenIds.has(id);
    seenIds.add(id);
    const stored = entryById.get(id);
    if (stored === undefined) {
      entryById.set(id, entry);
      imported.added.push(id);
      continue;
    }

    const { next, conflict } = compareWith({ stored, answered: answeredById.get(id) ?? stored });
    const members = differingMembers(stored, next);
    // If two files disagree about one entry, the second must not undo the first, even when overwriting.
    if ((conflict && !overwrite) || (isRepeat && members.length > 0)) {
      imported.conflicts.push({ id, members: conflict ?? members, path });
      continue;
    }
    if (!sameJson(stored, next)) entryById.set(id, next);
    if (members.length > 0) imported.updated.push({ id, members });
    else imported.unchanged.push(id);
  }

  const { members } = source;
  const merged = overwrite ? { ...ledger.members, ...members } : { ...members, ...ledger.members };
  const conflicting = Object.keys(members).filter((member) => !sameJson(members[member], merged[member]));
  if (conflicting.length > 0) imported.conflicts.push({ id: TOP_LEVEL_ID, members: conflicting });
  return { ledger: { records: [...entryById.values()], members: merged }, imported };
}
