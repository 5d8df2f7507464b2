// The keyword search that the command line, MCP, the page and the team server share. It covers any number of
// questionnaires and ranks their records as one collection.
//
// Sealed records are too many to read, so their indexes first give a shortlist. The shortlist is then ranked together
// with the live records, which are few and are scanned.
import { NO_RECORDS } from "../../model/format/files.ts";
import { type Listing, questionDocuments, thoughtListings } from "../../model/records/documents.ts";
import { itemIds, overlay, type PlainRecords } from "../../model/records/items.ts";
import type { Statistics } from "../../model/search/bm25.ts";
import { rankByKeywords, scannedSegment } from "../../model/search/ranking.ts";
import type { RecordIndex } from "../../storage/index/record_index.ts";
import type { View } from "../../storage/view.ts";

/** What to search. An owner is whatever the caller wants to be told with each match, such as its repository. */
export interface SearchScope<Owner> {
  /** The questionnaires whose sealed records are searched. */
  views: readonly { owner: Owner; view: View }[];
  /** All that is not sealed: live questions and thoughts, and plugins' records. */
  lists: readonly OwnedListings<Owner>[];
}

export interface OwnedListings<Owner> {
  owner: Owner;
  listings: readonly Listing[];
}

export interface TextMatch<Owner> {
  owner: Owner;
  listing: Listing;
}

/** Returns the best `limit` matches, the best first. A record that several questionnaires hold matches in each. */
export async function searchText<Owner>(
  scope: SearchScope<Owner>,
  query: string,
  limit: number,
): Promise<TextMatch<Owner>[]> {
  const shortlist = await shortlistSealed(scope.views, query, limit);
  const lists = [...shortlist.lists, ...scope.lists];
  const segments = lists.map(({ listings }) => scannedSegment(listings));
  const { matches } = rankByKeywords(segments, query, limit, shortlist.statistics);
  return matches.map(({ segment, position }) => {
    const { owner, listings } = lists[segment]!;
    return { owner, listing: listings[position]! };
  });
}

/** Returns the best sealed records, and the statistics of all of them, by which the final ranking weighs a keyword. */
async function shortlistSealed<Owner>(
  views: SearchScope<Owner>["views"],
  query: string,
  limit: number,
): Promise<{ lists: OwnedListings<Owner>[]; statistics: Statistics }> {
  const shortlists = views.map((source) => ({ ...source, groups: [] as PlainRecords[] }));
  const segments: { index: RecordIndex<PlainRecords>; groups: PlainRecords[] }[] = [];
  for (const { view, groups } of shortlists) {
    const sealed = await view.sealed();
    for (const index of sealed?.runs.values() ?? []) segments.push({ index, groups });
  }

  const { matches, statistics } = rankByKeywords(segments.map(({ index }) => index), query, limit);
  // The groups are put back in the order of sealing, so that the later of two versions counts.
  matches.sort((a, b) => a.segment - b.segment || a.position - b.position);
  for (const { segment, position } of matches) {
    const { index, groups } = segments[segment]!;
    groups.push(index.record(position));
  }

  const lists = shortlists
    .filter(({ groups }) => groups.length > 0)
    .map(({ owner, view, groups }) => ({ owner, listings: listingsNotLive(groups, view) }));
  return { lists, statistics };
}

/** A sealed record that has changed since is also among the live ones, and only that version is searched. */
function listingsNotLive(groups: readonly PlainRecords[], view: View): Listing[] {
  const records = overlay(groups, NO_RECORDS);
  const liveIds = new Set(itemIds(view.live));
  return [...questionDocuments(records), ...thoughtListings(records)].filter(({ id }) => !liveIds.has(id));
}
