// What a ledger entry remembers about the ADR file (architecture decision record) that it was imported from.
// On a later import, this tells whether the file has changed, the entry has, or both.
import { asList, asText, type LedgerEntry } from "../ledger/entry.ts";
import { PROSE_MEMBERS } from "../ledger/render.ts";
import type { HashFunction } from "./checksum.ts";

/** The members whose values come from the file. Stored digests cover them in this order. */
export const FILE_MEMBERS: readonly string[] = [
  ...PROSE_MEMBERS,
  "status",
  "status_notes",
  "created_at",
  "deciders",
  "supersedes",
  "superseded_by",
  "paths",
];

/** The members that say where an entry came from, as opposed to what it says. */
export const ORIGIN_MEMBERS: readonly string[] = ["source_file", "source_path", "source_digest"];

/** Returns the digest of what the file says, which an imported entry stores as `source_digest`. */
export function sourceDigestOf(entry: LedgerEntry, hash: HashFunction): string {
  // Digests that were stored before `paths` was read do not cover it, and must stay valid for a file without any.
  const members = FILE_MEMBERS.filter((member) => member !== "paths" || entry.paths !== undefined);
  const values = members.map((member) => entry[member] ?? null);
  return hash(JSON.stringify(values).normalize()).slice(0, 16);
}

function wordsOf(decision: LedgerEntry, members: readonly string[]): string[] {
  const texts = members.flatMap((member) => asList(decision[member]).map(asText));
  return texts.join(" ").match(/[\p{L}\p{N}]+/gu) ?? [];
}

/**
 * Whether every word of the entry's prose occurs in `text`. This is the comparison for entries that have no
 * digest, because the release that imported them may have sorted the file's text into other members.
 */
export function isProseWithin(decision: LedgerEntry, text: string): boolean {
  const words = new Set(text.match(/[\p{L}\p{N}]+/gu));
  return wordsOf(decision, PROSE_MEMBERS).every((word) => words.has(word));
}

/** Returns the words of all the members that come from the file, as one text. */
export const allTextOf = (decision: LedgerEntry): string => wordsOf(decision, FILE_MEMBERS).join(" ");
