// What a word has in common with others: its stem, and the lines of synonyms that it is on.
import { stem } from "porter2";
import { SYNONYMS } from "./synonyms.ts";

export const stemOf = (word: string): string => /^[a-z]+$/.test(word) ? stem(word) : word;

const WORD_END = /\s/g;

/** A term for each line. Stemming the whole list would take longer than all the rest of ranking. */
export function sensesOf(stem: string): string[] {
  // A stem differs from the start of its word in the last letter at most.
  const start = stem.length > 3 ? stem.slice(0, -1) : stem;
  const senses: string[] = [];
  if (/^[a-z]?$/.test(stem)) return senses;
  for (let at = SYNONYMS.indexOf(start); at !== -1; at = SYNONYMS.indexOf(start, at + 1)) {
    if (SYNONYMS[at - 1]! > " ") continue;
    WORD_END.lastIndex = at;
    const word = SYNONYMS.slice(at, WORD_END.exec(SYNONYMS)!.index);
    if (stemOf(word) === stem) senses.push(`~${SYNONYMS.lastIndexOf("\n", at)}`);
  }
  return senses;
}
