// Finds the questions that were asked together, so that a person can answer them on one page. They come from one
// call, or from one agent within a few seconds, as parallel tool calls do.
import { epochMs } from "./fields.ts";
import type { Question, Records } from "./types.ts";

/** How long after a group's first question another can still join it. */
const WINDOW_MS = 15_000;
/** More questions than this would not fit one page. */
const MAX_GROUP_SIZE = 10;

/** Returns each question's group, by the question's id. Assumptions and revisions belong to no group. */
export function groupsAskedTogether({ questions, activity }: Records): Map<string, Question[]> {
  const groups = new Map<string, Question[]>();
  const lastGroupByAsker = new Map<string, Question[]>();
  for (const question of questions) {
    const { batch, askedBy: { session } = {} } = activity.get(question.id) ?? {};
    const asker = session ?? batch;
    if (asker === undefined || question.assume !== undefined || question.revision !== undefined) continue;
    const last = lastGroupByAsker.get(asker);
    const joins = last !== undefined && last.length < MAX_GROUP_SIZE &&
      epochMs(question.createdAt) - epochMs(last[0]!.createdAt) <= WINDOW_MS;
    const group = joins ? last : [];
    group.push(question);
    lastGroupByAsker.set(asker, group);
    groups.set(question.id, group);
  }
  return groups;
}

/** Returns a question and those that were asked with it, in the order in which they were asked. */
export function askedTogether(records: Records, question: Question): Question[] {
  return groupsAskedTogether(records).get(question.id) ?? [question];
}
