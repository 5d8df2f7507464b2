// Compares the wording of two texts directly. Unlike a search's score, the result depends on no other text.
import { termsOf } from "../text/words.ts";
import type { Searchable } from "./ranking.ts";

/** Returns the share of their terms that two texts have in common, which is Dice's coefficient. */
function overlap(first: string, second: string): number {
  const firstTerms = termsOf(first);
  const secondTerms = new Set(termsOf(second));
  const shared = firstTerms.filter((term) => secondTerms.has(term));
  return 2 * shared.length / (firstTerms.length + secondTerms.size || 1);
}

/** Says how much of their wording two documents share, from 0 to 1. The title counts as much as the whole. */
export function likeness(first: Searchable, second: Searchable): number {
  const ofTitles = overlap(first.title, second.title);
  const ofWholes = overlap(`${first.title} ${first.text}`, `${second.title} ${second.text}`);
  return (ofTitles + ofWholes) / 2;
}
