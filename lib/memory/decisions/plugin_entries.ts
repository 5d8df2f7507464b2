// Asks the plugins for their records, and turns them into entries of the decision index. Running plugins is slow, so
// this also notes which questions and files they read. The index asks again only when one of those has changed.
import { collectionListings, latestReport, type Listing } from "../../model/records/documents.ts";
import { digestsIn } from "../../model/records/ids.ts";
import type { QuestionReport } from "../../model/records/report.ts";
import type { Records } from "../../model/records/types.ts";
import type { Caller } from "../../project/caller.ts";
import type { Store } from "../../storage/store.ts";
import type { View } from "../../storage/view.ts";
import { fileVersion, type FileVersions } from "../index/file_versions.ts";
import { linksOfQuestion } from "./inheritance.ts";
import type { LazyEntry } from "./lazy_entry.ts";
import { listingEntry } from "./listing_entry.ts";

export interface PluginEntries {
  entries: LazyEntry[];
  /** The ids of the questions that the entries depend on. */
  questionIds: Set<string>;
  /** The files that the entries depend on. */
  filesRead: FileVersions;
}

type LoadContributions = NonNullable<Caller["contributions"]>;
type FindQuestion = (id: string) => QuestionReport | undefined;

/** Returns the entries for the collections that plugins keep in a questionnaire, such as the ledger. */
export async function collectionEntries(store: Store, load: LoadContributions): Promise<PluginEntries> {
  const filesRead: FileVersions = {};
  const view = await store.read("all");
  const { describers } = await load({ only: "describe", onRead: recordVersionsIn(filesRead) });
  // The questions that the collections name may be sealed.
  const records = view.source ? await view.including(digestsIn([...view.live.collections])) : view.live;
  const list = (findQuestion: FindQuestion) => collectionListings(records, describers, findQuestion);
  return { ...entriesFrom(records, list), filesRead };
}

/** Returns the entries for the records that plugins keep as files in the checkout. */
export async function checkoutEntries(view: View, load: LoadContributions): Promise<PluginEntries> {
  const filesRead: FileVersions = {};
  const { listings } = await load({ only: "listings", onRead: recordVersionsIn(filesRead) });
  const sources = listings.flatMap((listing) => [listing, ...listing.stands?.predecessors ?? []]);
  const records = await view.including(sources.flatMap(({ from }) => from ?? []));
  return { ...entriesFrom(records, () => listings), filesRead };
}

/** The first version of each file is kept, so that a change during the reading is noticed the next time. */
function recordVersionsIn(versions: FileVersions): (path: string) => void {
  return (path) => {
    versions[path] ??= fileVersion(path);
  };
}

function entriesFrom(
  records: Records,
  list: (findQuestion: FindQuestion) => readonly Listing[],
): Omit<PluginEntries, "filesRead"> {
  const questionIds = new Set<string>();
  const findQuestion: FindQuestion = (id) => {
    const report = latestReport(records, id);
    questionIds.add(report?.id ?? id);
    return report;
  };
  const linksFrom = (questionId: string | undefined) => {
    const question = questionId === undefined ? undefined : findQuestion(questionId);
    return question === undefined ? [] : linksOfQuestion(records, question.id);
  };
  const entries = list(findQuestion).map((listing) => {
    const question = listing.from === undefined ? undefined : findQuestion(listing.from);
    const predecessors = listing.stands?.predecessors ?? [];
    const sources = [
      ...linksFrom(listing.from),
      ...predecessors.flatMap((each) => [each, ...linksFrom(each.from)]),
    ];
    return listingEntry(listing, question, sources);
  });
  return { entries, questionIds };
}
