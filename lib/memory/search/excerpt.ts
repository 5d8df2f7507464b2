// The piece of a record's text that a search shows with a hit.
import { outcomeRow } from "../../model/records/decision_text.ts";
import type { Listing } from "../../model/records/documents.ts";
import { fold } from "../../model/text/words.ts";

const EXCERPT_LENGTH = 160;
/** Cutting a text can leave half of a character, such as an emoji, at either end. */
const HALF_CHARACTERS = /^[\udc00-\udfff]|[\ud800-\udbff]$/g;

/** An excerpt starts a little before the first match, or at the start of the text if that match is near it. */
function excerptStart(text: string, terms: readonly string[]): number {
  const folded = fold(text);
  const offsets = terms.map((term) => folded.indexOf(term)).filter((offset) => offset !== -1);
  if (offsets.length === 0) return 0;
  const firstMatch = Math.min(...offsets);
  return firstMatch < EXCERPT_LENGTH / 2 ? 0 : firstMatch - EXCERPT_LENGTH / 4;
}

function excerptOf(text: string, terms: readonly string[]): string {
  const start = excerptStart(text, terms);
  const end = start + EXCERPT_LENGTH;
  const excerpt = text.slice(start, end).replace(HALF_CHARACTERS, "").replace(/\s+/g, " ");
  return `${start > 0 ? "…" : ""}${excerpt}${end < text.length ? "…" : ""}`;
}

/** An excerpt may hold the record's choice, and a choice never appears without its note. So this adds the note. */
export function excerptWithNote(
  { text, note }: Pick<Listing, "text" | "note">,
  terms: readonly string[],
): string {
  const excerpt = excerptOf(text, terms);
  return note === undefined ? excerpt : outcomeRow({ answer: excerpt, note });
}
