// Lists the questions of the project's questionnaire. Old records are sealed in archive files, which are read only
// if the filter needs them. No network is used.
import { latestRevision } from "../../model/operations/corrections.ts";
import { mayBeOutdated } from "../../model/records/copies.ts";
import { epochMs } from "../../model/records/fields.ts";
import { questionsById } from "../../model/records/questions.ts";
import { allQuestions, type QuestionSummary, summarize } from "../../model/records/report.ts";
import { setAsideFor } from "../../model/records/set_aside_report.ts";
import { type State, States } from "../../model/records/states.ts";
import type { Records } from "../../model/records/types.ts";
import { wordsOf } from "../../model/text/words.ts";
import { branchOf, QuestionnaireReader } from "../../project/find.ts";
import type { Project } from "../../project/project.ts";
import type { View } from "../../storage/view.ts";
import { type NamedRecords, preferredCopyAmong, recordsIncluding } from "./copies.ts";

export interface ListFilter {
  /** Only questions in one of these states. By default, every state. */
  state?: readonly State[];
  /** Only questions that were asked from this code branch. */
  askedOn?: string;
  /** Only questions whose title is these words. This is cheap at any size, as it reads only a search's best hits. */
  title?: string;
  /** Only questions whose addressee passes this test. */
  isAddressee?: (to: string | undefined) => boolean;
  /** Only questions that were asked at or after this time, in milliseconds since 1970. */
  since?: number;
  /** Only this many, the newest. */
  limit?: number;
}

/** A question in a list. `branch` is set if what is shown comes from another questionnaire's copy of it. */
export type Listed = QuestionSummary & { branch?: string };

/** How many of the best hits among the sealed questions are compared with a title. */
const MAX_TITLE_CANDIDATES = 50;

/** Reads as few of the sealed records as the filter allows. */
async function recordsToList(view: View, { state, title }: ListFilter): Promise<Records> {
  const needsOnlyUnsealed = state?.every((each) => each === "open" || each === "conflict");
  if (needsOnlyUnsealed) return view.live;
  if (title !== undefined) return await view.matching(title, MAX_TITLE_CANDIDATES);
  return await view.including("all");
}

/** Reads these questions from the repository's other questionnaires. */
async function readFromOthers(reader: QuestionnaireReader, ids: readonly string[]): Promise<NamedRecords[]> {
  if (ids.length === 0) return [];
  const [_own, ...others] = await reader.all();
  const questionnaires: NamedRecords[] = [];
  for (const { store, view } of others) {
    const records = await recordsIncluding(view, ids);
    questionnaires.push({ name: store.name, records, setAside: view.setAside });
  }
  return questionnaires;
}

/**
 * Lists the questions in the order in which they were asked, with the superseded ones last. If another questionnaire
 * has a more advanced copy of a question, that copy is shown.
 */
export async function listQuestions(project: Project, filter: ListFilter = {}): Promise<Listed[]> {
  const { state, askedOn, title, isAddressee, since, limit = Infinity } = filter;
  const reader = new QuestionnaireReader(project);
  const { store, view } = await reader.own();
  const records = await recordsToList(view, filter);
  const own = { name: store.name, records, setAside: view.setAside };
  const idsToCheck = [...questionsById(records).keys()].filter((id) => mayBeOutdated({ ...own, id }));
  const questionnaires = [own, ...await readFromOthers(reader, idsToCheck)];
  const titleWords = title === undefined ? undefined : wordsOf(title).join();

  const listed: Listed[] = [];
  for (const question of allQuestions(records)) {
    const { id } = question;
    if (askedOn !== undefined && records.activity.get(id)?.askedBy?.branch !== askedOn) continue;
    if (since !== undefined && epochMs(question.createdAt) < since) continue;
    if (titleWords !== undefined && wordsOf(question.title).join() !== titleWords) continue;
    const ownCopy = { ...own, id };
    const copy = mayBeOutdated(ownCopy) ? preferredCopyAmong(questionnaires, id)! : ownCopy;
    // If the answer was corrected only on another branch, the correction is listed in the question's place.
    const isSupersededHere = States.of(records).state(id) === "superseded";
    const shown = isSupersededHere
      ? question
      : questionsById(copy.records).get(latestRevision(copy.records, id))!;
    const summary = summarize(copy.records, shown);
    if (state !== undefined && !state.includes(summary.state)) continue;
    if (isAddressee !== undefined && !isAddressee(summary.to)) continue;
    listed.push({ ...summary, setAside: setAsideFor(copy.setAside, id), branch: branchOf(project, copy) });
  }
  return listed.slice(-limit);
}
