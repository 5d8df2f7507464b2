// Which questions were asked together: in one call, or by one agent in one breath, as parallel tool calls are.
import { epochMs } from "./fields.ts";
import type { Question, Records } from "./types.ts";

const BREATH_MS = 15_000;
/** More would be no longer one page. */
const MOST_TOGETHER = 10;

/** Each question's group, in the order asked, by the question's id. Assumptions are reviewed apart. */
export function groupsAskedTogether({ questions, activity }: Records): Map<string, Question[]> {
  const groups = new Map<string, Question[]>();
  const latest = new Map<string, Question[]>();
  for (const question of questions) {
    const { batch, askedBy: { session } = {} } = activity.get(question.id) ?? {};
    const asker = session ?? batch;
    if (asker === undefined || question.assume !== undefined || question.revision !== undefined) continue;
    const last = latest.get(asker);
    const joins = last !== undefined && last.length < MOST_TOGETHER &&
      epochMs(question.createdAt) - epochMs(last[0]!.createdAt) <= BREATH_MS;
    const group = joins ? last : [];
    group.push(question);
    latest.set(asker, group);
    groups.set(question.id, group);
  }
  return groups;
}

/** In the order asked, with the question itself. */
export function askedTogether(records: Records, question: Question): Question[] {
  return groupsAskedTogether(records).get(question.id) ?? [question];
}
