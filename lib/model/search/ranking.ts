// Ranking by BM25. Live records are few enough for one pass over their text; sealed ones have an index.
import { matchable, termPattern, termsOf } from "../text/words.ts";

export interface Searchable {
  title: string;
  text: string;
}

export interface Ranked<T> {
  document: T;
  /** Which of the searched lists holds it. */
  list: number;
}

/** What ranking needs to know of a set of documents. */
export interface Corpus {
  count: number;
  /** The length of all their texts. */
  length: number;
  /** For each term of the query, how many hold it. */
  holders: readonly number[];
}

const MOST_TERMS = 32;
export const MOST_COUNTED = 4;
export const TITLE_WEIGHT = 3;
// The usual constants of BM25.
const SATURATION = 1.2;
const LENGTH_PENALTY = 0.75;

const matchableLists = new WeakMap<readonly Searchable[], Searchable[]>();

function matchableAll(documents: readonly Searchable[]): Searchable[] {
  if (!matchableLists.has(documents)) {
    matchableLists.set(
      documents,
      documents.map(({ title, text }) => ({ title: matchable(title), text: matchable(text) })),
    );
  }
  return matchableLists.get(documents)!;
}

function occurrences(pattern: RegExp, text: string): number {
  let count = 0;
  for (pattern.lastIndex = 0; count < MOST_COUNTED && pattern.test(text);) count++;
  return count;
}

/** BM25's weight for a term that `holders` of `count` documents hold. */
export function rarityOf(holders: number, count: number): number {
  return Math.log(1 + (count - holders + 0.5) / (holders + 0.5));
}

/** BM25's weight for holding a term so many times, in a text whose length is `relativeLength` times the mean. */
export function emphasisOf(times: number, relativeLength: number): number {
  return times * (SATURATION + 1) /
    (times + SATURATION * (1 - LENGTH_PENALTY + LENGTH_PENALTY * relativeLength));
}

export function queryTerms(query: string): string[] {
  return termsOf(query).slice(0, MOST_TERMS);
}

/**
 * The indexes of the best documents; one that holds more of the terms always comes before one that holds fewer.
 * `counts` has for each term how often each document holds it. `others` are documents that take no part.
 */
export function bestDocuments(
  lengths: ArrayLike<number>,
  counts: readonly ArrayLike<number>[],
  limit: number,
  others: Corpus = { count: 0, length: 0, holders: [] },
): { best: number[]; corpus: Corpus } {
  const scores = new Float64Array(lengths.length);
  const matched = new Uint8Array(lengths.length);
  const count = lengths.length + others.count;
  let length = others.length;
  for (let index = 0; index < lengths.length; index++) length += lengths[index]!;
  const holders = counts.map((times, term) => {
    const found: number[] = [];
    for (let index = 0; index < times.length; index++) if (times[index]! > 0) found.push(index);
    const all = found.length + (others.holders[term] ?? 0);
    const rarity = rarityOf(all, count);
    for (const index of found) {
      scores[index]! += rarity * emphasisOf(times[index]!, lengths[index]! * count / (length + 1));
      matched[index]!++;
    }
    return all;
  });
  const isBetter = (a: number, b: number) => matched[b]! - matched[a]! || scores[b]! - scores[a]! || b - a;
  // Sorting every match would cost more than finding them did, so the list is cut whenever it has doubled.
  let best: number[] = [];
  let worst: number | undefined;
  for (let index = lengths.length - 1; index >= 0; index--) {
    if (matched[index] === 0 || (worst !== undefined && isBetter(index, worst) > 0)) continue;
    if (best.push(index) > 2 * limit) worst = (best = best.sort(isBetter).slice(0, limit)).at(-1);
  }
  return { best: best.sort(isBetter).slice(0, limit), corpus: { count, length, holders } };
}

export function rank<T extends Searchable>(
  lists: readonly (readonly T[])[],
  query: string,
  limit: number,
  others?: Corpus,
): Ranked<T>[] {
  const documents = lists.flat();
  const texts = lists.flatMap(matchableAll);
  const counts = queryTerms(query).map(termPattern).map((pattern) =>
    texts.map(({ title, text }) => TITLE_WEIGHT * occurrences(pattern, title) + occurrences(pattern, text))
  );
  let total = 0;
  const ends = lists.map((list) => total += list.length);
  return bestDocuments(texts.map(({ text }) => text.length), counts, limit, others).best
    .map((index) => ({ document: documents[index]!, list: ends.findIndex((end) => index < end) }));
}

function overlap(a: string, b: string): number {
  const ours = termsOf(a);
  const theirs = new Set(termsOf(b));
  return 2 * ours.filter((term) => theirs.has(term)).length / (ours.length + theirs.size || 1);
}

/** From 0 to 1: how much of their wording two documents share, the title counting as much as the rest. */
export function likeness(a: Searchable, b: Searchable): number {
  return (overlap(a.title, b.title) + overlap(`${a.title} ${a.text}`, `${b.title} ${b.text}`)) / 2;
}
