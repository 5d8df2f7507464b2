// How likely each earlier decision is to settle a new question, by BM25 over weighted terms.
import { COUNTS, type Postings } from "../../model/search/postings.ts";
import { emphasisOf, rarityOf } from "../../model/search/ranking.ts";
import { lengthOf, type Terms } from "./terms.ts";

export interface TermIndex {
  /** For each document, the sum of its terms' weights. One that has none takes no part. */
  lengths: Uint32Array;
  postings(term: string, isWhole: true, of: number): Postings[];
}

const MOST_TERMS = 48;
/** In a large project, a term that this many hold says little, and costs the most to count. */
const TOO_COMMON = { holders: 1000, share: 0.2 };
/** Several times what a digest holds, since one item can have copies. */
const MOST_RANKED = 600;

/** The index, and after its documents a few more. */
export function extended(index: TermIndex, added: readonly Terms[]): TermIndex {
  const start = index.lengths.length;
  const lengths = new Uint32Array(start + added.length);
  lengths.set(index.lengths);
  lengths.set(added.map(lengthOf), start);
  return {
    lengths,
    postings(term, isWhole, of) {
      const postings: number[] = [];
      added.forEach((terms, number) => terms.has(term) && postings.push(number * COUNTS + terms.get(term)!));
      return [...index.postings(term, isWhole, of), { start, postings }];
    },
  };
}

function addScores(
  scores: Float64Array,
  { start, postings }: Postings,
  lengths: Uint32Array,
  mean: number,
  worth: number,
): void {
  for (let at = 0; at < postings.length; at++) {
    const posting = postings[at]!;
    const weight = posting % COUNTS;
    const number = start + (posting - weight) / COUNTS;
    scores[number]! += worth * emphasisOf(weight, lengths[number]! / mean);
  }
}

/** Each document's score, and the score that the question itself would have. */
function scoresFor(index: TermIndex, question: Terms): { scores: Float64Array; own: number } {
  const { lengths } = index;
  const scores = new Float64Array(lengths.length);
  let count = 0;
  let total = 0;
  let own = 0;
  for (let number = 0; number < lengths.length; number++) {
    if (lengths[number]! > 0) count++;
    total += lengths[number]!;
  }
  const terms = [...question].sort((a, b) => b[1] - a[1]).slice(0, MOST_TERMS);
  for (const [term, weight] of terms) {
    const lists = index.postings(term, true, terms.length);
    const holders = lists.reduce((sum, { postings }) => sum + postings.length, 0);
    if (holders > TOO_COMMON.holders && holders > TOO_COMMON.share * count) continue;
    // A term that nothing holds would count for more than any that can match.
    const worth = rarityOf(Math.max(holders, 1), count) * Math.sqrt(weight);
    own += worth * emphasisOf(weight, 1);
    for (const list of lists) addScores(scores, list, lengths, total / count, worth);
  }
  return { scores, own };
}

/**
 * The documents' numbers, the likeliest to settle one of the questions first, and of equals the latest. `least` is a
 * likelihood, which goes from 0 for no shared term to about 1 for the same wording.
 */
export function likeliestFirst(index: TermIndex, questions: readonly Terms[], least = 0): number[] {
  const { lengths } = index;
  const likelihoods = new Float64Array(lengths.length);
  for (const question of questions) {
    const { scores, own } = scoresFor(index, question);
    for (let number = 0; number < lengths.length; number++) {
      if (scores[number]! > likelihoods[number]! * own) likelihoods[number] = scores[number]! / own;
    }
  }
  // Sorting all would cost more than scoring them did, so the list is cut whenever it has doubled.
  const best: number[] = [];
  const isBetter = (a: number, b: number) => likelihoods[b]! - likelihoods[a]! || b - a;
  for (let number = lengths.length - 1, worst = -1; number >= 0; number--) {
    if (likelihoods[number]! <= worst || likelihoods[number]! < least || lengths[number] === 0) continue;
    if (best.push(number) < 2 * MOST_RANKED) continue;
    best.sort(isBetter).length = MOST_RANKED;
    worst = likelihoods[best.at(-1)!]!;
  }
  return best.sort(isBetter).slice(0, MOST_RANKED);
}
