// Plugins' decisions: in their collections, and in the checkout's files.
import { collectionListings, latestReport, type Listing } from "../../model/records/documents.ts";
import { digestsIn } from "../../model/records/ids.ts";
import { type Item, listingItem } from "./entries.ts";
import type { QuestionReport } from "../../model/records/report.ts";
import type { Records } from "../../model/records/types.ts";
import type { Store } from "../../storage/store.ts";
import type { View } from "../../storage/view.ts";
import type { Caller } from "../../project/project.ts";
import { versionOf, type Watched } from "../index/watched.ts";

export interface PluginItems {
  items: Item[];
  /** The ids of the questions that they were made from. */
  questions: Set<string>;
  watched: Watched;
}

type Contribute = NonNullable<Caller["contributions"]>;

function itemsFrom(
  records: Records,
  watched: Watched,
  list: (questionOf: (id: string) => QuestionReport | undefined) => readonly Listing[],
): PluginItems {
  const questions = new Set<string>();
  const questionOf = (id: string) => {
    const report = latestReport(records, id);
    questions.add(report?.id ?? id);
    return report;
  };
  const items = list(questionOf).map((listing) =>
    listingItem(listing, listing.from === undefined ? undefined : questionOf(listing.from))
  );
  return { items, questions, watched };
}

export async function collectionItems(store: Store, contribute: Contribute): Promise<PluginItems> {
  const watched: Watched = {};
  const view = await store.read("all");
  const { describers } = await contribute({
    only: "describe",
    onRead: (path) => watched[path] ??= versionOf(path),
  });
  const records = view.source ? await view.including(digestsIn([...view.live.collections])) : view.live;
  return itemsFrom(records, watched, (questionOf) => collectionListings(records, describers, questionOf));
}

export async function fileItems(view: View, contribute: Contribute): Promise<PluginItems> {
  const watched: Watched = {};
  const { listings } = await contribute({
    only: "listings",
    onRead: (path) => watched[path] ??= versionOf(path),
  });
  const records = await view.including(listings.flatMap(({ from }) => from ?? []));
  return itemsFrom(records, watched, () => listings);
}
