// One list over several repositories. Only the rows that are asked for are worked out.
import { termsOf } from "../../model/text/words.ts";
import { excerptWithNote } from "../../memory/search/excerpt.ts";
import { byUrgency } from "./entries.ts";
import type { Heading, Overview } from "./overview.ts";
import type { Filter, Inbox, News, Row } from "../protocol.ts";
import { type Match, searchIn } from "./search.ts";
import { matches } from "./section.ts";

const ROWS_AFTER = 20;
const NEWEST = 10;
const MOST_HITS = 200;
const MOST_FILTERED_HITS = 20_000;

export interface Query {
  view: string;
  filter: Filter;
  limit: number;
  /** An id whose row, and a few after it, are listed even beyond the limit. */
  through?: string;
  /** Its matches are listed instead of the view. */
  search?: string;
  /** The search's matches, where they are known already. */
  given?: Match[];
}

export type List = Omit<Inbox, keyof Heading>;

/** The view's start, far enough to hold the rows that are asked for. Each section is in order already. */
function startOfView(overviews: readonly Overview[], { view, filter, limit, through = "" }: Query): Match[] {
  const sought = overviews.map((overview) => overview.placed(through)).find((placed) =>
    placed?.view === view
  );
  const starts = overviews.flatMap((overview) =>
    overview.sections.flatMap((section) => {
      const listed = section.views(filter).get(view) ?? [];
      const before = sought ? listed.findLastIndex((placed) => byUrgency(placed, sought) <= 0) + 1 : 0;
      return listed.slice(0, Math.max(limit, before + ROWS_AFTER)).map((placed) => ({ overview, placed }));
    })
  );
  return starts.sort((a, b) => byUrgency(a.placed, b.placed));
}

async function rowsOf(shown: readonly Match[], search = ""): Promise<Row[]> {
  const rows = new Map<Overview, Map<string, Row>>();
  const terms = termsOf(search);
  for (const overview of new Set(shown.map(({ overview }) => overview))) {
    const own = shown.filter((match) => match.overview === overview).map(({ placed }) => placed);
    rows.set(overview, new Map((await overview.rows(own)).map((row) => [row.id, row])));
  }
  return shown.flatMap(({ overview, placed, found }) => {
    const row = rows.get(overview)!.get(placed.id);
    // An answer says more than the words that matched.
    const showsMatch = found?.text && !["answered", "conflict", "superseded"].includes(placed.view);
    const excerpt = showsMatch ? excerptWithNote(found, terms) : undefined;
    return row === undefined ? [] : [excerpt && excerpt !== row.title ? { ...row, excerpt } : row];
  });
}

function newestIn(overviews: readonly Overview[], view: string): News[] {
  return overviews.flatMap((overview) => overview.newest(view, NEWEST)).sort((a, b) => b.time - a.time)
    .slice(0, NEWEST);
}

/** `chosen` are the repositories that the query is about, and `visible` all that the visitor may see. */
export async function listOf(
  chosen: readonly Overview[],
  visible: readonly Overview[],
  query: Query,
): Promise<List> {
  const { filter, search, through } = query;
  const sections = chosen.flatMap(({ sections }) => sections);
  const counts: Record<string, number> = {};
  for (const [view, { length }] of sections.flatMap((section) => [...section.views(filter)])) {
    counts[view] = (counts[view] ?? 0) + length;
  }
  const mostHits = Object.values(filter).some(Boolean) ? MOST_FILTERED_HITS : MOST_HITS;
  const found = query.given
    ? { matches: query.given, isCutOff: false }
    : search
    ? await searchIn(chosen, search, mostHits)
    : undefined;
  const shown = found?.matches.filter(({ placed }) => matches(placed, filter)) ?? startOfView(chosen, query);
  const place = shown.findIndex(({ placed }) => placed.id === through);
  const limit = place < query.limit ? query.limit : place + 1 + ROWS_AFTER;
  const inAll = (view: string) => visible.reduce((sum, overview) => sum + overview.count(view), 0);
  return {
    counts,
    open: inAll("open"),
    newest: newestIn(visible, "open"),
    conflicts: inAll("conflict"),
    newestConflicts: newestIn(visible, "conflict"),
    branches: [...new Set(sections.flatMap(({ branches }) => [...branches]))].sort(),
    users: [...new Set(sections.flatMap(({ users }) => [...users]))].sort(),
    hasAddressees: sections.some(({ addressees }) => addressees.size > 0),
    rows: await rowsOf(shown.slice(0, limit), search),
    total: found ? shown.length : Object.hasOwn(counts, query.view) ? counts[query.view]! : 0,
    isCutOff: found?.isCutOff,
  };
}

/** What is wrong in each repository goes by its name. */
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
