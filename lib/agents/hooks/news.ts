// Finds a session's news: what has happened to the questions that it asked, and that it has not been shown. That is an
// answer, a correction, a withdrawal or a person's comment. Nothing here contacts the remote.
import { awaitsAgent, commentsFor, threadOf } from "../../model/operations/comments.ts";
import { type InboxItem, inboxItems } from "../../model/operations/inbox.ts";
import { isAskedBy, outcomeKey } from "../../model/operations/offers.ts";
import { epochMs } from "../../model/records/fields.ts";
import { States } from "../../model/records/states.ts";
import type { Comment, Question, Records } from "../../model/records/types.ts";
import type { Caller } from "../../project/caller.ts";
import type { Project } from "../../project/project.ts";
import { publishedInbox } from "../../questions/inbox/inbox.ts";
import { agentsOf, withShownAnswers } from "../../questions/offers.ts";

/** The part of a hook's caller that news needs. */
export type HookTask = Pick<Caller, "signal" | "progress" | "now">;

/** An item of the inbox, or a person's comment on a question, in the same shape. */
export type NewsItem = InboxItem & { comment?: Comment };

export interface NewsCheck {
  news: NewsItem[];
  /** Whether the session has news, or may get some later. */
  isExpecting: boolean;
}

/** For this long after an answer, its agent is woken for a correction. A later one waits for the agent's next turn. */
const CORRECTION_WINDOW_MS = 60 * 60_000;

/** Reads the live records. They note which answers the askers were shown, so that a correction is called one. */
export async function readRecords(project: Project, task: HookTask): Promise<Records> {
  const { live } = await project.store.read();
  return withShownAnswers(project, task, live);
}

function commentItem(records: Records, { id, title }: Question, comment: Comment): NewsItem {
  const askedBy = records.activity.get(id)?.askedBy;
  return { kind: "answer", id, time: comment.time, owner: null, title, askedBy, comment };
}

/** Returns the comments on open questions to which a person still awaits a reply, whichever agent asked. */
export function commentsAwaitingReply(records: Records): NewsItem[] {
  const items: NewsItem[] = [];
  for (const question of records.questions) {
    const thread = threadOf(records, question.id);
    if (!awaitsAgent(thread) || States.of(records).state(question.id) !== "open") continue;
    // A comment with `to` only hands the question over to another person.
    items.push(commentItem(records, question, thread.findLast(({ to }) => to === undefined)!));
  }
  return items;
}

/**
 * Returns what the asker should hear of a question that is not in the inbox: people's comments, and a withdrawal for
 * which no reason was given.
 */
function newsOutsideInbox(records: Records, question: Question, session: string): NewsItem[] {
  const { id, title } = question;
  const items: NewsItem[] = [];
  const dismissedAt = records.activity.get(id)?.dismissedAt;
  if (dismissedAt && States.of(records).state(id) === "withdrawn") {
    items.push({ kind: "answer", id, time: dismissedAt, owner: null, title, state: "withdrawn" });
  }
  for (const comment of commentsFor(threadOf(records, id), session)) {
    items.push(commentItem(records, question, comment));
  }
  return items;
}

/** Whether the question is open, or was answered so recently that a correction would still wake its agent. */
function mayBringNews(states: States, id: string, now: Date): boolean {
  if (states.state(id) === "open") return true;
  const decision = states.decision(id);
  return decision !== undefined && now.getTime() - epochMs(decision.time) < CORRECTION_WINDOW_MS;
}

/** Returns the session's news, without marking it as shown. */
export async function checkNews(project: Project, task: HookTask, session: string): Promise<NewsCheck> {
  const records = await readRecords(project, task);
  const states = States.of(records);
  const agents = agentsOf(project, task);
  const shown = agents.shownTo(session);
  const isUnshown = (item: NewsItem) => !shown.has(outcomeKey(item));

  const ownQuestions = records.questions.filter(({ id }) =>
    isAskedBy(records.activity.get(id)?.askedBy, session)
  );
  const outsideInbox = ownQuestions.flatMap((question) => newsOutsideInbox(records, question, session))
    .filter(isUnshown);
  const inInbox = inboxItems(records, project.store.name).filter((item) =>
    item.kind !== "conflict" && item.owner === null && isAskedBy(item.askedBy, session) && isUnshown(item)
  );
  if (inInbox.length === 0 && outsideInbox.length === 0) {
    return { news: [], isExpecting: ownQuestions.some(({ id }) => mayBringNews(states, id, task.now())) };
  }

  // An answer that the remote does not hold yet could still lose to another clone's.
  const publishedKeys = new Set((await publishedInbox(project)).map(outcomeKey));
  const published = inInbox.filter((item) => publishedKeys.has(outcomeKey(item)));
  // The agent will hear of these questions from the command that is waiting for them.
  const awaitedIds = agents.get(session)?.waitingFor.map((id) => states.latest(id)) ?? [];
  const news = [...published, ...outsideInbox].filter(({ id }) => !awaitedIds.includes(id));
  return { news, isExpecting: true };
}

/** Marks the items as shown to the session. Returns those that no other hook or wait has shown meanwhile. */
export async function markShown(
  project: Project,
  task: HookTask,
  session: string,
  items: readonly NewsItem[],
): Promise<NewsItem[]> {
  const newKeys = await agentsOf(project, task).shownTo(session).add(items.map(outcomeKey));
  return items.filter((item) => newKeys.includes(outcomeKey(item)));
}
