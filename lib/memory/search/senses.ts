// Finds what a word has in common with other words: its stem, and its senses. A sense is a line of the list of
// synonyms, so two words share a sense if they are on the same line.
import { stem as porterStem } from "porter2";
import { SYNONYMS } from "./synonyms.ts";

const WHITESPACE = /\s/g;

/** Returns the Porter2 stem of an English word in lower case, and any other word as it is. */
export function stemOf(word: string): string {
  return /^[a-z]+$/.test(word) ? porterStem(word) : word;
}

/** Returns a term for each line of synonyms that has a word with this stem. The term is "~" and the line's offset. */
export function sensesOf(stem: string): string[] {
  if (/^[a-z]?$/.test(stem)) return [];
  // Stemming the whole list would take longer than all the rest of ranking, so only likely words are stemmed. A stem
  // differs from the start of its word in its last letter at most.
  const prefix = stem.length > 3 ? stem.slice(0, -1) : stem;
  const senses: string[] = [];
  for (let at = SYNONYMS.indexOf(prefix); at !== -1; at = SYNONYMS.indexOf(prefix, at + 1)) {
    const startsWord = SYNONYMS[at - 1] === " " || SYNONYMS[at - 1] === "\n";
    if (startsWord && stemOf(synonymAt(at)) === stem) senses.push(`~${SYNONYMS.lastIndexOf("\n", at)}`);
  }
  return senses;
}

function synonymAt(offset: number): string {
  WHITESPACE.lastIndex = offset;
  return SYNONYMS.slice(offset, WHITESPACE.exec(SYNONYMS)!.index);
}
