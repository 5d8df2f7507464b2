// Ranks decisions by the evidence that ties them to some files.
//
// The weights were chosen by replaying real repositories. docs/performance.md has the method and the results.
import { type IndexedDecision, newestFirst } from "../decisions/decision.ts";

/** A decision that `governs` a file binds whoever changes it. One that is `related` may be worth reading. */
export type Relation = "governs" | "related";

/** One reason to think that a decision concerns a file or a folder. */
export interface Evidence {
  decision: IndexedDecision;
  /** The file or folder that was asked about. */
  target: string;
  relation: Relation;
  /** About 1 for evidence that is enough by itself. */
  weight: number;
  /** Set for shared words, which are only a guess at what a decision is about. */
  isGuess?: true;
  /** Set for evidence that fits many files alike: shared words, or a folder that a text mentions. */
  isWeak?: true;
  /** A clause for the reader, such as "src/cart.ts cites ADR-12". */
  because: string;
}

export interface RankedDecision extends IndexedDecision {
  relation: Relation;
  /** The strongest evidence for that relation, in words. */
  because: string;
  /** The files and folders that it governs, of those that were asked about. */
  governs: string[];
  /** Set if all its evidence is weak. Most such decisions turn out to be about something else. */
  weak?: true;
}

const MAX_RELATED = 5;
/** A decision that governs nothing is listed only if its evidence weighs this much in all. */
const MIN_RELATED_SCORE = 0.3;

/** A commit says less about each of its files the more of them it changed. */
export function commitWeight(fileCount: number): number {
  return 2.5 / Math.cbrt(fileCount);
}

/** Returns the decisions that govern, and then the related ones. Each group has the best first, then the newest. */
export function rankByEvidence(evidence: readonly Evidence[]): RankedDecision[] {
  const byDecision = new Map<IndexedDecision, Evidence[]>();
  for (const each of evidence) {
    if (!byDecision.has(each.decision)) byDecision.set(each.decision, []);
    byDecision.get(each.decision)!.push(each);
  }
  // A decision with paths has said what it is about, so a guess alone does not tie it to other files.
  const candidates = [...byDecision.keys()].filter((decision) =>
    decision.paths === undefined || byDecision.get(decision)!.some(({ isGuess }) => !isGuess)
  );
  const scored = newestFirst(candidates).map((decision) => weigh(byDecision.get(decision)!));
  scored.sort((a, b) => b.score - a.score);
  const governing = scored.filter(({ ranked }) => ranked.relation === "governs");
  const related = scored.filter(({ ranked, score }) =>
    ranked.relation === "related" && score >= MIN_RELATED_SCORE
  );
  return [...governing, ...related.slice(0, MAX_RELATED)].map(({ ranked }) => ranked);
}

/** Takes all the evidence for one decision. */
function weigh(evidence: readonly Evidence[]): { ranked: RankedDecision; score: number } {
  const strongestFirst = evidence.toSorted((a, b) => b.weight - a.weight);
  const governing = evidence.filter(({ relation }) => relation === "governs");
  const { decision, relation, because } = strongestFirst.find(({ relation }) => relation === "governs") ??
    strongestFirst[0]!;
  // Each further piece counts for less, so that a broad pattern does not win by matching many files.
  const score = strongestFirst.reduce((sum, { weight }, position) => sum + weight / (position + 1), 0);
  const governs = [...new Set(governing.map(({ target }) => target))];
  const weak = evidence.every(({ isWeak }) => isWeak) || undefined;
  return { ranked: { ...decision, relation, because, governs, weak }, score };
}
