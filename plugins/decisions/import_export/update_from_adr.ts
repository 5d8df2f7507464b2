// Updates a ledger entry from the ADR file (architecture decision record) that it was imported from, after
// the file has changed. The update is made only if it overrules nothing that has happened in the ledger
// since: an edit to the entry, or a person's ratification (their confirmation or rejection of it).
import { sameJson } from "../../../lib/api.ts";
import type { HashFunction } from "../adr/checksum.ts";
import { allTextOf, FILE_MEMBERS, isProseWithin, ORIGIN_MEMBERS, sourceDigestOf } from "../adr/origin.ts";
import { toReferenceMember } from "../adr/references.ts";
import {
  asList,
  asText,
  type LedgerEntry,
  type Ratification,
  referencedIds,
  statusOf,
  withoutUndefined,
} from "../ledger/entry.ts";
import { PROSE_MEMBERS } from "../ledger/render.ts";
import { asFirstRecorded, withStatus } from "../ledger/status_changes.ts";

/** Returns the entry with these members copied from `source`. A member that `source` lacks is removed. */
export function withMembersOf(
  entry: LedgerEntry,
  source: LedgerEntry,
  members: readonly string[],
): LedgerEntry {
  const copied = Object.fromEntries(members.map((member) => [member, source[member]]));
  return withoutUndefined({ ...entry, ...copied });
}

/**
 * Returns the file's version of an entry. It keeps the members that no file provides, but not idd's
 * supersession or ratification.
 */
export function asInFile(stored: LedgerEntry, file: LedgerEntry): LedgerEntry {
  return withMembersOf(asFirstRecorded(stored), file, [...FILE_MEMBERS, ...ORIGIN_MEMBERS, "markup"]);
}

/** Applies to the file's version the supersession and the ratification that the stored entry has had. */
function reapplyLedgerChanges(fileVersion: LedgerEntry, stored: LedgerEntry): LedgerEntry {
  const { ratification, superseded_at } = stored;
  const entry = withoutUndefined({ ...fileVersion, ratification });
  if (superseded_at !== undefined) {
    const successor = asText(asList(stored.superseded_by).at(-1));
    const fileSaysSoToo = statusOf(fileVersion) === "superseded" &&
      referencedIds(fileVersion.superseded_by).includes(successor);
    if (fileSaysSoToo) return entry;
    const successors = toReferenceMember([...asList(fileVersion.superseded_by).map(asText), successor]);
    return { ...withStatus(entry, "superseded"), superseded_by: successors, superseded_at };
  }
  if (ratification?.outcome === "rejected") return withStatus(entry, "rejected");
  if (ratification?.outcome && statusOf(fileVersion) === "proposed") return withStatus(entry, "accepted");
  return entry;
}

/** Whether the entry still says what was imported, or already says what the file says now. */
function isUneditedInLedger(
  original: LedgerEntry,
  file: LedgerEntry,
  fileText: string,
  hash: HashFunction,
): boolean {
  if (original.source_digest === undefined) {
    return original.source_file !== undefined && isProseWithin(original, fileText);
  }
  return [original.source_digest, file.source_digest].includes(sourceDigestOf(original, hash));
}

/** `more` is left out of the comparison, because an ADR gains links there as it ages. */
function hasSameProse(original: LedgerEntry, file: LedgerEntry): boolean {
  if (original.source_digest === undefined) return isProseWithin(file, allTextOf(original));
  const members = PROSE_MEMBERS.filter((member) => member !== "more");
  return members.every((member) => sameJson(original[member] ?? null, file[member] ?? null));
}

const STATUSES_THAT_AGREE_WITH_REJECTION = ["rejected", "superseded", "deprecated", "withdrawn"];

/** A person's answer is about the words that they were shown, and a file must not undo their rejection. */
function overrulesRatification({ outcome }: Ratification, original: LedgerEntry, file: LedgerEntry): boolean {
  if (!hasSameProse(original, file)) return true;
  const fileStatus = statusOf(file);
  const hasNewStatus = fileStatus !== statusOf(original);
  return outcome === "rejected" && hasNewStatus &&
    !STATUSES_THAT_AGREE_WITH_REJECTION.includes(fileStatus ?? "");
}

/**
 * Returns the entry updated from its changed file, or undefined if that conflicts with the ledger. `current`
 * is the stored entry with people's latest answers applied, and `text` is the whole file.
 */
export function updateFromAdr(
  stored: LedgerEntry,
  current: LedgerEntry,
  { decision: file, text }: { decision: LedgerEntry; text: string },
  hash: HashFunction,
): LedgerEntry | undefined {
  const original = asFirstRecorded(stored);
  if (!isUneditedInLedger(original, file, text, hash)) return undefined;
  if (current.ratification !== undefined && overrulesRatification(current.ratification, original, file)) {
    return undefined;
  }
  return reapplyLedgerChanges(asInFile(stored, file), stored);
}
