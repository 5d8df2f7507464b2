// The agents' inbox, kept in step with the remote.
import { NotYet, Refusal } from "../errors.ts";
import { refuseCredentials } from "../model/text/credentials.ts";
import type { ClaimKind } from "../model/records/fields.ts";
import { shortId } from "../model/records/ids.ts";
import {
  type Commit,
  type InboxItem,
  inboxItems,
  kindOf,
  refuseFinish,
  takeItem,
  type Taking,
} from "../model/operations/inbox.ts";
import { agentName, isOffered } from "../model/operations/offers.ts";
import { isStandingNote } from "../model/operations/standing_notes.ts";
import { States } from "../model/records/states.ts";
import { find, findAnywhere, lookUp } from "../project/find.ts";
import { agentsOf, recipientOf, withShownAnswers } from "./offers.ts";
import type { Caller } from "../project/caller.ts";
import type { Project } from "../project/project.ts";
import { type Publication, recordAndPublish } from "../sync/publish.ts";
import { allNotes, markTold, untoldNotes } from "./standing_notes.ts";
import { sessionOf } from "./inputs.ts";
import type { WaitOptions } from "./wait.ts";
import { deadlineOf, watchProject } from "./watch.ts";

const isFree = (item: InboxItem): boolean => item.owner === null;

/** Given a session, says which items are left for another agent. Uses no network. */
export async function listInbox(
  project: Project,
  caller: Pick<Caller, "now">,
  session?: string,
): Promise<InboxItem[]> {
  const { store } = project;
  const items = inboxItems(withShownAnswers(project, caller, (await store.read()).live), store.name);
  items.push(...await untoldNotes(project, caller, session));
  if (session === undefined || items.length === 0) return items;
  const recipient = await recipientOf(project, caller, session);
  return items.map((item) =>
    isFree(item) && !isOffered(item, recipient) ? { ...item, leftFor: agentName(item.askedBy) } : item
  );
}

/** The standing notes among the items count as told. */
async function told<T extends InboxItem[] | undefined>(
  project: Project,
  caller: Caller,
  session: string | undefined,
  items: T,
): Promise<T> {
  await markTold(project, caller, session, items ?? []);
  return items;
}

/** The items that the remote holds. One that it lacks could still lose to another clone's answer. */
export async function publishedInbox({ store }: Project): Promise<InboxItem[]> {
  return inboxItems((await store.readPublished()).live, store.name);
}

/** Waits until there is a published item that is unclaimed, and offered to `session`. Undefined at the deadline. */
async function waitForItems(
  project: Project,
  caller: Caller,
  deadline: number,
  session?: string,
): Promise<InboxItem[] | undefined> {
  await project.catchUp(caller);
  return watchProject(project, caller, deadline, async () => {
    const items = await listInbox(project, caller, session);
    // A note that cannot be marked as told would end every wait at once.
    const hasNote = session !== undefined && items.some(({ standing }) => standing);
    if (hasNote && await agentsOf(project, caller).shownTo(session).isWritable()) return items;
    const free = new Set(items.filter((item) => isFree(item) && !item.leftFor).map((item) => item.id));
    const isTakeable = (item: InboxItem) => isFree(item) && free.has(item.id);
    return free.size > 0 && (await publishedInbox(project)).some(isTakeable) ? items : undefined;
  });
}

/** Lists the inbox for an agent, which then counts as told of the standing notes in it. Uses no network. */
export async function readInbox(project: Project, caller: Caller, given?: string): Promise<InboxItem[]> {
  const session = sessionOf(given, caller);
  return told(project, caller, session, await listInbox(project, caller, session));
}

/** Like `readInbox`, but first waits until there is an item for the session. Returns undefined after a timeout. */
export async function waitForInbox(
  project: Project,
  caller: Caller,
  options: WaitOptions,
): Promise<InboxItem[] | undefined> {
  const session = sessionOf(options.session, caller);
  const deadline = deadlineOf(caller, options.timeoutSeconds);
  return told(project, caller, session, await waitForItems(project, caller, deadline, session));
}

export type TakeRequest = Omit<Taking, "recipient"> & { session: string };

