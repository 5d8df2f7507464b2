import { hasMoved } from "../model/copies.ts";
import { keyDigest } from "../model/ids.ts";
import { findSameQuestion, questionsById } from "../model/questions.ts";
import { allQuestions, type QuestionReport, type QuestionSummary, summarize } from "../model/report.ts";
import { setAsideFor } from "../model/set_aside_report.ts";
import { type State, States } from "../model/states.ts";
import type { Records } from "../model/types.ts";
import { wordsOf } from "../model/words.ts";
import type { View } from "../storage/view.ts";
import { branchOf, Reading, reportOn } from "./find.ts";
import type { Project } from "./project.ts";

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
  return title === undefined ? view.including("all") : (await view.matching(title, MOST_COMPARED)).records;
}

/** In the order asked, and superseded ones last. One that `reconcile` has moved is given as it stands there. */
export async function listQuestions(
  project: Project,
  { state, askedOn, title, limit = Infinity }: ListFilter = {},
): Promise<Listed[]> {
  const reading = new Reading(project);
  const { store: { name }, view } = await reading.own();
  const words = title === undefined ? undefined : wordsOf(title).join();
  const records = await recordsToList(view, { state, title });
  const listed: Listed[] = [];
  for (const question of allQuestions(records)) {
    const { id } = question;
    if (askedOn !== undefined && records.activity.get(id)?.askedBy?.branch !== askedOn) continue;
    if (words !== undefined && wordsOf(question.title).join() !== words) continue;
    const home = hasMoved({ name, records, id }) ? await reading.lookUp(id) : undefined;
    const summary = summarize(home?.records ?? records, question);
    const setAside = setAsideFor((home ?? view).setAside, id);
    if (setAside !== undefined) summary.setAside = setAside;
    if (state?.includes(summary.state) ?? true) {
      listed.push(home ? { ...summary, branch: branchOf(project, home) } : summary);
    }
  }
  return listed.slice(-limit);
}

/** The question that has taken this one's place, or else this one. */
export async function latestOf(project: Project, prefix: string): Promise<QuestionReport | undefined> {
  const reading = new Reading(project);
  const found = await reading.lookUp(prefix);
  const latest = found && await reading.lookUp(States.of(found.records).latest(found.id));
  return latest && reportOn(project, latest);
}

/** Beyond this many, reading all the sealed records is quicker than finding each. */
const MOST_LOOKED_UP = 1000;

export async function latestOfAll(
  project: Project,
  ids: readonly string[],
): Promise<Map<string, QuestionReport>> {
  const latest = new Map<string, QuestionReport>();
  let missing = [...new Set(ids)];
  for (const { store: { name }, view } of missing.length === 0 ? [] : await new Reading(project).all()) {
    const records = await view.including(missing.length > MOST_LOOKED_UP ? "all" : missing);
    missing = missing.filter((wanted) => {
      const copy = { name, records, id: States.of(records).latest(wanted) };
      if (!questionsById(records).has(copy.id)) return true;
      // What `reconcile` has moved is given as it stands where it went.
      if (!hasMoved(copy) || !latest.has(wanted)) latest.set(wanted, reportOn(project, copy));
      return hasMoved(copy);
    });
  }
  return latest;
}

export async function withKey(
  project: Project,
  key: string,
  plugin: string | undefined,
): Promise<QuestionReport | undefined> {
  for (const { view } of await new Reading(project).all()) {
    const records = await view.including([keyDigest(key, plugin)]);
    const first = findSameQuestion(records, { title: "", body: "", options: [], key, plugin });
    if (first !== undefined) return latestOf(project, first.id);
  }
}
