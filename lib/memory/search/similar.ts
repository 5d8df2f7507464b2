// Finds the earlier questions that are worded much like a new one, which `ask` reports as `similar`.
//
// Every `ask` runs this, and adds a question, so bringing the decision index up to date each time would slow it down.
// It therefore ranks the index as it was last saved together with the few questions that have come since. Whether a
// match is still in force is then read from the records themselves.
import { questionsById } from "../../model/records/questions.ts";
import { type QuestionSummary, summarize } from "../../model/records/report.ts";
import type { Question, Records } from "../../model/records/types.ts";
import { Corpus } from "../../model/search/bm25.ts";
import { branchOf, type QuestionnaireReader, type StoreView } from "../../project/find.ts";
import type { Project } from "../../project/project.ts";
import type { RecordIndex } from "../../storage/index/record_index.ts";
import type { DecisionEntry } from "../decisions/entry.ts";
import { Manifest, partName, sealedVersion } from "../index/manifest.ts";
import { rankByLikelihood, segmentOf } from "./likelihood.ts";
import { queryTerms, type Terms, weightedTerms } from "./terms.ts";
import { isPluginStep, recordedWording, wordingVersion } from "./wording.ts";

export type Similar = QuestionSummary & { branch?: string };

/** The questions that a new one is compared with. */
interface EarlierQuestions {
  segments: readonly RecordIndex<DecisionEntry>[];
  /** The questions that the segments lack, or hold in an older wording. */
  unindexed: readonly { id: string; terms: Terms }[];
}

export const MAX_SIMILAR = 3;
/** A similar question scores at least this share of what the new question itself would. */
const MIN_LIKELIHOOD = 0.25;
/** With more than this many, updating the index is cheaper than working out their terms at every `ask`. */
const MAX_UNINDEXED = 8;

/** Returns a list for each question. It holds neither the question itself nor the one that it replaces. */
export async function similarTo(
  project: Project,
  reading: QuestionnaireReader,
  questions: readonly Question[],
  replacedId?: string,
): Promise<Similar[][]> {
  const sources = await reading.all();
  const earlier = fromSavedIndex(project, sources) ?? await fromUpdatedIndex(project, reading);
  const ownRecords = sources[0]!.view.live;
  return Promise.all(questions.map((question) => {
    const ids = closestIds(earlier, queryTerms(recordedWording(ownRecords, question)));
    return firstInForce(project, reading, ids, [question.id, replacedId]);
  }));
}

/** Returns undefined if the saved index is missing, damaged or too far behind. */
function fromSavedIndex(project: Project, sources: readonly StoreView[]): EarlierQuestions | undefined {
  const manifest = new Manifest(project);
  const fileNames = new Set<string>();
  const missing: { records: Records; question: Question }[] = [];
  for (const { store, view } of sources.toReversed()) {
    const sealed = manifest.savedPart(partName("sealed", store));
    const live = manifest.savedPart(partName("live", store));
    if (live === undefined || sealed?.version !== sealedVersion(view)) return undefined;
    for (const name of [...sealed.indexes, ...live.indexes]) fileNames.add(name);
    const indexedWordings = new Set(live.wordings?.split(","));
    for (const question of view.live.questions) {
      if (!indexedWordings.has(wordingVersion(view.live, question))) {
        missing.push({ records: view.live, question });
      }
    }
  }
  if (missing.length > MAX_UNINDEXED) return undefined;
  const segments = [...fileNames].map((name) => manifest.files.open(name));
  if (!segments.every((segment) => segment !== undefined)) return undefined;
  const unindexed = missing.map(({ records, question }) => ({
    id: question.id,
    terms: weightedTerms(recordedWording(records, question)),
  }));
  return { segments, unindexed };
}

async function fromUpdatedIndex(project: Project, reading: QuestionnaireReader): Promise<EarlierQuestions> {
  // Most runs of `ask` do not get here, and are spared loading this code.
  const { updateDecisionIndex } = await import("../index/update.ts");
  // Plugins' records are not questions, so no plugin is loaded for them.
  const { index } = await updateDecisionIndex(project, reading, {});
  return { segments: index.segments, unindexed: [] };
}

/** Yields the ids of the similar questions, the closest first. Some may repeat, or no longer be in force. */
export function* closestIds({ segments, unindexed }: EarlierQuestions, question: Terms): Generator<string> {
  const corpus = new Corpus([...segments, segmentOf(unindexed.map(({ terms }) => terms))]);
  for (const document of rankByLikelihood(corpus, [question], MIN_LIKELIHOOD)) {
    const { segment, position } = corpus.locate(document);
    const entry = segments[segment]?.record(position);
    if (entry === undefined) yield unindexed[position]!.id;
    else if (entry.decision?.kind === "question") yield entry.id;
  }
}

async function firstInForce(
  project: Project,
  reading: QuestionnaireReader,
  ids: Iterable<string>,
  excludedIds: readonly (string | undefined)[],
): Promise<Similar[]> {
  const seen = new Set(excludedIds);
  const similar: Similar[] = [];
  for (const id of ids) {
    if (seen.has(id)) continue;
    seen.add(id);
    const copy = await reading.lookUp(id);
    if (copy === undefined) continue;
    const question = questionsById(copy.records).get(id)!;
    const summary = summarize(copy.records, question);
    if (summary.state === "superseded" || summary.state === "withdrawn" || isPluginStep(question)) continue;
    similar.push({ ...summary, branch: branchOf(project, copy) });
    if (similar.length === MAX_SIMILAR) break;
  }
  return similar;
}
