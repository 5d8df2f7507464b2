// What an agent is told without asking: its inbox when it starts, and later the answers to its own questions.
import { withSignal } from "../../host/signals.ts";
import { awaitsAgent, commentsFor, threadOf } from "../../model/operations/comments.ts";
import { NOTE_RULE, withAttribution } from "../../model/records/decision_text.ts";
import { epochMs } from "../../model/records/fields.ts";
import { shortId } from "../../model/records/ids.ts";
import { type InboxItem, inboxItems } from "../../model/operations/inbox.ts";
import { isAskedBy, isOffered, outcomeKey } from "../../model/operations/offers.ts";
import { States } from "../../model/records/states.ts";
import { clipped } from "../../model/text/text.ts";
import type { Comment, Question, Records } from "../../model/records/types.ts";
import { publishedInbox } from "../../questions/inbox.ts";
import { agentsOf, recipientOf, withShownAnswers } from "../../questions/offers.ts";
import type { Caller } from "../../project/caller.ts";
import type { Project } from "../../project/project.ts";
import { markTold, untoldNotes } from "../../questions/standing_notes.ts";
import { answerInBrief } from "../../questions/text/answers.ts";
import { commentHeading } from "../../questions/text/comments.ts";
import { takeRefusals } from "./refusal_news.ts";

export type Task = Pick<Caller, "signal" | "progress" | "now">;

/** An item of the inbox, or a person's comment on a question. */
export type News = InboxItem & { comment?: Comment };

/** A slow remote must not keep a session from starting or ending; what this clone knows will do. */
const REFRESH_MS = 4000;

/** Claude Code cuts a hook's text at 10,000 characters. */
const MOST_ITEMS = 10;
const MOST_CHARACTERS = 300;
const ANSWER_ROOM = { answer: 150, note: MOST_CHARACTERS };

/** How long after an answer its agent is still woken for a correction. Later, that waits for its next turn. */
const CORRECTABLE_MS = 60 * 60_000;

const HOW_TO_ACT =
  "Take one with idd's `inbox` (take, and its id) to see it in full, act on it, then mark it `done`.";

const HOW_TO_REPLY = "A comment is no answer. See the thread with idd's `show`, and reply with `comment`.";

async function refreshBriefly(project: Project, task: Task): Promise<void> {
  await withSignal(
    { parents: [task.signal], limitMs: REFRESH_MS },
    (signal) => project.catchUp({ signal, progress() {} }).catch(() => {}),
  );
  task.signal.throwIfAborted();
}

async function recordsOf(project: Project, task: Task): Promise<Records> {
  return withShownAnswers(project, task, (await project.store.read()).live);
}

function labelOf({ kind, comment, formerAnswer }: News): string {
  if (comment !== undefined) return "comment";
  if (formerAnswer === undefined) return kind;
  return formerAnswer.assumed ? "overruled assumption" : "corrected answer";
}

function outcomeOf(item: News): string | undefined {
  const { state, answer, comment } = item;
  if (comment !== undefined) {
    return clipped([commentHeading(comment), comment.text].filter(Boolean).join(": "), MOST_CHARACTERS);
  }
  if (state === "conflict") return "people disagree, so act on neither answer";
  if (state === "withdrawn") return "withdrawn, with no reason given: nobody will answer it";
  return answer && withAttribution(answerInBrief(answer, ANSWER_ROOM), item);
}

function itemLine(item: News): string {
  const subject = clipped(item.title ?? item.text ?? "", MOST_CHARACTERS);
  const line = `- ${shortId(item.id)} ${labelOf(item)}: ${subject}`;
  const outcome = outcomeOf(item);
  return outcome === undefined ? line : `${line} -> ${outcome}`;
}

function listText(heading: string, items: readonly News[]): string {
  const more = items.length > MOST_ITEMS ? [`- and ${items.length - MOST_ITEMS} more`] : [];
  const advice = [
    ...items.some(({ answer }) => answer?.note) ? [NOTE_RULE] : [],
    ...items.some(({ state, comment }) => state !== "withdrawn" && !comment) ? [HOW_TO_ACT] : [],
    ...items.some(({ comment }) => comment) ? [HOW_TO_REPLY] : [],
  ];
  return [heading, ...items.slice(0, MOST_ITEMS).map(itemLine), ...more, ...advice].join("\n");
}

function newsHeading(items: readonly News[]): string {
  if (items.every(({ comment }) => comment)) return "A person has commented on what you asked through idd.";
  if (items.some(({ reportedBy }) => reportedBy)) return "What you asked through idd has an answer.";
  return "A person has answered what you asked through idd.";
}

export const newsText = (items: readonly News[]): string => listText(newsHeading(items), items);

function commentNews(records: Records, { id, title }: Question, comment: Comment): News {
  const { askedBy } = records.activity.get(id) ?? {};
  return { kind: "answer", id, time: comment.time, owner: null, title, askedBy, comment };
}

