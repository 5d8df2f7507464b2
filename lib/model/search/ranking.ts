// How texts are ranked for the keywords that somebody typed into a search.
//
// A keyword matches the start of a word, in any letter case. A text that holds more of the keywords always comes
// before one that holds fewer, and BM25 orders the rest. Texts in memory are scanned, and sealed ones are looked up in
// an index; this file defines how both count a word, so that they agree.
import { matchable, matchesWholeWord, termPattern, termsOf, wordsOf } from "../text/words.ts";
import { Corpus, packPosting, type QueryTerm, type Segment, type Statistics, topDocuments } from "./bm25.ts";

export interface Searchable {
  title: string;
  text: string;
}

export interface Ranking {
  /** The best first. Each is given by the segment that holds it and its position there. */
  matches: { segment: number; position: number }[];
  statistics: Statistics;
}

const MAX_KEYWORDS = 32;
/** Further occurrences of a word in a title or a text add nothing. */
const MAX_OCCURRENCES = 4;
/** An occurrence in the title counts as this many in the text. */
const TITLE_WEIGHT = 3;
/** This is more than any BM25 score, so that the number of matched keywords decides first. */
const BONUS_PER_KEYWORD = 10_000;

/** Finds the best `limit` documents of the segments. `background` describes further documents that take no part. */
export function rankByKeywords(
  segments: readonly Segment[],
  query: string,
  limit: number,
  background?: Statistics,
): Ranking {
  const terms = termsOf(query).slice(0, MAX_KEYWORDS)
    .map((text): QueryTerm => ({ text, isPrefix: !matchesWholeWord(text), boost: 1 }));
  const corpus = new Corpus(segments);
  const { scores, matchedTerms, statistics } = corpus.score(terms, { background });
  for (let document = 0; document < scores.length; document++) {
    scores[document]! += BONUS_PER_KEYWORD * matchedTerms[document]!;
  }
  const best = topDocuments(scores, limit, BONUS_PER_KEYWORD);
  return { matches: best.map((document) => corpus.locate(document)), statistics };
}

/** Counts the words of some texts, which an index then holds as one document. */
export function countWords(
  texts: readonly Searchable[],
): { frequencies: Map<string, number>; length: number } {
  const maxFrequency = (TITLE_WEIGHT + 1) * MAX_OCCURRENCES;
  const frequencies = new Map<string, number>();
  const add = (word: string, weight: number) => {
    frequencies.set(word, Math.min((frequencies.get(word) ?? 0) + weight, maxFrequency));
  };
  let length = 0;
  for (const { title, text } of texts) {
    for (const word of wordsOf(title)) add(word, TITLE_WEIGHT);
    for (const word of wordsOf(text)) add(word, 1);
    length += text.length;
  }
  return { frequencies, length };
}

/** A server searches the same lists again and again, and so prepares each only once. */
const segmentsByList = new WeakMap<readonly Searchable[], Segment>();

/** Makes a segment of texts that are in no index. For a few hundred texts, scanning is quicker than indexing. */
export function scannedSegment(texts: readonly Searchable[]): Segment {
  const known = segmentsByList.get(texts);
  if (known !== undefined) return known;
  const prepared = texts.map(({ title, text }) => ({ title: matchable(title), text: matchable(text) }));
  const lengths = prepared.map(({ text }) => text.length);
  const segment: Segment = {
    lengths: () => lengths,
    postings: (terms) => terms.map((term) => scanFor(term, prepared)),
  };
  segmentsByList.set(texts, segment);
  return segment;
}

function scanFor(term: QueryTerm, texts: readonly Searchable[]): number[] {
  if (texts.length === 0) return [];
  const pattern = termPattern(term.text);
  const postings: number[] = [];
  texts.forEach(({ title, text }, position) => {
    const frequency = TITLE_WEIGHT * countMatches(pattern, title) + countMatches(pattern, text);
    if (frequency > 0) postings.push(packPosting(position, frequency));
  });
  return postings;
}

function countMatches(pattern: RegExp, text: string): number {
  let count = 0;
  pattern.lastIndex = 0;
  while (count < MAX_OCCURRENCES && pattern.test(text)) count++;
  return count;
}
