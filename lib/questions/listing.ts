import { type Copy, mayBeOutdated, preferredCopy } from "../model/records/copies.ts";
import { latestRevision } from "../model/operations/corrections.ts";
import { keyDigest } from "../model/records/ids.ts";
import { findSameQuestion, questionsById } from "../model/records/questions.ts";
import {
  allQuestions,
  type QuestionReport,
  type QuestionSummary,
  summarize,
} from "../model/records/report.ts";
import { setAsideFor } from "../model/records/set_aside_report.ts";
import { type State, States } from "../model/records/states.ts";
import type { Records } from "../model/records/types.ts";
import { wordsOf } from "../model/text/words.ts";
import type { View } from "../storage/view.ts";
import { branchOf, QuestionnaireReader, reportOn } from "../project/find.ts";
import type { Project } from "../project/project.ts";

export interface ListFilter {
  /** By default, every state. */
  state?: readonly State[];
  /** The code branch that they were asked from. */
  askedOn?: string;
  /** Only those whose title has these words. It is cheap at any size, as it reads only a search's best hits. */
  title?: string;
  /** Only this many, the newest. */
  limit?: number;
}

export type Listed = QuestionSummary & { branch?: string };

/** Of the sealed questions, this many of the best hits are compared with a title. */
const MOST_COMPARED = 50;

async function recordsToList(view: View, { state, title }: ListFilter): Promise<Records> {
  if (state?.every((each) => each === "open" || each === "conflict")) return view.live;
  return title === undefined ? view.including("all") : await view.matching(title, MOST_COMPARED);
}

/** Beyond this many, reading all the sealed records is quicker than finding each. */
const MOST_LOOKED_UP = 1000;

function recordsHolding(view: View, ids: readonly string[]): Promise<Records> {
  return view.including(ids.length > MOST_LOOKED_UP ? "all" : ids);
}

function copyThatCounts(questionnaires: readonly Omit<Copy, "id">[], id: string): Copy | undefined {
  const holders = questionnaires.filter(({ records }) => questionsById(records).has(id));
  return preferredCopy(holders.map((holder) => ({ ...holder, id })));
}

/** In the order asked, and superseded ones last. Each is given as the copy that counts has it. */
export async function listQuestions(
  project: Project,
  { state, askedOn, title, limit = Infinity }: ListFilter = {},
): Promise<Listed[]> {
  const reading = new QuestionnaireReader(project);
  const { store: { name }, view } = await reading.own();
  const words = title === undefined ? undefined : wordsOf(title).join();
  const records = await recordsToList(view, { state, title });
  const own = { name, records, setAside: view.setAside };
  const questionnaires: Omit<Copy, "id">[] = [own];
  const doubtful = [...questionsById(records).keys()].filter((id) => mayBeOutdated({ name, records, id }));
  const others = doubtful.length === 0 ? [] : (await reading.all()).slice(1);
  for (const { store, view } of others) {
    questionnaires.push({
      name: store.name,
      records: await recordsHolding(view, doubtful),
      setAside: view.setAside,
    });
  }
  const listed: Listed[] = [];
  for (const question of allQuestions(records)) {
    const { id } = question;
    if (askedOn !== undefined && records.activity.get(id)?.askedBy?.branch !== askedOn) continue;
    if (words !== undefined && wordsOf(question.title).join() !== words) continue;
    const copy = mayBeOutdated({ ...own, id }) ? copyThatCounts(questionnaires, id)! : { ...own, id };
    // An answer that was corrected only on another branch is listed as that correction.
    const latest = latestRevision(copy.records, id);
    const isActiveHere = States.of(records).state(id) !== "superseded";
    const shown = isActiveHere ? questionsById(copy.records).get(latest)! : question;
    const summary = summarize(copy.records, shown);
    if (state !== undefined && !state.includes(summary.state)) continue;
    listed.push({ ...summary, setAside: setAsideFor(copy.setAside, id), branch: branchOf(project, copy) });
  }
  return listed.slice(-limit);
}

/** The question that has taken this one's place, or else this one. */
export async function latestOf(project: Project, prefix: string): Promise<QuestionReport | undefined> {
  const reading = new QuestionnaireReader(project);
  const found = await reading.lookUp(prefix);
  const latest = found && await reading.lookUp(States.of(found.records).latest(found.id));
  return latest && reportOn(project, latest);
}

export async function latestOfAll(
  project: Project,
  ids: readonly string[],
): Promise<Map<string, QuestionReport>> {
  const latest = new Map<string, QuestionReport>();
  if (ids.length === 0) return latest;
  const wanted = [...new Set(ids)];
  const questionnaires: Omit<Copy, "id">[] = [];
  for (const { store, view } of await new QuestionnaireReader(project).all()) {
    questionnaires.push({ name: store.name, records: await recordsHolding(view, wanted) });
  }
  for (const id of wanted) {
    const first = copyThatCounts(questionnaires, id);
    const last = first && copyThatCounts(questionnaires, States.of(first.records).latest(id));
    if (last !== undefined) latest.set(id, reportOn(project, last));
  }
  return latest;
}

export async function withKey(
  project: Project,
  key: string,
  plugin: string | undefined,
): Promise<QuestionReport | undefined> {
  for (const { view } of await new QuestionnaireReader(project).all()) {
    const records = await view.including([keyDigest(key, plugin)]);
    const first = findSameQuestion(records, { title: "", body: "", options: [], key, plugin });
    if (first !== undefined) return latestOf(project, first.id);
  }
}