async function claim(
  project: Project,
  caller: Caller,
  { session, ...taking }: TakeRequest,
): Promise<InboxItem | undefined> {
  const failure = await project.refresh(caller);
  const { store } = project;
  // A standing note comes first, as it may bear on the rest. Nobody claims it.
  const note = taking.id === undefined
    ? (await untoldNotes(project, caller, session))[0]
    : (await allNotes(project)).find(({ id }) => id === taking.id);
  if (note !== undefined) return (await told(project, caller, session, [note]))[0];
  if (failure !== undefined) throw failure;
  const recipient = await recipientOf(project, caller, session);
  let taken: InboxItem | undefined;
  await store.editExclusively({
    subject: "claim",
    decide(before) {
      const { records, item } = takeItem(before, store.name, { ...taking, recipient }, caller.now());
      const shown = item &&
        inboxItems(withShownAnswers(project, caller, before), store.name).find(({ id }) => id === item.id);
      taken = item && { ...item, formerAnswer: shown?.formerAnswer };
      return records;
    },
  }, caller);
  return taken;
}

/** Claims one item, here and on the remote, waiting for one if `wait` is given. */
export async function take(
  project: Project,
  caller: Caller,
  request: TakeRequest,
  wait?: Pick<WaitOptions, "timeoutSeconds">,
): Promise<InboxItem> {
  const deadline = wait && deadlineOf(caller, wait.timeoutSeconds);
  const id = request.id === undefined
    ? undefined
    : (await findAnywhere(project, caller, request.id, "item")).id;
  do {
    const item = await claim(project, caller, { ...request, id });
    if (item !== undefined) return item;
  } while (
    id === undefined && deadline !== undefined &&
    await waitForItems(project, caller, deadline, request.session)
  );
  if (id === undefined) throw new NotYet("there is nothing to take", { code: "nothing-to-take" });
  const owner = (await listInbox(project, caller)).find((item) => item.id === id)?.owner;
  throw new NotYet(`${shortId(id)} is ${owner ? `claimed by ${owner}` : "not in this branch's inbox"}`, {
    code: "nothing-to-take",
    hint: owner ? "If that session is gone, use --take-over." : "It has been handled, or has no answer yet.",
  });
}

export interface Finished extends Publication {
  kind: ClaimKind;
  id: string;
  handledAt?: string;
  /** The question whose answer takes the place of the one that was acted on, while it waits for an agent. */
  stillPending?: string;
  /** Set for a standing note, which stays for the other agents. */
  standing?: true;
}

/** A commit that changes more says little about any one of its files. */
const MOST_FILES = 500;

async function commitFor({ checkout }: Project, caller: Caller, revision: string): Promise<Commit> {
  if (checkout === undefined) throw new Refusal("--commit needs a git repository", { code: "no-repository" });
  const { resolveCommit, filesOfCommit } = await import("../memory/files/history.ts");
  const id = await resolveCommit(checkout, revision);
  const files = await filesOfCommit(checkout, id);
  refuseCredentials(files);
  if (files.length <= MOST_FILES) return { id, files };
  caller.progress(`the commit changes more than ${MOST_FILES} files, so the answer is tied to none of them`);
  return { id, files: [] };
}

export async function finish(
  project: Project,
  caller: Caller,
  prefix: string,
  givenSession?: string,
  revision?: string,
): Promise<Finished> {
  const session = sessionOf(givenSession, caller);
  const commit = revision === undefined ? undefined : await commitFor(project, caller, revision);
  // The agent has acted on what this clone held, which an answer from the remote may be about to beat.
  const known = await lookUp(project, prefix, "item");
  const actedOn = known && States.of(known.records).decision(known.id);
  await project.refresh(caller);
  const { id, records: before, store } = await find(project, known?.id ?? prefix, "item");
  refuseFinish(before, id, session);
  if (commit && kindOf(before, id) !== "answer") caller.progress("only an answer keeps its commit");
  const publication = await recordAndPublish(store, caller, {
    kind: "done",
    item: id,
    saw: actedOn ?? before.answers.get(id),
    commit,
  });
  const { records } = await find(project, id, "item");
  const latest = States.of(records).latest(id);
  const stillPending = records.pending.has(latest) ? latest : undefined;
  return {
    kind: kindOf(records, id),
    id,
    handledAt: records.activity.get(id)?.handledAt,
    stillPending,
    standing: isStandingNote(records, id) || undefined,
    ...publication,
  };
}
