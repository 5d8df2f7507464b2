// One search over several repositories, ranked as if they were one.
import { type Listing, questionDocuments, thoughtListings } from "../../model/records/documents.ts";
import { fromPlain, itemIds } from "../../model/records/items.ts";
import { type Corpus, rank } from "../../model/search/ranking.ts";
import { States } from "../../model/records/states.ts";
import type { Records } from "../../model/records/types.ts";
import { Sealed } from "../../storage/index/sealed.ts";
import { entryId, type Placed } from "./entries.ts";
import type { Overview } from "./overview.ts";
import { recordsIn } from "./shelf.ts";

const SHORTEST_ID = 4;
const SHORTEST_NAME = 3;

export interface Match {
  overview: Overview;
  placed: Placed;
  /** What matched. */
  found?: Pick<Listing, "text" | "note">;
}

/** What the search names rather than describes: an item by its id, or an agent and all that it asked. */
function namedIn(overviews: readonly Overview[], search: string): { exactly: Match[]; loosely: Match[] } {
  const wanted = search.toLowerCase();
  const exactly: Match[] = [];
  const loosely: Match[] = [];
  const mayBeId = wanted.length >= SHORTEST_ID && /^[0-9a-f]+$/.test(wanted);
  const isPartOf = (name: string) => wanted.length >= SHORTEST_NAME && name.includes(wanted);
  for (const overview of overviews) {
    for (const { items, names } of overview.sections) {
      if (!mayBeId && !names.some((name) => name.includes(wanted))) continue;
      for (const placed of items) {
        const isId = mayBeId && placed.clone !== undefined && placed.id.startsWith(wanted);
        if (isId || placed.names.includes(wanted)) exactly.push({ overview, placed });
        else if (placed.names.some(isPartOf)) loosely.push({ overview, placed });
      }
    }
  }
  return { exactly, loosely };
}

type Document = Listing & { records?: Records };

/** Some texts to rank, and the repositories that hold each. */
interface Shortlist {
  documents: readonly Document[];
  idsHoldingText(id: string): Iterable<Overview>;
}

async function bestSealed(
  overviews: readonly Overview[],
  search: string,
  limit: number,
): Promise<Shortlist & { corpus: Corpus }> {
  const shownIn = new Map<Sealed, Overview>();
  const byId = new Map<string, Set<Overview>>();
  for (const overview of overviews) {
    for (const { view } of overview.sources) {
      const sealed = await view.sealed();
      if (sealed !== undefined) shownIn.set(sealed, overview);
    }
  }
  const { groups, holders, corpus } = Sealed.best([...shownIn.keys()], search, limit);
  for (const [at, group] of groups.entries()) {
    for (const id of itemIds(fromPlain(group))) {
      byId.set(id, (byId.get(id) ?? new Set<Overview>()).add(shownIn.get(holders[at]!)!));
    }
  }
  const best = recordsIn(groups);
  const documents = [...questionDocuments(best), ...thoughtListings(best)];
  return { documents, idsHoldingText: (id) => byId.get(id) ?? [], corpus };
}

/** The best matches in the text. What stands now takes the place of the first match that it has replaced. */
async function describedIn(overviews: readonly Overview[], search: string, limit: number): Promise<Match[]> {
  const wanted = limit * Math.max(...overviews.map(({ sources }) => sources.length), 1);
  const sealed = await bestSealed(overviews, search, wanted);
  const lists: Shortlist[] = [
    sealed,
    ...overviews.flatMap((overview) =>
      overview.documents().map((documents) => ({ documents, idsHoldingText: () => [overview] }))
    ),
  ];
  const ranked = rank(lists.map(({ documents }) => documents), search, wanted, sealed.corpus);
  const texts = new Map(
    ranked.map(({ document }) => [entryId(document), document]),
  );
  return ranked.flatMap(({ document, list }) => {
    const id = entryId(document);
    const latest = document.records ? States.of(document.records).latest(id) : id;
    return [latest, id].filter((each) => texts.has(each)).flatMap((each) =>
      [...lists[list]!.idsHoldingText(id)].flatMap((overview) => {
        const placed = overview.placed(each);
        return placed === undefined ? [] : [{ overview, placed, found: texts.get(each) }];
      })
    );
  });
}

function distinct(matches: readonly Match[]): Match[] {
  const seen = new Set<Placed>();
  return matches.filter(({ placed }) => !seen.has(placed) && seen.add(placed));
}

/** What it names exactly, then the best `limit` matches in the text, then what has it as part of a name. */
export async function searchIn(
  overviews: readonly Overview[],
  search: string,
  limit: number,
): Promise<{ matches: Match[]; isCutOff: boolean }> {
  const described = distinct(await describedIn(overviews, search, limit + 1));
  const { exactly, loosely } = namedIn(overviews, search);
  return {
    matches: distinct([...exactly, ...described.slice(0, limit), ...loosely]),
    isCutOff: described.length > limit,
  };
}