/** Where a person waits for a reply. If the asker is gone, another agent gives it. */
function askedBack(records: Records): News[] {
  return records.questions.flatMap((question) => {
    const thread = threadOf(records, question.id);
    const isWaiting = awaitsAgent(thread) && States.of(records).state(question.id) === "open";
    return isWaiting ? [commentNews(records, question, thread.findLast(({ to }) => to === undefined)!)] : [];
  });
}

/** The standing notes that the session has not been told, and those that it was told and that are withdrawn. */
async function takeNotes(project: Project, task: Task, session: string): Promise<string[]> {
  const untold = (await untoldNotes(project, task, session)).slice(0, MOST_ITEMS / 2);
  return (await markTold(project, task, session, untold)).map(({ id, state, text }) =>
    `${state ? "No longer holds: the standing note" : "A person's standing note for every agent,"} ${
      shortId(id)
    }: ${clipped(text!, 3 * MOST_CHARACTERS)}`
  );
}

/** Everything that is offered to the session, whether or not it has been shown before. */
export async function inboxReport(project: Project, task: Task, session: string): Promise<string> {
  await refreshBriefly(project, task);
  const recipient = await recipientOf(project, task, session);
  const records = await recordsOf(project, task);
  const items = [...inboxItems(records, project.store.name), ...askedBack(records)]
    .filter((item) => isOffered(item, recipient));
  await markShown(project, task, session, items.filter(({ askedBy }) => isAskedBy(askedBy, session)));
  const notes = await takeNotes(project, task, session);
  const report = items.length === 0
    ? `The idd inbox has nothing ${notes.length > 0 ? "else " : ""}for you.`
    : listText("The idd inbox has items that no agent has handled:", items);
  return [...notes, report].join("\n");
}

export interface NewsCheck {
  /** Published outcomes of the session's questions that it has not been shown. */
  news: News[];
  /** Whether there is news, or may be later. */
  isExpecting: boolean;
}

/** With no reason to act on, a dismissal is no item of the inbox, but its asker should still hear of it. */
function dismissalOf(records: Records, { id, title }: Question): InboxItem | undefined {
  const time = records.activity.get(id)?.dismissedAt;
  const state = States.of(records).state(id);
  return time && state === "withdrawn" ? { kind: "answer", id, time, owner: null, title, state } : undefined;
}

/** Goes by what this clone holds. */
export async function checkNews(project: Project, task: Task, session: string): Promise<NewsCheck> {
  const records = await recordsOf(project, task);
  const states = States.of(records);
  const { name } = project.store;
  const agents = agentsOf(project, task);
  const shown = agents.shownTo(session);
  const isUnshown = (item: News) => !shown.has(outcomeKey(item));
  const own = records.questions.filter(({ id }) => isAskedBy(records.activity.get(id)?.askedBy, session));
  const remarks = own.flatMap((question) => [
    dismissalOf(records, question) ?? [],
    commentsFor(threadOf(records, question.id), session).map((comment) =>
      commentNews(records, question, comment)
    ),
  ]).flat().filter(isUnshown);
  const unshown = inboxItems(records, name).filter((item) =>
    item.kind !== "conflict" && item.owner === null && isAskedBy(item.askedBy, session) && isUnshown(item)
  );
  const mayChange = ({ id }: Question) =>
    states.state(id) === "open" ||
    task.now().getTime() - epochMs(states.decision(id)?.time ?? "") < CORRECTABLE_MS;
  if (unshown.length + remarks.length === 0) return { news: [], isExpecting: own.some(mayChange) };
  // An answer that the remote does not hold could still be beaten by another. One that a wait covers comes from it.
  const published = new Set((await publishedInbox(project)).map(outcomeKey));
  const awaited = agents.get(session)?.waitingFor.map((id) => states.latest(id)) ?? [];
  return {
    news: [...unshown.filter((item) => published.has(outcomeKey(item))), ...remarks].filter(({ id }) =>
      !awaited.includes(id)
    ),
    isExpecting: true,
  };
}

/** Gives those that no other hook or wait has shown meanwhile. */
export async function markShown(
  project: Project,
  task: Task,
  session: string,
  items: readonly News[],
): Promise<News[]> {
  const first = await agentsOf(project, task).shownTo(session).add(items.map(outcomeKey));
  return items.filter((item) => first.includes(outcomeKey(item)));
}

/** The session's news, once. This runs around every turn, so the remote is asked only when it can have some. */
export async function takeNews(
  project: Project,
  task: Task,
  session: string,
  { refreshes } = { refreshes: true },
): Promise<string | undefined> {
  let items: InboxItem[] = [];
  if ((await checkNews(project, task, session)).isExpecting) {
    if (refreshes) await refreshBriefly(project, task);
    items = await markShown(project, task, session, (await checkNews(project, task, session)).news);
  }
  const notes = await takeNotes(project, task, session);
  const refusals = await takeRefusals(project, task, session);
  return [...notes, ...refusals, ...items.length === 0 ? [] : [newsText(items)]].join("\n") || undefined;
}
