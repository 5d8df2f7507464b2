// Looks up the decisions in force, for `why`, the hooks and the digest.
//
// The index is a list of segments, which are the files that update.ts keeps. They hold entries, each of which is one
// version of a decision. A decision can have entries in several segments, and another entry can replace it, so a
// lookup gathers all the entries that bear on a decision before it says whether that is in force.
import { Corpus, topDocuments } from "../../model/search/bm25.ts";
import type { RecordIndex } from "../../storage/index/record_index.ts";
import type { Decision, IndexedDecision } from "../decisions/decision.ts";
import { type DecisionEntry, entriesInForce, indexedDecisionOf } from "../decisions/entry.ts";
import { citationKey, citationsOf } from "../files/citations.ts";
import { likelihoodsOf, rankByLikelihood } from "../search/likelihood.ts";
import type { Terms } from "../search/terms.ts";
import { idKey } from "./keys.ts";

export class DecisionIndex {
  /** Of two versions of a decision, the one in the later segment is the later. */
  readonly segments: readonly RecordIndex<DecisionEntry>[];
  /** Every lookup of an id returns the same object, so callers can keep decisions in sets and maps. */
  readonly #decisionsById = new Map<string, IndexedDecision | undefined>();
  /** The files of one lookup share many keys, such as those of their folders. */
  readonly #decisionsByKey = new Map<number, IndexedDecision[]>();

  constructor(segments: readonly RecordIndex<DecisionEntry>[]) {
    this.segments = segments;
  }

  /** Returns every decision in force. */
  all(): Decision[] {
    // `concat` is several times quicker than `flatMap` on thousands of entries.
    const entries = ([] as DecisionEntry[]).concat(...this.segments.map((segment) => segment.all()));
    return entriesInForce(entries).map(({ decision }) => decision!);
  }

  /** Returns undefined if the decision is not in force. */
  get(id: string): IndexedDecision | undefined {
    if (!this.#decisionsById.has(id)) this.#decisionsById.set(id, this.#lookUp(id));
    return this.#decisionsById.get(id);
  }

  /** Returns the decisions in force that have one of the keys. Keys are hashes, so callers must check each decision. */
  withKeys(keys: Iterable<number>): IndexedDecision[] {
    const decisions = new Set<IndexedDecision>();
    for (const key of keys) {
      if (!this.#decisionsByKey.has(key)) {
        this.#decisionsByKey.set(key, this.#entriesWithKeys([key]).flatMap(({ id }) => this.get(id) ?? []));
      }
      for (const decision of this.#decisionsByKey.get(key)!) decisions.add(decision);
    }
    return [...decisions];
  }

  /** Returns the decisions in force that a citation means, or that have replaced one that it means. */
  citedAs(citation: string): IndexedDecision[] {
    const isMeant = (id: string) => citationsOf(id).includes(citation);
    return this.withKeys([citationKey(citation)]).filter(({ id, formerIds = [] }) =>
      [id, ...formerIds].some(isMeant)
    );
  }

  /** Yields the decisions in force, starting with the likeliest to settle one of the questions. */
  *likeliestFor(questions: readonly Terms[]): Generator<IndexedDecision> {
    const corpus = new Corpus(this.segments);
    const seen = new Set<string>();
    for (const document of rankByLikelihood(corpus, questions)) {
      const { segment, position } = corpus.locate(document);
      const { id } = this.segments[segment]!.record(position);
      if (seen.has(id)) continue;
      seen.add(id);
      const decision = this.get(id);
      if (decision !== undefined) yield decision;
    }
  }

  /** Returns up to `limit` decisions in force that share terms with a text, the closest first. */
  closestTo(terms: Terms, limit: number): { decision: IndexedDecision; likelihood: number }[] {
    const corpus = new Corpus(this.segments);
    const likelihoods = likelihoodsOf(corpus, [terms]);
    const closest = new Map<IndexedDecision, number>();
    for (const document of topDocuments(likelihoods, limit, Number.MIN_VALUE)) {
      const { segment, position } = corpus.locate(document);
      const decision = this.get(this.segments[segment]!.record(position).id);
      if (decision !== undefined && !closest.has(decision)) closest.set(decision, likelihoods[document]!);
    }
    return [...closest].map(([decision, likelihood]) => ({ decision, likelihood }));
  }

  /** Returns when the first decision about a path was made, in milliseconds. No earlier rename of a file matters. */
  firstPathDecisionTime(): number {
    return Math.min(...this.segments.map((segment) => segment.earliestTime()));
  }

  #lookUp(id: string): IndexedDecision | undefined {
    // These are the decision's own entries, and the entries that replace it.
    let entries = this.#entriesWithKeys([idKey(id)]);
    const ids = [...new Set(entries.map((entry) => entry.id))];
    // A later version of a replacement may no longer replace this decision, so all its versions are needed too.
    if (ids.length > 1) entries = this.#entriesWithKeys(ids.map(idKey));
    const inForce = entriesInForce(entries).find((entry) => entry.id === id);
    return inForce && indexedDecisionOf(inForce);
  }

  /** Returns the entries in the order of the index, the earliest first. */
  #entriesWithKeys(keys: readonly number[]): DecisionEntry[] {
    const entries: DecisionEntry[] = [];
    for (const segment of this.segments) {
      const numbers: number[] = [];
      for (const key of keys) {
        for (const number of segment.find(key)) numbers.push(number);
      }
      numbers.sort((a, b) => a - b);
      for (const number of numbers) entries.push(segment.record(number));
    }
    return entries;
  }
}
