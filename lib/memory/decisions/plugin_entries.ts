// Plugins' decisions: in their collections, and in the checkout's files.
import { collectionListings, latestReport, type Listing } from "../../model/records/documents.ts";
import { digestsIn } from "../../model/records/ids.ts";
import { type LazyEntry, listingEntry } from "./entries.ts";
import type { QuestionReport } from "../../model/records/report.ts";
import type { Records } from "../../model/records/types.ts";
import type { Store } from "../../storage/store.ts";
import type { View } from "../../storage/view.ts";
import type { Caller } from "../../project/project.ts";
import { fileVersion, type FileVersions } from "../index/file_versions.ts";

export interface PluginEntries {
  items: LazyEntry[];
  /** The ids of the questions that they were made from. */
  questions: Set<string>;
  watched: FileVersions;
}

type Contribute = NonNullable<Caller["contributions"]>;

function itemsFrom(
  records: Records,
  watched: FileVersions,
  list: (questionOf: (id: string) => QuestionReport | undefined) => readonly Listing[],
): PluginEntries {
  const questions = new Set<string>();
  const questionOf = (id: string) => {
    const report = latestReport(records, id);
    questions.add(report?.id ?? id);
    return report;
  };
  const items = list(questionOf).map((listing) =>
    listingEntry(listing, listing.from === undefined ? undefined : questionOf(listing.from))
  );
  return { items, questions, watched };
}

export async function collectionEntries(store: Store, contribute: Contribute): Promise<PluginEntries> {
  const watched: FileVersions = {};
  const view = await store.read("all");
  const { describers } = await contribute({
    only: "describe",
    onRead: (path) => watched[path] ??= fileVersion(path),
  });
  const records = view.source ? await view.including(digestsIn([...view.live.collections])) : view.live;
  return itemsFrom(records, watched, (questionOf) => collectionListings(records, describers, questionOf));
}

export async function checkoutEntries(view: View, contribute: Contribute): Promise<PluginEntries> {
  const watched: FileVersions = {};
  const { listings } = await contribute({
    only: "listings",
    onRead: (path) => watched[path] ??= fileVersion(path),
  });
  const records = await view.including(listings.flatMap(({ from }) => from ?? []));
  return itemsFrom(records, watched, () => listings);
}
