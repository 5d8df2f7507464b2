// Ranks earlier decisions by how likely they are to settle a new question, for `similar` and the digest.
//
// The whole question is the query. A document's likelihood is its BM25 score divided by the score that the question
// itself would get, so it is 0 if they share no term and about 1 if they have the same wording.
import {
  type Corpus,
  frequencyWeight,
  packPosting,
  type Segment,
  topDocuments,
} from "../../model/search/bm25.ts";
import { documentLength, type Terms } from "./terms.ts";

/** Only a question's heaviest terms are looked up. */
const MAX_QUERY_TERMS = 48;
/** This is several times what a digest holds, because one decision can have several entries. */
const MAX_RANKED = 600;

/** Returns the documents that are at least `minimum` likely to settle one of the questions, the likeliest first. */
export function rankByLikelihood(corpus: Corpus, questions: readonly Terms[], minimum = 0): number[] {
  return topDocuments(likelihoodsOf(corpus, questions), MAX_RANKED, minimum);
}

/** Returns each document's likelihood for the question that it fits best. */
export function likelihoodsOf(corpus: Corpus, questions: readonly Terms[]): Float64Array {
  const { lengths } = corpus;
  const likelihoods = new Float64Array(lengths.length);
  for (const question of questions) {
    const { scores, ownScore } = scoreQuestion(corpus, question);
    for (let document = 0; document < lengths.length; document++) {
      // An entry of length 0 only says that a decision has ended, and is never listed.
      if (lengths[document] === 0) {
        likelihoods[document] = -1;
      } else if (scores[document]! > likelihoods[document]! * ownScore) {
        likelihoods[document] = scores[document]! / ownScore;
      }
    }
  }
  return likelihoods;
}

function scoreQuestion(corpus: Corpus, question: Terms): { scores: Float64Array; ownScore: number } {
  const heaviest = [...question]
    .map(([text, weight]) => ({ text, weight }))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MAX_QUERY_TERMS);
  const terms = heaviest.map(({ text, weight }) => ({ text, isPrefix: false, boost: Math.sqrt(weight) }));
  const { scores, termWeights } = corpus.score(terms, { skipCommonTerms: true });
  let ownScore = 0;
  heaviest.forEach(({ weight }, term) => {
    ownScore += termWeights[term]! * frequencyWeight(weight, 1);
  });
  return { scores, ownScore };
}

/** Makes a segment of a few documents that are in no index file. */
export function segmentOf(documents: readonly Terms[]): Segment {
  const postingsOf = (term: string) => {
    const postings: number[] = [];
    documents.forEach((terms, position) => {
      if (terms.has(term)) postings.push(packPosting(position, terms.get(term)!));
    });
    return postings;
  };
  return {
    lengths: () => documents.map(documentLength),
    postings: (terms) => terms.map(({ text }) => postingsOf(text)),
  };
}
