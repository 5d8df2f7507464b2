// Makes ids for new entries of the ledger (the project's list of recorded decisions), and finds an entry from
// what a user typed. An imported ADR (architecture decision record) has its file's name as its
// id, such as `0007-use-dns`.
import { oneLine, Refusal } from "../../../lib/api.ts";
import { isBareNumber, leadingNumber, type LedgerEntry, referencedIds, titleOf } from "./entry.ts";

/** Matches an id that idd generated, and captures its random part. */
const GENERATED_ID = /^DEC-\d{8}-([0-9a-f]{12})$/;

/**
 * Returns an id such as DEC-20260302-3fa9c1e07b52. The date is for readers, and the 48 random bits keep
 * clones from colliding.
 */
export function newEntryId(now: Date): string {
  return `DEC-${now.toISOString().slice(0, 10).replaceAll("-", "")}-${crypto.randomUUID().slice(-12)}`;
}

/**
 * Whether `typed`, in lower case, abbreviates the id. `0003` is short for `0003-use-dns`, but `DEC-1` is not
 * short for `DEC-12`.
 */
function isShortFor(typed: string, id: string): boolean {
  const randomPart = GENERATED_ID.exec(id)?.[1];
  // Four or five digits alone are more likely an ADR's number than the start of a random part.
  const mayBeRandomPart = typed.length >= 6 || (typed.length >= 4 && /[a-f]/.test(typed));
  if (mayBeRandomPart && randomPart?.startsWith(typed)) return true;
  if (!id.toLowerCase().startsWith(typed)) return false;
  const endsAtHyphen = id[typed.length] === "-";
  const hasFourRandomCharacters = randomPart !== undefined && typed.length >= id.length - 8;
  return endsAtHyphen || hasFourRandomCharacters;
}

/** An ADR's id has folders in front if its file name alone is not unique. */
function withoutFolders(id: string): string {
  return id.slice(id.lastIndexOf("/") + 1);
}

/**
 * Returns the entries that `typed` is short for. If there are none, a number finds the ADRs with that number.
 */
function entriesAbbreviatedBy(typed: string, entries: readonly LedgerEntry[]): LedgerEntry[] {
  const startsFileName = (id: string) => `${withoutFolders(id)}-`.toLowerCase().startsWith(`${typed}-`);
  const matches = entries.filter(({ id }) => isShortFor(typed, id) || startsFileName(id));
  if (matches.length > 0 || !isBareNumber(typed)) return matches;
  const number = leadingNumber(typed);
  return entries.filter(({ id }) => leadingNumber(withoutFolders(id)) === number);
}

/**
 * Finds the entry that a user means by an id, a short form of one, or an ADR's file name. Throws unless
 * exactly one matches.
 */
export function findEntry(records: readonly LedgerEntry[], given: string): LedgerEntry {
  const exact = records.find(({ id }) => id === given);
  if (exact !== undefined) return exact;
  const typed = referencedIds(given)[0]!.toLowerCase();
  const inAnyCase = records.filter(({ id }) => id.toLowerCase() === typed);
  const matches = inAnyCase.length > 0 ? inAnyCase : entriesAbbreviatedBy(typed, records);
  if (matches.length === 1) return matches[0]!;
  if (matches.length === 0) {
    throw new Refusal(`there is no decision ${oneLine(given)}`, {
      code: "unknown-id",
      hint: "Run `idd decision list` for the ids, or `idd sync` if it came from another clone.",
    });
  }
  const listed = matches.slice(0, 10).map((match) => `\n  ${match.id}  ${titleOf(match).slice(0, 60)}`);
  throw new Refusal(`${given} could be any of ${matches.length} decisions:${listed.join("")}`, {
    code: "ambiguous-id",
    hint: "Give more of the id.",
  });
}
