// Questions that two branches each asked. An index keeps this linear, where a search for each would not be.
import { type QuestionDocument, questionDocuments } from "../../model/records/documents.ts";
import { isSameQuestion } from "../../model/records/ids.ts";
import { questionsById } from "../../model/records/questions.ts";
import { likeness } from "../../model/search/likeness.ts";
import { type QuestionSummary, summarize } from "../../model/records/report.ts";
import { States } from "../../model/records/states.ts";
import type { Records } from "../../model/records/types.ts";
import { termsOf } from "../../model/text/words.ts";

export interface Duplicate {
  /** `same` is equal content under different ids. */
  match: "same" | "similar";
  archive: QuestionSummary;
  keep: QuestionSummary;
}

const LIKELY = 0.4;
/** A question is looked up by its rarest terms, each of which leads to a bounded number of others. */
const TERMS_TRIED = 12;
const HOLDERS_TRIED = 24;
const CANDIDATES_SCORED = 3;

const openingTerms = ({ title, text }: QuestionDocument): string[] =>
  termsOf(`${title} ${text.slice(0, 400)}`);

function indexBy(documents: readonly QuestionDocument[], keysOf: (document: QuestionDocument) => string[]) {
  const index = new Map<string, QuestionDocument[]>();
  for (const document of documents) {
    for (const key of keysOf(document)) index.get(key)?.push(document) ?? index.set(key, [document]);
  }
  return index;
}

function closest(
  document: QuestionDocument,
  index: Map<string, QuestionDocument[]>,
): QuestionDocument | undefined {
  const lists = openingTerms(document).map((term) => index.get(term)).filter((holders) =>
    holders !== undefined
  )
    .sort((a, b) => a.length - b.length).slice(0, TERMS_TRIED);
  const shared = new Map<QuestionDocument, number>();
  for (const holders of lists) {
    for (const other of holders.slice(-HOLDERS_TRIED)) shared.set(other, (shared.get(other) ?? 0) + 1);
  }
  return [...shared].filter(([, count]) => count >= lists.length / 4)
    .sort((a, b) => b[1] - a[1]).slice(0, CANDIDATES_SCORED)
    .map(([other]) => ({ other, score: likeness(document, other) }))
    .filter(({ score }) => score >= LIKELY)
    .sort((a, b) => b.score - a.score)[0]?.other;
}

/** Pairs in `merged` of a question of the source and one that only the target has. All can be archived in turn. */
export function likelyDuplicates(merged: Records, source: Records): Duplicate[] {
  const states = States.of(merged);
  const fromSource = questionsById(source);
  const active = questionDocuments(merged).filter(({ id }) =>
    !["superseded", "withdrawn"].includes(states.state(id))
  );
  const duplicates: Duplicate[] = [];
  const archived = new Set<string>();
  const kept = new Set<string>();
  const propose = (match: Duplicate["match"], first: QuestionDocument, second: QuestionDocument) => {
    const [keep, archive] = states.decision(second.id) && !states.decision(first.id)
      ? [second, first]
      : [first, second];
    if (archived.has(keep.id) || archived.has(archive.id) || kept.has(archive.id)) return;
    archived.add(archive.id);
    kept.add(keep.id);
    duplicates.push({
      match,
      archive: summarize(merged, archive.question),
      keep: summarize(merged, keep.question),
    });
  };
  const wordingOf = (
    { question: { title, body, options } }: QuestionDocument,
  ) => [`${title}\0${body}\0${options[0]?.text}`];
  for (const group of indexBy(active, wordingOf).values()) {
    const best = group.find(({ id }) => states.decision(id)) ?? group[0]!;
    for (const other of group) {
      if (other !== best && isSameQuestion(best.question, other.question)) propose("same", best, other);
    }
  }
  const arrivals = active.filter(({ id }) => fromSource.has(id) && !archived.has(id) && !kept.has(id));
  const natives = arrivals.length === 0
    ? []
    : active.filter(({ id }) => !fromSource.has(id) && !archived.has(id));
  const index = indexBy(natives, openingTerms);
  for (const arrival of natives.length === 0 ? [] : arrivals) {
    const native = closest(arrival, index);
    if (native !== undefined) propose("similar", native, arrival);
  }
  return duplicates;
}
