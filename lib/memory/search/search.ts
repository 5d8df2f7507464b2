import { type Copy, preferredCopy } from "../../model/records/copies.ts";
import { outcomeRow } from "../../model/records/decision_text.ts";
import {
  collectionListings,
  type Contributions,
  type Listing,
  questionDocuments,
  thoughtListings,
} from "../../model/records/documents.ts";
import { digestsIn } from "../../model/records/ids.ts";
import { questionsById } from "../../model/records/questions.ts";
import { type Corpus, rank } from "../../model/search/ranking.ts";
import { answerAuthor, type QuestionSummary, summarize } from "../../model/records/report.ts";
import type { Attribution } from "../../model/records/types.ts";
import { fold, termsOf } from "../../model/text/words.ts";
import { Reading, type Source } from "../../project/find.ts";
import type { Project } from "../../project/project.ts";

export interface Hit
  extends
    Attribution,
    Pick<Listing, "kind" | "id" | "title" | "time" | "status">,
    Partial<Pick<QuestionSummary, "state" | "answer" | "replacedBy">> {
  /** The data branch that holds it. */
  branch?: string;
  /** The text around the first match, after the note of a plugin's record that has one. */
  excerpt: string;
}

const EXCERPT_LENGTH = 160;

function excerptOf(text: string, terms: readonly string[]): string {
  const folded = fold(text);
  const first = Math.min(...terms.map((term) => folded.indexOf(term)).filter((at) => at !== -1));
  const start = first < EXCERPT_LENGTH / 2 || first === Infinity ? 0 : first - EXCERPT_LENGTH / 4;
  const end = start + EXCERPT_LENGTH;
  const whole = text.slice(start, end).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, "").replace(/\s+/g, " ");
  return `${start > 0 ? "…" : ""}${whole}${end < text.length ? "…" : ""}`;
}

/** A piece of a record's text can hold its choice, so the note goes with it. */
export function excerptWithNote(
  { text, note }: Pick<Listing, "text" | "note">,
  terms: readonly string[],
): string {
  const excerpt = excerptOf(text, terms);
  return note === undefined ? excerpt : outcomeRow({ answer: excerpt, note });
}

/** Of each questionnaire the live records and the sealed ones that match best, and the measure of all the sealed. */
async function matchingIn(
  sources: readonly Source[],
  query: string,
  limit: number,
): Promise<{ copies: Omit<Copy, "id">[]; corpus: Corpus }> {
  const copies: Omit<Copy, "id">[] = [];
  const corpus = { count: 0, length: 0, holders: [] as number[] };
  for (const { store, view } of sources) {
    const found = await view.matching(query, limit);
    copies.push({ name: store.name, records: found.records });
    corpus.count += found.corpus?.count ?? 0;
    corpus.length += found.corpus?.length ?? 0;
    found.corpus?.holders.forEach((count, term) =>
      corpus.holders[term] = count + (corpus.holders[term] ?? 0)
    );
  }
  return { copies, corpus };
}

/** What stands now takes the place of the first hit that it has replaced. */
function replacementsFirst(hits: readonly Hit[]): Hit[] {
  const byId = new Map(hits.map((hit) => [hit.id, hit]));
  return [...new Set(hits.flatMap((hit) => [byId.get(hit.replacedBy ?? "") ?? hit, hit]))];
}

/** Searches every questionnaire of the repository. A record that several hold is given once. */
export async function search(
  project: Project | undefined,
  added: Contributions,
  query: string,
  limit: number,
): Promise<Hit[]> {
  const sources = project === undefined ? [] : await new Reading(project, "all").all();
  const { copies, corpus } = await matchingIn(sources, query, 2 * limit);
  const lists: { name?: string; listings: readonly Listing[] }[] = [];
  for (const [index, { name, records }] of copies.entries()) {
    const { view } = sources[index]!;
    const named = view.source ? await view.including(digestsIn([...records.collections])) : records;
    const kinds = [
      questionDocuments(records),
      thoughtListings(records),
      collectionListings(named, added.describers),
    ];
    lists.push(...kinds.map((listings) => ({ name, listings })));
  }
  lists.push({ listings: added.listings });

  const terms = termsOf(query);
  const hits = new Map<string, Hit>();
  const ranked = rank(
    lists.map(({ listings }) => listings),
    query,
    limit * Math.max(sources.length, 1),
    corpus,
  );
  for (const { document, list } of ranked) {
    const { kind, id, title, time, status } = document;
    if (hits.size === limit) break;
    const holders = copies.filter(({ records }) =>
      kind === "question"
        ? questionsById(records).has(id)
        : kind === "thought" && records.thoughts.some((each) => each.id === id)
    );
    const copy = preferredCopy(holders.map((holder) => ({ ...holder, id })));
    const question = copy && questionsById(copy.records).get(id);
    const summary: Partial<QuestionSummary> = question ? summarize(copy.records, question) : {};
    const { createdAt = time, state, answer, replacedBy } = summary;
    const branch = (copy ?? lists[list]!).name;
    const excerpt = excerptWithNote(document, terms);
    const hit = { kind, id, title, time: createdAt, status, state, answer, replacedBy, branch, excerpt };
    if (!hits.has(`${kind} ${id}`)) hits.set(`${kind} ${id}`, { ...hit, ...answerAuthor(summary) });
  }
  return replacementsFirst([...hits.values()]);
}
