// Brings the decision index up to date. The index has a part for each source of decisions: every questionnaire's sealed
// records, its live records and its plugins' collections, and the records that plugins keep in the checkout's files.
// Only a part that has changed is read again, so the cost does not grow with the number of decisions.
import { fromPlain, type PlainRecords } from "../../model/records/items.ts";
import type { QuestionnaireReader, StoreView } from "../../project/find.ts";
import type { Caller } from "../../project/caller.ts";
import type { Project } from "../../project/project.ts";
import { indexFileName, splitIntoRuns } from "../../storage/index/index_folder.ts";
import type { View } from "../../storage/view.ts";
import { readAmendments } from "../amendments/read_amendments.ts";
import type { LazyEntry } from "../decisions/lazy_entry.ts";
import type { PluginEntries } from "../decisions/plugin_entries.ts";
import { questionEntries, standingNoteEntries } from "../decisions/question_entries.ts";
import { wordingVersion } from "../search/wording.ts";
import { DecisionIndex } from "./decision_index.ts";
import { areUnchanged, type FileVersions } from "./file_versions.ts";
import { toIndexedRecord } from "./indexed_entry.ts";
import { type IndexPart, Manifest, partName, sealedVersion, versionFrom } from "./manifest.ts";

export interface UpdatedIndex {
  index: DecisionIndex;
  /** The index as it would be without amendments. */
  recorded: DecisionIndex;
  /** The files that plugins read for it. */
  pluginFiles: FileVersions;
}

/** One index file covers this many entries. So there are few files to read, and little to index again after a write. */
const RUN_LENGTHS = [4096, 512, 64, 16];
/** A plugins' part notes this many characters of each question's id. A clash only costs a needless rebuild. */
const ID_PREFIX_LENGTH = 8;
/** The name of the part for the checkout's files. The names of the other plugins' parts start with it. */
const PLUGINS_PART = "plugins";
const AMENDMENTS_PART = "amendments";

/**
 * Returns the index over every questionnaire of the repository, without using the network. Plugins' records are left
 * out if the caller gives no `contributions`.
 */
export async function updateDecisionIndex(
  project: Project,
  reading: QuestionnaireReader,
  { contributions }: Pick<Caller, "contributions">,
): Promise<UpdatedIndex> {
  const manifest = new Manifest(project);
  // Of two equal versions of a decision the later counts, so the project's own questionnaire comes last.
  const sources = (await reading.all()).toReversed();
  const parts: IndexPart[] = [];
  for (const source of sources) {
    const { store, view } = source;
    const liveQuestions = questionEntries(view.live);
    parts.push(await sealedPart(manifest, source));
    parts.push(await livePart(manifest, source, liveQuestions));
    if (contributions === undefined) continue;

    const collectionsVersion = await store.collectionsVersion();
    const inputs = { view, liveQuestions, collectionsVersion };
    const hasCollections = collectionsVersion !== "";
    if (hasCollections) {
      const read = async () => (await loadPluginEntries()).collectionEntries(store, contributions);
      parts.push(await pluginsPart(manifest, partName("plugins", store), inputs, read));
    }
    if (source === sources.at(-1)) {
      const read = async () => (await loadPluginEntries()).checkoutEntries(view, contributions);
      parts.push(await pluginsPart(manifest, PLUGINS_PART, inputs, read));
    }
  }
  const recorded = indexOver(manifest, parts);
  // Amendments apply to whichever decisions the index has, so a caller without plugins has a part of its own.
  const amendmentsName = contributions === undefined ? AMENDMENTS_PART : `${PLUGINS_PART} ${AMENDMENTS_PART}`;
  parts.push(await amendmentsPart(manifest, amendmentsName, sources, parts, recorded));
  // Each kind of caller leaves the other kind's parts for it.
  manifest.save((name) =>
    contributions === undefined ? name.startsWith(PLUGINS_PART) : name === AMENDMENTS_PART
  );

  return {
    index: indexOver(manifest, parts),
    recorded,
    pluginFiles: Object.assign({}, ...parts.map(({ watched }) => watched)),
  };
}

function indexOver(manifest: Manifest, parts: readonly IndexPart[]): DecisionIndex {
  const fileNames = parts.flatMap(({ indexes }) => indexes);
  const distinctNames = fileNames.filter((name, position) => fileNames.lastIndexOf(name) === position);
  return new DecisionIndex(distinctNames.map((name) => manifest.files.open(name)!));
}

