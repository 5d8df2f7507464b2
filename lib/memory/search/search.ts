// The `search` command: it runs the keyword search over one repository, and reports each hit with its present state.
import { type Copy, preferredCopy } from "../../model/records/copies.ts";
import {
  collectionListings,
  type Contributions,
  type Listing,
  questionDocuments,
  thoughtListings,
} from "../../model/records/documents.ts";
import { digestsIn } from "../../model/records/ids.ts";
import { questionsById } from "../../model/records/questions.ts";
import { answerAuthor, type QuestionSummary, summarize } from "../../model/records/report.ts";
import type { Attribution, Records } from "../../model/records/types.ts";
import { termsOf } from "../../model/text/words.ts";
import { QuestionnaireReader, type StoreView } from "../../project/find.ts";
import type { Project } from "../../project/project.ts";
import { excerptWithNote } from "./excerpt.ts";
import { type OwnedListings, type SearchScope, searchText, type TextMatch } from "./text_search.ts";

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

/** The name of a data branch. A plain folder has none, and neither has a plugin's record in the checkout's files. */
type DataBranch = string | undefined;

/** The records of one questionnaire. */
type BranchRecords = Omit<Copy, "id">;

/**
 * Searches every questionnaire of the repository, and the records that plugins add. A record that several
 * questionnaires hold is given once. Without a project, only the plugins' records are searched.
 */
export async function search(
  project: Project | undefined,
  added: Contributions,
  query: string,
  limit: number,
): Promise<Hit[]> {
  const sources = project === undefined ? [] : await new QuestionnaireReader(project, "all").all();
  // Each questionnaire can hold a copy of every record, and a sealed record can have an outdated version as well.
  const candidateCount = 2 * limit * Math.max(sources.length, 1);
  const candidates = await searchText(await scopeOf(sources, added), query, candidateCount);
  const matches = withoutCopies(candidates).slice(0, limit);

  const ids = matches.filter(({ listing }) => isQuestionOrThought(listing)).map(({ listing }) => listing.id);
  const questionnaires: BranchRecords[] = [];
  for (const { store, view } of sources) {
    questionnaires.push({ name: store.name, records: await view.including(ids) });
  }
  const terms = termsOf(query);
  return withReplacementsFirst(matches.map((match) => hitFor(match, questionnaires, terms)));
}

async function scopeOf(
  sources: readonly StoreView[],
  added: Contributions,
): Promise<SearchScope<DataBranch>> {
  const lists: OwnedListings<DataBranch>[] = [];
  for (const { store, view } of sources) {
    const { live } = view;
    // A plugin describes its records with the questions that they name, and those may be sealed.
    const withNamedQuestions = view.source ? await view.including(digestsIn([...live.collections])) : live;
    lists.push(
      { owner: store.name, listings: questionDocuments(live) },
      { owner: store.name, listings: thoughtListings(live) },
      { owner: store.name, listings: collectionListings(withNamedQuestions, added.describers) },
    );
  }
  lists.push({ owner: undefined, listings: added.listings });
  return { views: sources.map(({ store, view }) => ({ owner: store.name, view })), lists };
}

/** Keeps the first match of each record. */
function withoutCopies(matches: readonly TextMatch<DataBranch>[]): TextMatch<DataBranch>[] {
  const firstMatches = new Map<string, TextMatch<DataBranch>>();
  for (const match of matches) {
    const key = `${match.listing.kind} ${match.listing.id}`;
    if (!firstMatches.has(key)) firstMatches.set(key, match);
  }
  return [...firstMatches.values()];
}

function isQuestionOrThought({ kind }: Listing): boolean {
  return kind === "question" || kind === "thought";
}

function holds(records: Records, { kind, id }: Listing): boolean {
  if (kind === "question") return questionsById(records).has(id);
  return kind === "thought" && records.thoughts.some((thought) => thought.id === id);
}

/** Where several questionnaires hold the record, its state comes from the copy that counts. */
function hitFor(
  { listing, owner }: TextMatch<DataBranch>,
  questionnaires: readonly BranchRecords[],
  terms: readonly string[],
): Hit {
  const { kind, id, title, time, status } = listing;
  const holders = questionnaires.filter(({ records }) => holds(records, listing));
  const copy = preferredCopy(holders.map((holder) => ({ ...holder, id })));
  const question = copy && questionsById(copy.records).get(id);
  const summary: Partial<QuestionSummary> = question ? summarize(copy.records, question) : {};
  return {
    kind,
    id,
    title,
    time: summary.createdAt ?? time,
    status,
    state: summary.state,
    answer: summary.answer,
    replacedBy: summary.replacedBy,
    branch: copy === undefined ? owner : copy.name,
    excerpt: excerptWithNote(listing, terms),
    ...answerAuthor(summary),
  };
}

/** Moves a hit ahead of the first hit that it has replaced, so that the decision in force is read first. */
function withReplacementsFirst(hits: readonly Hit[]): Hit[] {
  const hitsById = new Map(hits.map((hit) => [hit.id, hit]));
  const ordered = new Set<Hit>();
  for (const hit of hits) {
    const replacement = hitsById.get(hit.replacedBy ?? "");
    if (replacement !== undefined) ordered.add(replacement);
    ordered.add(hit);
  }
  return [...ordered];
}
