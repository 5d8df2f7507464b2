// The thread of comments on a question. A person comments to ask back or to hand the question over to somebody
// else, and an agent to reply. A comment decides nothing. Comments are stored in the question's activity.
import { updateActivity } from "../records/activity.ts";
import { revisionsUpTo } from "./corrections.ts";
import { digestOf } from "../records/ids.ts";
import { questionsById } from "../records/questions.ts";
import { States } from "../records/states.ts";
import type { Author, Comment, Question, Records } from "../records/types.ts";

/** What a `comment` operation holds. `item` is the question's id. */
export type Commenting = { item: string } & Pick<Comment, "from" | "text" | "to">;

/** Returns the comments on a question and on its earlier revisions, the oldest first. */
export function threadOf(records: Records, id: string): Comment[] {
  const commentsOn = (revision: string) => records.activity.get(revision)?.comments ?? [];
  return records.activity.get(id)?.corrects === undefined
    ? [...commentsOn(id)]
    : revisionsUpTo(records, id).reverse().flatMap(commentsOn);
}

/** Adds a comment once. If the question has been replaced meanwhile, the comment goes to its replacement. */
export function addComment(records: Records, commenting: Commenting, by: Author, time: string): Records {
  const { item, from, text, to } = commenting;
  const states = States.of(records);
  if (!questionsById(records).has(item)) return records;
  // A git user has no id, and their comments keep the ids that earlier releases gave them.
  const writer = by.id === undefined ? [by.user] : [by.user, by.id];
  const id = digestOf(time, from, text, to, ...writer).slice(0, 16);
  for (let each: string | undefined = item; each !== undefined; each = states.replacement(each)) {
    if (threadOf(records, each).some((comment) => comment.id === id)) return records;
  }
  const latest = states.latest(item);
  const comment = { id, from, by, text, ...to !== undefined && { to }, time };
  return updateActivity(records, latest, {
    comments: [...records.activity.get(latest)?.comments ?? [], comment],
  });
}

/** Returns the person who should answer: the last to whom the question was handed over, or else the one it names. */
export function addresseeOf(question: Pick<Question, "to">, thread: readonly Comment[]): string | undefined {
  return thread.findLast(({ to }) => to !== undefined)?.to ?? question.to;
}

/** Whether a person has asked back, and no agent has written since. Handing over asks nothing of the agent. */
export function awaitsAgent(thread: readonly Comment[]): boolean {
  return thread.findLast(({ from, to }) => from === "agent" || to === undefined)?.from === "person";
}

/** Returns people's comments that may concern a session, which are those since another agent last replied. */
export function commentsFor(thread: readonly Comment[], session: string | undefined): Comment[] {
  const isFromOtherAgent = ({ from, by }: Comment) =>
    from === "agent" && (by.clientSession ?? by.session) !== session;
  return thread.slice(thread.findLastIndex(isFromOtherAgent) + 1).filter(({ from }) => from === "person");
}

/** Returns why people are notified of a comment. Asking back concerns only the agent, so it has no reason. */
export function notificationReason({ from, to }: Pick<Comment, "from" | "to">): string | undefined {
  if (to !== undefined) return "handed over";
  return from === "agent" ? "the agent has replied" : undefined;
}
