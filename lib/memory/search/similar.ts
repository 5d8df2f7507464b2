// The earlier questions that are worded much like a new one. Every `ask` runs this, so it takes the index as it was
// last saved. The terms of the few questions that came since are kept beside it, as each `ask` found them.
import { host } from "../../host/mod.ts";
import { dirname, join } from "../../host/path.ts";
import { extended, likeliestFirst } from "./likelihood.ts";
import type { DecisionEntry } from "../decisions/decision.ts";
import { type Terms, weightedTerms } from "./terms.ts";
import { isProcedure, recordedWording, wordingVersion } from "./wording.ts";
import { questionsById } from "../../model/records/questions.ts";
import { type QuestionSummary, summarize } from "../../model/records/report.ts";
import type { Question, Records } from "../../model/records/types.ts";
import { ifWritable, readCache } from "../../storage/files.ts";
import { IndexList, RecordIndex } from "../../storage/index/record_index.ts";
import { branchOf, type Reading, type Source } from "../../project/find.ts";
import type { Project } from "../../project/project.ts";
import { partsPath, readParts, recentPath, sealedVersion } from "../index/manifest.ts";

export type Similar = QuestionSummary & { branch?: string };

interface Unindexed {
  id: string;
  version: string;
  terms: Terms;
}

interface Questions {
  indexes: readonly RecordIndex<DecisionEntry>[];
  unindexed: readonly Unindexed[];
}

/** By the version of each wording. */
type RecentTerms = Record<string, [string, number][]>;

const LIKELY_ENOUGH = 0.25;
export const MOST_SIMILAR = 3;
const MOST_UNINDEXED = 20;

function unindexedOf(records: Records, question: Question, recent: RecentTerms = {}): Unindexed {
  const version = wordingVersion(records, question);
  const saved = recent[version];
  const terms = saved ? new Map(saved) : weightedTerms(recordedWording(records, question));
  return { id: question.id, version, terms };
}

/** Undefined if the index lacks too much. */
function savedQuestions(path: string, sources: readonly Source[]): Questions | undefined {
  const parts = readParts(path);
  const names = new Set<string>();
  const lacking: [Records, Question][] = [];
  for (const { store, view } of sources.toReversed()) {
    const sealed = parts[`sealed ${store.name}`];
    const live = parts[`live ${store.name}`];
    if (live === undefined || sealed?.version !== sealedVersion(view)) return undefined;
    for (const name of [...sealed.indexes, ...live.indexes]) names.add(name);
    const indexed = new Set(live.wordings?.split(","));
    for (const question of view.live.questions) {
      if (!indexed.has(wordingVersion(view.live, question))) lacking.push([view.live, question]);
    }
  }
  if (lacking.length > MOST_UNINDEXED) return undefined;
  const indexes = [...names].map((name) => RecordIndex.open<DecisionEntry>(join(dirname(path), name)));
  if (!indexes.every((index) => index !== undefined)) return undefined;
  const recent = readCache<RecentTerms>(recentPath(path));
  return { indexes, unindexed: lacking.map(([records, question]) => unindexedOf(records, question, recent)) };
}

/** The closest first. Some may no longer be in force. */
export function* closestIds({ indexes, unindexed }: Questions, question: Terms): Generator<string> {
  const list = new IndexList(indexes);
  const all = extended(list, unindexed.map(({ terms }) => terms));
  for (const number of likeliestFirst(all, [question], LIKELY_ENOUGH)) {
    if (number >= list.lengths.length) yield unindexed[number - list.lengths.length]!.id;
    else if (list.record(number).decision?.kind === "question") yield list.record(number).id;
  }
}

async function firstInForce(
  project: Project,
  reading: Reading,
  ids: Iterable<string>,
  seen: Set<string | undefined>,
): Promise<Similar[]> {
  const similar: Similar[] = [];
  for (const id of ids) {
    const copy = seen.has(id) ? undefined : await reading.lookUp(id);
    seen.add(id);
    if (copy === undefined) continue;
    const question = questionsById(copy.records).get(id)!;
    const summary = summarize(copy.records, question);
    if (summary.state === "superseded" || summary.state === "withdrawn" || isProcedure(question)) continue;
    if (similar.push({ ...summary, branch: branchOf(project, copy) }) === MOST_SIMILAR) break;
  }
  return similar;
}

/** For each question. Plugins' records are no questions, so they are not looked at. */
export async function similarTo(
  project: Project,
  reading: Reading,
  questions: readonly Question[],
  replaced?: string,
): Promise<Similar[][]> {
  const path = partsPath(project);
  const sources = await reading.all();
  const earlier = savedQuestions(path, sources) ?? {
    indexes:
      (await (await import("../index/update.ts")).updateDecisionIndex(project, reading, {})).memory.indexes,
    unindexed: [],
  };
  const asked = questions.map((question) => unindexedOf(sources[0]!.view.live, question));
  const recent = [...earlier.unindexed, ...asked].map(({ version, terms }) => [version, [...terms]]);
  ifWritable(() => host.writeFile(recentPath(path), JSON.stringify(Object.fromEntries(recent))));
  return Promise.all(
    asked.map(({ id, terms }) =>
      firstInForce(project, reading, closestIds(earlier, terms), new Set([id, replaced]))
    ),
  );
}
