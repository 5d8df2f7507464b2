// A question's thread. A comment decides nothing. It is kept with the question's activity, and so goes wherever that goes.
import { updateActivity } from "../records/activity.ts";
import { revisionsUpTo } from "./corrections.ts";
import { digestOf } from "../records/ids.ts";
import { questionsById } from "../records/questions.ts";
import { States } from "../records/states.ts";
import type { Author, Comment, Question, Records } from "../records/types.ts";

export type Commenting = { item: string } & Pick<Comment, "from" | "text" | "to">;

/** To a person, a question and its corrections are one, with one thread. */
export function threadOf(records: Records, id: string): Comment[] {
  const commentsOn = (revision: string) => records.activity.get(revision)?.comments ?? [];
  return records.activity.get(id)?.corrects === undefined
    ? [...commentsOn(id)]
    : revisionsUpTo(records, id).reverse().flatMap(commentsOn);
}

/** The question may have been replaced meanwhile, and the comment then goes to what took its place. */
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

/** The person who should answer, after any handing over. */
export function addresseeOf(question: Pick<Question, "to">, thread: readonly Comment[]): string | undefined {
  return thread.findLast(({ to }) => to !== undefined)?.to ?? question.to;
}

/** People write "Ana" or "@ana" for Ana Lima. */
export function isAddressedTo(to: string | undefined, person: string): boolean {
  const wordsOf = (name: string) =>
    name.normalize("NFKC").toLowerCase().replace(/^@/, "").trim().split(/\s+/);
  const theirs = wordsOf(person);
  return to !== undefined && wordsOf(to).every((word) => theirs.includes(word));
}

/** Whether a person has asked back, and no agent has written since. Handing over asks nothing of the agent. */
export function awaitsAgent(thread: readonly Comment[]): boolean {
  return thread.findLast(({ from, to }) => from === "agent" || to === undefined)?.from === "person";
}

/** People's comments that are news to a session, unless it was shown them: all but those that another agent met. */
export function commentsFor(thread: readonly Comment[], session: string | undefined): Comment[] {
  const isOthers = ({ from, by }: Comment) =>
    from === "agent" && (by.clientSession ?? by.session) !== session;
  return thread.slice(thread.findLastIndex(isOthers) + 1).filter(({ from }) => from === "person");
}

/** What a notification says of a comment. Asking back concerns only the agent. */
export function notificationReason({ from, to }: Pick<Comment, "from" | "to">): string | undefined {
  if (to !== undefined) return "handed over";
  return from === "agent" ? "the agent has replied" : undefined;
}
