// The scorer behind `search`, `similar` and the digest. It is Okapi BM25: a document scores more for a term the more
// often it holds the term, the rarer the term is, and the shorter the document is.
//
// The documents come in segments. A segment is an index file, or a few records that are in memory and in no index.
// The scorer knows neither what a document is nor how text becomes terms.

export interface QueryTerm {
  text: string;
  /** Whether it also matches the words that start with it. */
  isPrefix: boolean;
  /** Multiplies what the term adds to a score. */
  boost: number;
}

/** A list of documents, numbered from 0. */
export interface Segment {
  /** The length of each document, in any unit. Documents of length 0 do not count towards a term's rarity. */
  lengths(): ArrayLike<number>;
  /** For each term, one posting for each document that holds it. */
  postings(terms: readonly QueryTerm[]): ArrayLike<number>[];
}

/** A posting holds a frequency below this. */
export const FREQUENCY_LIMIT = 32;

/** A posting says that a document holds a term, and how often. It is one number, so that an index can store it as is. */
export function packPosting(document: number, frequency: number): number {
  return document * FREQUENCY_LIMIT + Math.min(frequency, FREQUENCY_LIMIT - 1);
}

/** What BM25 needs to know of a whole collection in order to score one of its documents. */
export interface Statistics {
  documentCount: number;
  totalLength: number;
  /** For each term of the query, how many documents hold it. */
  documentFrequencies: readonly number[];
}

export interface ScoringOptions {
  /** The statistics of further documents, which are not scored but affect how rare a term is. */
  background?: Statistics;
  /** Leave out the terms that much of a large collection holds. They say little, and cost the most to count. */
  skipCommonTerms?: boolean;
}

export interface Scores {
  /** The score of each document. */
  scores: Float64Array;
  /** How many of the terms each document holds. */
  matchedTerms: Uint8Array;
  /** For each term, what it is worth before its frequency is considered. It is 0 for a term that was left out. */
  termWeights: number[];
  statistics: Statistics;
}

// These are BM25's k1 and b, at their usual values.
const SATURATION = 1.2;
const LENGTH_PENALTY = 0.75;

/** A term is common if more documents than this hold it, and they are more than this share of all. */
const COMMON_TERM = { documents: 1000, share: 0.2 };

const NO_BACKGROUND: Statistics = { documentCount: 0, totalLength: 0, documentFrequencies: [] };

function inverseDocumentFrequency(documentFrequency: number, documentCount: number): number {
  // A term that no document holds must not weigh more than any term that can match.
  const withTerm = Math.max(documentFrequency, 1);
  const withoutTerm = Math.max(documentCount - withTerm, 0);
  return Math.log(1 + (withoutTerm + 0.5) / (withTerm + 0.5));
}

/** What a term's frequency counts for, in a document whose length is `relativeLength` times the mean. */
export function frequencyWeight(frequency: number, relativeLength: number): number {
  const lengthFactor = 1 - LENGTH_PENALTY + LENGTH_PENALTY * relativeLength;
  return frequency * (SATURATION + 1) / (frequency + SATURATION * lengthFactor);
}

/** Several segments as one collection, whose documents are numbered from the first segment to the last. */
export class Corpus {
  /** The length of each document. */
  readonly lengths: Uint32Array;
  readonly #segments: readonly Segment[];
  /** The number of each segment's first document. */
  readonly #starts: number[] = [];

  constructor(segments: readonly Segment[]) {
    const segmentLengths = segments.map((segment) => segment.lengths());
    let size = 0;
    for (const lengths of segmentLengths) {
      this.#starts.push(size);
      size += lengths.length;
    }
    this.#segments = segments;
    this.lengths = new Uint32Array(size);
    segmentLengths.forEach((lengths, segment) => this.lengths.set(lengths, this.#starts[segment]));
  }

  /** Says which segment holds a document, and at which position. */
  locate(document: number): { segment: number; position: number } {
    const segment = this.#starts.findLastIndex((start) => start <= document);
    return { segment, position: document - this.#starts[segment]! };
  }

  /** Scores every document for a query. */
  score(terms: readonly QueryTerm[], options: ScoringOptions = {}): Scores {
    const postingsBySegment = this.#segments.map((segment) => segment.postings(terms));
    const statistics = this.#statistics(terms, postingsBySegment, options.background ?? NO_BACKGROUND);
    const { documentCount, totalLength, documentFrequencies } = statistics;
    const meanLength = totalLength / documentCount || 1;
    const commonAbove = Math.max(COMMON_TERM.documents, COMMON_TERM.share * documentCount);

    const termWeights = terms.map(({ boost }, term) => {
      const documentFrequency = documentFrequencies[term]!;
      if (options.skipCommonTerms && documentFrequency > commonAbove) return 0;
      return boost * inverseDocumentFrequency(documentFrequency, documentCount);
    });
    const result: Scores = {
      scores: new Float64Array(this.lengths.length),
      matchedTerms: new Uint8Array(this.lengths.length),
      termWeights,
      statistics,
    };
    termWeights.forEach((weight, term) => {
      if (weight === 0) return;
      postingsBySegment.forEach((postings, segment) => {
        this.#addScores(result, postings[term]!, this.#starts[segment]!, weight, meanLength);
      });
    });
    return result;
  }

  #statistics(
    terms: readonly QueryTerm[],
    postingsBySegment: readonly ArrayLike<number>[][],
    background: Statistics,
  ): Statistics {
    const { lengths } = this;
    let { documentCount, totalLength } = background;
    for (let document = 0; document < lengths.length; document++) {
      if (lengths[document]! > 0) documentCount++;
      totalLength += lengths[document]!;
    }
    const documentFrequencies = terms.map((_, term) => {
      const inBackground = background.documentFrequencies[term] ?? 0;
      return postingsBySegment.reduce((sum, postings) => sum + postings[term]!.length, inBackground);
    });
    return { documentCount, totalLength, documentFrequencies };
  }

  #addScores(
    { scores, matchedTerms }: Scores,
    postings: ArrayLike<number>,
    firstDocument: number,
    termWeight: number,
    meanLength: number,
  ): void {
    const { lengths } = this;
    for (let at = 0; at < postings.length; at++) {
      const posting = postings[at]!;
      const frequency = posting % FREQUENCY_LIMIT;
      const document = firstDocument + (posting - frequency) / FREQUENCY_LIMIT;
      scores[document]! += termWeight * frequencyWeight(frequency, lengths[document]! / meanLength);
      matchedTerms[document]!++;
    }
  }
}

/** Returns up to `limit` documents that score at least `minimum`, the best first. Of equals, the later comes first. */
export function topDocuments(scores: Float64Array, limit: number, minimum: number): number[] {
  const bestFirst = (a: number, b: number) => scores[b]! - scores[a]! || b - a;
  let candidates: number[] = [];
  let scoreToBeat = -Infinity;
  for (let document = scores.length - 1; document >= 0; document--) {
    const score = scores[document]!;
    if (score < minimum || score <= scoreToBeat) continue;
    candidates.push(document);
    // Sorting every document would cost more than scoring them did, so the list is cut whenever it has doubled.
    if (candidates.length >= 2 * limit) {
      candidates = candidates.sort(bestFirst).slice(0, limit);
      scoreToBeat = scores[candidates.at(-1)!]!;
    }
  }
  return candidates.sort(bestFirst).slice(0, limit);
}
