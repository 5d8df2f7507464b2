// Finds questions that two branches asked independently, so that `idd reconcile` can suggest archiving one of
// each pair. It builds an index once, because a search for each question would take quadratic time.
import { type QuestionDocument, questionDocuments } from "../../model/records/documents.ts";
import { isSameQuestion } from "../../model/records/ids.ts";
import { questionsById } from "../../model/records/questions.ts";
import { likeness } from "../../model/search/likeness.ts";
import { type QuestionSummary, summarize } from "../../model/records/report.ts";
import { States } from "../../model/records/states.ts";
import type { Records } from "../../model/records/types.ts";
import { termsOf } from "../../model/text/words.ts";

/** Two questions that ask the same thing, and which of them to keep. */
export interface Duplicate {
  /** `same` means that the content is equal, and only the ids differ. */
  match: "same" | "similar";
  archive: QuestionSummary;
  keep: QuestionSummary;
}

/** The likeness, from 0 to 1, at which two questions are reported as similar. */
const MIN_LIKENESS = 0.4;
/** A question is looked up by this many of its rarest terms. The next two limits also bound the work. */
const TERMS_TRIED = 12;
const DOCUMENTS_PER_TERM = 24;
const CANDIDATES_SCORED = 3;

const openingTerms = ({ title, text }: QuestionDocument): string[] =>
  termsOf(`${title} ${text.slice(0, 400)}`);

function indexBy(documents: readonly QuestionDocument[], keysOf: (document: QuestionDocument) => string[]) {
  const index = new Map<string, QuestionDocument[]>();
  for (const document of documents) {
    for (const key of keysOf(document)) {
      if (!index.has(key)) index.set(key, []);
      index.get(key)!.push(document);
    }
  }
  return index;
}

/** Returns the indexed question that is most like `document`, if any is similar enough. */
function closest(
  document: QuestionDocument,
  index: Map<string, QuestionDocument[]>,
): QuestionDocument | undefined {
  const rarestPostings = openingTerms(document)
    .map((term) => index.get(term))
    .filter((postings) => postings !== undefined)
    .sort((a, b) => a.length - b.length)
    .slice(0, TERMS_TRIED);
  const sharedTerms = new Map<QuestionDocument, number>();
  for (const postings of rarestPostings) {
    for (const other of postings.slice(-DOCUMENTS_PER_TERM)) {
      sharedTerms.set(other, (sharedTerms.get(other) ?? 0) + 1);
    }
  }
  const candidates = [...sharedTerms]
    .filter(([, count]) => count >= rarestPostings.length / 4)
    .sort(([, a], [, b]) => b - a)
    .slice(0, CANDIDATES_SCORED);
  const [best] = candidates
    .map(([other]) => ({ other, score: likeness(document, other) }))
    .sort((a, b) => b.score - a.score);
  return best !== undefined && best.score >= MIN_LIKENESS ? best.other : undefined;
}

/** Returns a key that equal questions share, so that only those with one key need to be compared. */
function wordingKey({ question }: QuestionDocument): string {
  return `${question.title}\0${question.body}\0${question.options[0]?.text}`;
}

/**
 * Returns the duplicates among the `merged` records: equal questions, and questions from `source` that resemble
 * one that only the target had. No pair archives a question that another pair keeps, so all can be applied.
 */
export function likelyDuplicates(merged: Records, source: Records): Duplicate[] {
  const states = States.of(merged);
  const active = questionDocuments(merged).filter(({ id }) =>
    !["superseded", "withdrawn"].includes(states.state(id))
  );
  const duplicates: Duplicate[] = [];
  const archived = new Set<string>();
  const kept = new Set<string>();

  /** Keeps the first question, unless only the second has been decided. */
  function propose(match: Duplicate["match"], first: QuestionDocument, second: QuestionDocument): void {
    const keepsSecond = states.decision(second.id) && !states.decision(first.id);
    const keep = keepsSecond ? second : first;
    const archive = keepsSecond ? first : second;
    if (archived.has(keep.id) || archived.has(archive.id) || kept.has(archive.id)) return;
    archived.add(archive.id);
    kept.add(keep.id);
    duplicates.push({
      match,
      archive: summarize(merged, archive.question),
      keep: summarize(merged, keep.question),
    });
  }

  for (const group of indexBy(active, (document) => [wordingKey(document)]).values()) {
    const best = group.find(({ id }) => states.decision(id)) ?? group[0]!;
    for (const other of group) {
      if (other !== best && isSameQuestion(best.question, other.question)) propose("same", best, other);
    }
  }

  const sourceQuestions = questionsById(source);
  const remaining = active.filter(({ id }) => !archived.has(id));
  const fromSource = remaining.filter(({ id }) => sourceQuestions.has(id) && !kept.has(id));
  const onlyInTarget = remaining.filter(({ id }) => !sourceQuestions.has(id));
  if (fromSource.length === 0 || onlyInTarget.length === 0) return duplicates;
  const index = indexBy(onlyInTarget, openingTerms);
  for (const question of fromSource) {
    const similar = closest(question, index);
    if (similar !== undefined) propose("similar", similar, question);
  }
  return duplicates;
}
