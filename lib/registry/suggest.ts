// Suggests the name that was probably meant, for errors about an unknown command, flag or plugin.
import { levenshteinDistance } from "@std/text/levenshtein-distance";

const MAX_COMPARED_LENGTH = 64;
const MAX_EDITS = 3;

function sortedLetters(text: string): string {
  return [...text].sort().join("");
}

/** Counts the edits between a word and a name. Swapped letters and abbreviations count as small mistakes. */
function typoCost(word: string, name: string): number {
  if (sortedLetters(name) === sortedLetters(word)) return 0.5;
  if (word.length > 3 && name.startsWith(word)) return 1;
  return levenshteinDistance(word, name);
}

/**
 * A word may be about one third wrong. A single letter may not, as it is one edit from every other letter.
 */
function allowedCost(word: string): number {
  const { length } = word.replace(/^-+/, "");
  return Math.min(Math.max(length / 3, length > 1 ? 1 : 0), MAX_EDITS);
}

/** Returns "; did you mean <name>?" to end an error message with, or "" if no name is close enough. */
export function didYouMean(typed: string, names: readonly string[]): string {
  const word = typed.toLowerCase().slice(0, MAX_COMPARED_LENGTH);
  const [closest] = names.toSorted((a, b) => typoCost(word, a) - typoCost(word, b));
  if (closest === undefined || typoCost(word, closest) > allowedCost(word)) return "";
  return `; did you mean ${closest}?`;
}
