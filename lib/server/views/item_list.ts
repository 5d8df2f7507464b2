// Builds the viewer's list for a view or a search, across any number of repositories. Items are sorted and counted
// by their keys, and rows are made only for those that the page asks for.
import { termsOf } from "../../model/text/words.ts";
import { excerptWithNote } from "../../memory/search/excerpt.ts";
import { bestInformed } from "./agent_entries.ts";
import { asDecisionRow } from "./decision_rows.ts";
import { byUrgency, type ItemKey } from "./entries.ts";
import type { AccountsIn, Heading, Overview } from "./overview.ts";
import type { Filter, ListResponse, NewQuestion, Row } from "../protocol.ts";
import { type Match, searchIn } from "./search.ts";
import { type ItemFilter, matches } from "./section.ts";

const ROWS_AFTER_SELECTED = 20;
const MAX_NEWEST = 10;
const MAX_HITS = 200;
/** A filter is applied after the search, so the search has to return many more hits. */
const MAX_HITS_TO_FILTER = 20_000;

/** What the page asks to have listed. */
export interface Query {
  view: string;
  filter: Filter;
  /** Needed to tell whom the filter's `to` means. */
  accountsIn?: AccountsIn;
  limit: number;
  /** An id whose row, and a few after it, are listed even beyond the limit. */
  through?: string;
  /** Words to search for. The matches are listed in place of the view. */
  search?: string;
  /** The items to list, if the caller has found them already, as it does for decisions. */
  given?: Match[];
}

export type List = Omit<ListResponse, keyof Heading>;

function filterIn(overview: Overview, { filter, accountsIn = () => [] }: Query): ItemFilter {
  return overview.itemFilter(filter, accountsIn);
}

/** Returns the first items of a view: enough to fill the limit, and to reach the item `through`. */
function startOfView(overviews: readonly Overview[], query: Query): Match[] {
  const { view, limit, through = "" } = query;
  const selected = overviews.map((overview) => overview.keyOf(through)).find((itemKey) =>
    itemKey?.view === view
  );
  // Each section is sorted already, so only its first items can be among the first of all.
  const starts = overviews.flatMap((overview) =>
    overview.sections.flatMap((section) => {
      const listed = section.views(filterIn(overview, query)).get(view) ?? [];
      const before = selected ? listed.findLastIndex((itemKey) => byUrgency(itemKey, selected) <= 0) + 1 : 0;
      return listed.slice(0, Math.max(limit, before + ROWS_AFTER_SELECTED)).map((itemKey) => ({
        overview,
        itemKey,
      }));
    })
  );
  return starts.sort((a, b) => byUrgency(a.itemKey, b.itemKey));
}

/** Makes the rows of these items. A search hit's excerpt shows the words that matched. */
async function rowsOf(shown: readonly Match[], search = ""): Promise<Row[]> {
  const rows = new Map<Overview, Map<string, Row>>();
  const terms = termsOf(search);
  for (const overview of new Set(shown.map(({ overview }) => overview))) {
    const keys = shown.filter((match) => match.overview === overview).map(({ itemKey }) => itemKey);
    rows.set(overview, new Map((await overview.rows(keys)).map((row) => [row.id, row])));
  }
  return shown.flatMap(({ overview, itemKey, found, decision }) => {
    const row = rows.get(overview)!.get(itemKey.id);
    if (row && decision) return [asDecisionRow(row, decision)];
    // A row that shows an answer keeps it, because that is more useful than the words that matched.
    const showsMatch = found?.text && !["answered", "conflict", "superseded"].includes(itemKey.view);
    const excerpt = showsMatch ? excerptWithNote(found, terms) : undefined;
    if (row === undefined) return [];
    return [excerpt && excerpt !== row.title ? { ...row, excerpt } : row];
  });
}

/** An agent that works in several repositories is listed under one of them. Returns its entries in the others. */
function repeatedAgents(overviews: readonly Overview[]): Set<ItemKey> {
  const entries = overviews.flatMap((overview) => overview.live("agents")).filter((entry) =>
    entry.kind === "agent"
  );
  const best = bestInformed(entries.map(({ agent }) => agent));
  return new Set(entries.filter(({ agent }) => best.get(agent.clientSession) !== agent));
}

function newestIn(overviews: readonly Overview[], view: string): NewQuestion[] {
  return overviews.flatMap((overview) => overview.newest(view, MAX_NEWEST)).sort((a, b) => b.time - a.time)
    .slice(0, MAX_NEWEST);
}

/**
 * Returns the list for a query. `chosen` are the repositories that the query is about. `visible` are all that the
 * visitor may see, whose totals and newest questions go into the page's title and notifications.
 */
export async function listOf(
  chosen: readonly Overview[],
  visible: readonly Overview[],
  query: Query,
): Promise<List> {
  const { filter, search, through } = query;
  const sections = chosen.flatMap(({ sections }) => sections);
  const counts: Record<string, number> = {};
  const filters = new Map(chosen.map((overview) => [overview, filterIn(overview, query)]));
  const views = chosen.flatMap((overview) =>
    overview.sections.flatMap((section) => [...section.views(filters.get(overview)!)])
  );
  for (const [view, { length }] of views) {
    counts[view] = (counts[view] ?? 0) + length;
  }
  const repeated = repeatedAgents(chosen);
  if (repeated.size > 0) counts.agents! -= repeated.size;
  const maxHits = Object.values(filter).some(Boolean) ? MAX_HITS_TO_FILTER : MAX_HITS;
  let found: { matches: Match[]; isCutOff: boolean } | undefined;
  if (query.given) found = { matches: query.given, isCutOff: false };
  else if (search) found = await searchIn(chosen, search, maxHits);
  const listed = found?.matches.filter(({ overview, itemKey }) => matches(itemKey, filters.get(overview)!)) ??
    startOfView(chosen, query);
  const shown = listed.filter(({ itemKey }) => !repeated.has(itemKey));
  const selectedIndex = shown.findIndex(({ itemKey }) => itemKey.id === through);
  const limit = selectedIndex < query.limit ? query.limit : selectedIndex + 1 + ROWS_AFTER_SELECTED;
  const totalInView = Object.hasOwn(counts, query.view) ? counts[query.view]! : 0;
  const countInAll = (view: string) => visible.reduce((sum, overview) => sum + overview.count(view), 0);
  return {
    counts,
    open: countInAll("open"),
    newest: newestIn(visible, "open"),
    conflicts: countInAll("conflict"),
    newestConflicts: newestIn(visible, "conflict"),
    branches: [...new Set(sections.flatMap(({ branches }) => [...branches]))].sort(),
    users: [...new Set(sections.flatMap(({ users }) => [...users]))].sort(),
    hasAddressees: sections.some(({ addressees }) => addressees.size > 0),
    rows: await rowsOf(shown.slice(0, limit), search),
    total: found ? shown.length : totalInView,
    isCutOff: found?.isCutOff,
  };
}

/** Combines several repositories' headings. Each problem is prefixed with its repository's name. */
export function headingOver(repositories: readonly { name: string; heading: Heading }[]): Heading {
  const outOfSync = repositories.flatMap(({ name, heading: { unpublishedBecause } }) =>
    unpublishedBecause === undefined ? [] : [`${name}: ${unpublishedBecause}`]
  );
  return {
    title: "idd",
    unpublishedBecause: outOfSync.join("\n") || undefined,
    problems: repositories.flatMap(({ name, heading }) => heading.problems.map((text) => `${name}: ${text}`)),
  };
}
