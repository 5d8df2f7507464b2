// The page's search field. It covers one repository or several, and finds rows by their id, by an agent's name, and by
// the keyword search that the command line also uses. An `Overview` is the present state of one repository.
import type { Listing, QuestionDocument } from "../../model/records/documents.ts";
import { States } from "../../model/records/states.ts";
import type { Decision } from "../../memory/decisions/decision.ts";
import { searchText } from "../../memory/search/text_search.ts";
import { entryId, type ItemKey } from "./entries.ts";
import type { Overview } from "./overview.ts";

/** A shorter search is not taken for the start of an id. */
const MIN_ID_LENGTH = 4;
/** A shorter search matches only whole names. */
const MIN_PARTIAL_NAME_LENGTH = 3;

/** A row that a search found. */
export interface Match {
  overview: Overview;
  itemKey: ItemKey;
  /** The text that held the keywords. It is absent if an id or a name matched. */
  found?: Pick<Listing, "text" | "note">;
  /** Set in a list of decisions, whose row then shows this. */
  decision?: Decision;
}

/**
 * Lists first the rows that have the search as their id or agent's name, then the best `limit` matches in the text,
 * and then the rows that have it as part of a name. `isCutOff` says that the text had more matches.
 */
export async function searchIn(
  overviews: readonly Overview[],
  search: string,
  limit: number,
): Promise<{ matches: Match[]; isCutOff: boolean }> {
  const inText = withoutRepeats(await matchesInText(overviews, search, limit + 1));
  const { exact, partial } = matchesInIdsAndNames(overviews, search);
  return {
    matches: withoutRepeats([...exact, ...inText.slice(0, limit), ...partial]),
    isCutOff: inText.length > limit,
  };
}

/** An agent's name finds the agent and everything that it asked. */
function matchesInIdsAndNames(
  overviews: readonly Overview[],
  search: string,
): { exact: Match[]; partial: Match[] } {
  const sought = search.toLowerCase();
  const mayBeId = sought.length >= MIN_ID_LENGTH && /^[0-9a-f]+$/.test(sought);
  const containsSought = (name: string) => name.includes(sought);
  const exact: Match[] = [];
  const partial: Match[] = [];
  for (const overview of overviews) {
    for (const section of overview.sections) {
      if (!mayBeId && !section.names.some(containsSought)) continue;
      for (const itemKey of section.items) {
        // Only questions and thoughts belong to a clone, and only their ids may be shortened.
        const hasId = mayBeId && itemKey.clone !== undefined && itemKey.id.startsWith(sought);
        if (hasId || itemKey.names.includes(sought)) {
          exact.push({ overview, itemKey });
        } else if (sought.length >= MIN_PARTIAL_NAME_LENGTH && itemKey.names.some(containsSought)) {
          partial.push({ overview, itemKey });
        }
      }
    }
  }
  return { exact, partial };
}

/** If a question and its replacement both match, the replacement comes first, as it is the one in force. */
async function matchesInText(
  overviews: readonly Overview[],
  search: string,
  limit: number,
): Promise<Match[]> {
  const views = overviews.flatMap((owner) => owner.sources.map(({ view }) => ({ owner, view })));
  const lists = overviews.flatMap((owner) => owner.documents().map((listings) => ({ owner, listings })));
  // Each questionnaire of a repository can hold a copy of the same record.
  const maxCopies = Math.max(1, ...overviews.map(({ sources }) => sources.length));
  const textMatches = await searchText({ views, lists }, search, limit * maxCopies);

  const matchedListings = new Map(textMatches.map(({ listing }) => [entryId(listing), listing]));
  const matches: Match[] = [];
  for (const { owner: overview, listing } of textMatches) {
    for (const id of [latestId(listing), entryId(listing)]) {
      const found = matchedListings.get(id);
      const itemKey = found && overview.keyOf(id);
      if (itemKey !== undefined) matches.push({ overview, itemKey, found });
    }
  }
  return matches;
}

/** Returns the id of a question's last replacement, or the listing's own id if nothing has replaced it. */
function latestId(listing: Listing | QuestionDocument): string {
  return "records" in listing ? States.of(listing.records).latest(listing.id) : entryId(listing);
}

function withoutRepeats(matches: readonly Match[]): Match[] {
  const firstMatches = new Map<ItemKey, Match>();
  for (const match of matches) {
    if (!firstMatches.has(match.itemKey)) firstMatches.set(match.itemKey, match);
  }
  return [...firstMatches.values()];
}
