// Puts together what hooks tell an agent without its asking: its inbox when its session starts, and news around each
// turn. A function whose name starts with "take" also marks what it returns as shown, so that it is told only once.
import { withSignal } from "../../host/signals.ts";
import { inboxItems } from "../../model/operations/inbox.ts";
import { isAskedBy, isSuggested } from "../../model/operations/offers.ts";
import { shortId } from "../../model/records/ids.ts";
import { remedyFor, strandedText, whySetAside } from "../../model/records/set_aside_report.ts";
import { States } from "../../model/records/states.ts";
import type { Question, Records } from "../../model/records/types.ts";
import { clipped } from "../../model/text/text.ts";
import type { Project } from "../../project/project.ts";
import { agentsOf, recipientOf } from "../../questions/offers.ts";
import { peopleLine } from "../../questions/people/read_people.ts";
import { markNotesShown, unshownNotes } from "../../questions/inbox/standing_notes.ts";
import {
  checkNews,
  commentsAwaitingReply,
  type HookTask,
  markShown,
  type NewsItem,
  readRecords,
} from "./news.ts";
import { itemList, newsText, openQuestionList, standingNoteLine } from "./news_text.ts";
import { strandedQuestions, whyStranded } from "../../storage/branch/stranded.ts";

/** A slow remote must not keep a session from starting, or a turn from ending. */
const FETCH_LIMIT_MS = 4000;
/** Any further standing notes are left for the next hook. */
const MAX_STANDING_NOTES = 5;
const MAX_REFUSAL_LENGTH = 500;

/** Fetches from the remote. If that fails or is slow, the hook makes do with what the clone already holds. */
async function fetchBriefly(project: Project, task: HookTask): Promise<void> {
  await withSignal(
    { parents: [task.signal], limitMs: FETCH_LIMIT_MS },
    (signal) => project.catchUp({ signal, progress() {} }).catch(() => {}),
  );
  task.signal.throwIfAborted();
}

/** Returns a line for each standing note that is new to the session, or that was withdrawn after it was told. */
async function takeStandingNotes(project: Project, task: HookTask, session: string): Promise<string[]> {
  const untold = await unshownNotes(project, task, session);
  const taken = await markNotesShown(project, task, session, untold.slice(0, MAX_STANDING_NOTES));
  return taken.map(standingNoteLine);
}

/**
 * Returns a line for each of the session's changes that the remote has refused. A refusal can come long after the
 * agent's command has ended, when a background process publishes what was recorded offline.
 */
async function takeRefusals(project: Project, task: HookTask, session: string): Promise<string[]> {
  const refusals = project.store.setAside().filter(({ by }) => isAskedBy(by, session));
  if (refusals.length === 0) return [];
  const keyOf = ({ id }: { id: string }) => `refused ${id}`;
  const newKeys = await agentsOf(project, task).shownTo(session).add(refusals.map(keyOf));
  return refusals.filter((refusal) => newKeys.includes(keyOf(refusal))).map((refusal) => {
    const reason = clipped(whySetAside(refusal), MAX_REFUSAL_LENGTH);
    return `idd has not published ${refusal.items.map(shortId).join(", ")}: ${reason}. ${remedyFor(refusal)}`;
  });
}

/** Returns a line for each of the session's questions that has reached nobody, because every push is refused. */
async function takeStranded(project: Project, task: HookTask, session: string): Promise<string[]> {
  const stranded = strandedQuestions(project.store.clone).filter(({ askedBy }) =>
    isAskedBy(askedBy, session)
  );
  if (stranded.length === 0) return [];
  const keyOf = ({ id }: { id: string }) => `stranded ${id}`;
  const newKeys = await agentsOf(project, task).shownTo(session).add(stranded.map(keyOf));
  const untold = stranded.filter((question) => newKeys.includes(keyOf(question)));
  return untold.map(({ id }) => strandedText(`Your idd question ${shortId(id)}`));
}

/**
 * Returns the open questions that the agent has asked, and has forgotten with its context. A clear starts a new
 * session, and no client names the one before. That is taken to be the one whose turn ended last in the checkout.
 */
function forgottenQuestions(
  project: Project,
  task: HookTask,
  records: Records,
  session: string,
  source: string | undefined,
): Question[] {
  if (source !== "compact" && source !== "clear") return [];
  const others = source === "clear" ? agentsOf(project, task).list() : [];
  const previous = others.find((agent) =>
    agent.session !== session && !agent.isInTurn && agent.checkout === project.checkout?.top
  );
  const asker = previous?.session ?? session;
  return records.questions.filter(({ id }) =>
    isAskedBy(records.activity.get(id)?.askedBy, asker) && States.of(records).state(id) === "open" &&
    !whyStranded(project.store.clone, id)
  );
}

/**
 * Returns new standing notes, and all that the inbox has for the session, even if it has been shown before. `source`
 * says why the session starts.
 */
export async function takeInboxReport(
  project: Project,
  task: HookTask,
  session: string,
  source?: string,
): Promise<string> {
  await fetchBriefly(project, task);
  const recipient = await recipientOf(project, task, session);
  const records = await readRecords(project, task);
  const items = [...inboxItems(records, project.store.name), ...commentsAwaitingReply(records)];
  const offered = items.filter((item) => isSuggested(item, recipient));
  await markShown(project, task, session, offered.filter(({ askedBy }) => isAskedBy(askedBy, session)));

  const lines = await takeStandingNotes(project, task, session);
  if (offered.length > 0) lines.push(itemList("The idd inbox has items that no agent has handled:", offered));
  else if (lines.length > 0) lines.push("The idd inbox has nothing else for you.");
  else lines.push("The idd inbox has nothing for you.");
  const people = await peopleLine(project);
  if (people !== undefined) lines.push(people);
  const forgotten = forgottenQuestions(project, task, records, session, source);
  if (forgotten.length > 0) lines.push(openQuestionList(forgotten));
  return lines.join("\n");
}

/**
 * Returns new standing notes, refusals and news of the session's questions, or undefined if there are none. This runs
 * around every turn, so even with `fetches` it contacts the remote only if the session is expecting news.
 */
export async function takeNews(
  project: Project,
  task: HookTask,
  session: string,
  { fetches }: { fetches: boolean },
): Promise<string | undefined> {
  let items: NewsItem[] = [];
  const { isExpecting } = await checkNews(project, task, session);
  if (isExpecting) {
    if (fetches) await fetchBriefly(project, task);
    const { news } = await checkNews(project, task, session);
    items = await markShown(project, task, session, news);
  }
  const lines = [
    ...await takeStandingNotes(project, task, session),
    ...await takeRefusals(project, task, session),
    ...await takeStranded(project, task, session),
  ];
  if (items.length > 0) lines.push(newsText(items));
  return lines.length > 0 ? lines.join("\n") : undefined;
}