/** This part has a newer entry for each amended decision, so it depends on all the other parts. */
async function amendmentsPart(
  manifest: Manifest,
  name: string,
  sources: readonly StoreView[],
  otherParts: readonly IndexPart[],
  recorded: DecisionIndex,
): Promise<IndexPart> {
  const collectionVersions = await Promise.all(sources.map(({ store }) => store.collectionsVersion()));
  const versionIfNone = versionFrom(collectionVersions);
  const version = versionFrom(collectionVersions, otherParts.map(({ indexes }) => indexes));
  const isCurrent = (saved: IndexPart) => saved.version === version || saved.version === versionIfNone;
  return manifest.currentPart(name, isCurrent, async () => {
    const amendments = collectionVersions.some(Boolean) ? await readAmendments(sources) : [];
    if (amendments.length === 0) return { version: versionIfNone, indexes: [] };
    const { AmendedDecisions } = await import("../amendments/amended_decisions.ts");
    return {
      version,
      indexes: ensureIndexFiles(manifest, new AmendedDecisions(recorded, amendments).entries()),
    };
  });
}

/** This code is needed only when a plugins' part is out of date. */
const loadPluginEntries = () => import("../decisions/plugin_entries.ts");

/** Returns the name of the index file for a version, and builds the file unless it exists. */
function ensureIndexFile(
  { files }: Manifest,
  version: string,
  listEntries: () => readonly LazyEntry[],
): string {
  const name = indexFileName(versionFrom(version));
  if (files.open(name) === undefined) {
    files.build(name, listEntries().map((entry) => toIndexedRecord(entry.describe())));
  }
  return name;
}

function ensureIndexFiles(manifest: Manifest, entries: readonly LazyEntry[]): string[] {
  return splitIntoRuns(entries, RUN_LENGTHS).map((run) => {
    const version = run.map((entry) => entry.version).join("\n");
    return ensureIndexFile(manifest, version, () => run);
  });
}

function entriesOfGroup(group: PlainRecords): LazyEntry[] {
  const records = fromPlain(group);
  return [...questionEntries(records), ...standingNoteEntries(records)];
}

/** This part has one file for each run of sealed files. */
function sealedPart(manifest: Manifest, { store, view }: StoreView): Promise<IndexPart> {
  const version = sealedVersion(view);
  return manifest.currentPart(partName("sealed", store), (saved) => saved.version === version, async () => {
    const sealed = await view.sealed();
    const indexes = [...sealed?.runs ?? []].map(([runName, run]) =>
      ensureIndexFile(manifest, runName, () => run.all().flatMap(entriesOfGroup))
    );
    return { version, indexes };
  });
}

function livePart(
  manifest: Manifest,
  { store, view: { live } }: StoreView,
  liveQuestions: readonly LazyEntry[],
): Promise<IndexPart> {
  const entries = [...liveQuestions, ...standingNoteEntries(live)];
  const version = versionFrom(entries.map((entry) => entry.version));
  return manifest.currentPart(partName("live", store), (saved) => saved.version === version, () => ({
    version,
    wordings: live.questions.map((question) => wordingVersion(live, question)).join(),
    indexes: ensureIndexFiles(manifest, entries),
  }));
}

/** What plugins' records depend on in one questionnaire. */
interface PluginInputs {
  view: View;
  liveQuestions: readonly LazyEntry[];
  collectionsVersion: string;
}

/** This part is built again when a collection changes, or a question or a file that the plugins read for it. */
function pluginsPart(
  manifest: Manifest,
  name: string,
  inputs: PluginInputs,
  readEntries: () => Promise<PluginEntries>,
): Promise<IndexPart> {
  const isCurrent = (saved: IndexPart) =>
    saved.version === pluginsVersion(inputs, saved.questions) && areUnchanged(saved.watched);
  return manifest.currentPart(name, isCurrent, async () => {
    const { entries, questionIds, filesRead } = await readEntries();
    const questions = [...questionIds].map((id) => id.slice(0, ID_PREFIX_LENGTH)).join();
    return {
      version: pluginsVersion(inputs, questions),
      indexes: ensureIndexFiles(manifest, entries),
      questions,
      watched: filesRead,
    };
  });
}

/** `idPrefixes` names the questions that the plugins read. */
function pluginsVersion({ view, liveQuestions, collectionsVersion }: PluginInputs, idPrefixes = ""): string {
  if (idPrefixes === "") return versionFrom(collectionsVersion);
  const wasRead = (id: string) => idPrefixes.includes(id.slice(0, ID_PREFIX_LENGTH));
  // The version of a question's entry starts with the question's id.
  const questionVersions = liveQuestions.map(({ version }) => version).filter(wasRead);
  // A replacement has a new id, so it shows only in the history of the question that it replaced.
  const replaced = view.live.history.filter(({ questionId }) => wasRead(questionId));
  return versionFrom(collectionsVersion, sealedVersion(view), questionVersions, replaced.length);
}
