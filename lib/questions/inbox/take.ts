// Waits for an item of the agents' inbox, and claims one. A claim tells the other agents to leave the item alone. It
// is decided on the remote's tip, so that exactly one of several racing agents gets the item.
import { NotYet } from "../../errors.ts";
import { type InboxItem, inboxItems, takeItem, type Taking } from "../../model/operations/inbox.ts";
import { shortId } from "../../model/records/ids.ts";
import { findAnywhere } from "../../project/find.ts";
import type { Caller } from "../../project/caller.ts";
import type { Project } from "../../project/project.ts";
import { listInbox, publishedInbox } from "./inbox.ts";
import { sessionOf } from "../inputs.ts";
import { agentsOf, recipientOf, withShownAnswers } from "../offers.ts";
import { allStandingNotes, markNotesShown, unshownNotes } from "./standing_notes.ts";
import type { WaitOptions } from "../wait.ts";
import { deadlineOf, watchProject } from "../watch.ts";

/** Says who takes, and optionally which item. Without an id, the next item that is offered to the session is taken. */
export type TakeRequest = Omit<Taking, "recipient"> & { session: string };

/** Whether the items include a new standing note, or a published and unclaimed item that is offered to the session. */
async function hasWorkFor(
  project: Project,
  caller: Caller,
  session: string | undefined,
  items: readonly InboxItem[],
): Promise<boolean> {
  if (session !== undefined && items.some(({ standing }) => standing)) {
    // In a sandbox a note cannot be marked as shown, and it would then end every wait at once.
    if (await agentsOf(project, caller).shownTo(session).isWritable()) return true;
  }
  const offered = items.filter(({ owner, leftFor }) => owner === null && !leftFor);
  if (offered.length === 0) return false;
  const offeredIds = new Set(offered.map(({ id }) => id));
  const published = await publishedInbox(project);
  return published.some(({ id, owner }) => owner === null && offeredIds.has(id));
}

/** Waits until the inbox has work for the session, and returns all its items. Returns undefined at the deadline. */
async function waitForWork(
  project: Project,
  caller: Caller,
  deadline: number,
  session: string | undefined,
): Promise<InboxItem[] | undefined> {
  await project.catchUp(caller);
  return await watchProject(project, caller, deadline, async () => {
    const items = await listInbox(project, caller, session);
    return await hasWorkFor(project, caller, session, items) ? items : undefined;
  });
}

/**
 * Waits until the inbox has work for an agent, lists its items, and records that the agent has been shown the standing
 * notes among them. It claims nothing. Returns undefined after a timeout.
 */
export async function waitForInbox(
  project: Project,
  caller: Caller,
  options: WaitOptions,
): Promise<InboxItem[] | undefined> {
  const session = sessionOf(options.session, caller);
  const items = await waitForWork(project, caller, deadlineOf(caller, options.timeoutSeconds), session);
  await markNotesShown(project, caller, session, items ?? []);
  return items;
}

/** Returns the standing note that the request names, or else the first one that the session has not been shown. */
async function noteToTake(
  project: Project,
  caller: Caller,
  { id, session }: TakeRequest,
): Promise<InboxItem | undefined> {
  if (id === undefined) return (await unshownNotes(project, caller, session))[0];
  const notes = await allStandingNotes(project);
  return notes.find((note) => note.id === id);
}

/** Makes one attempt to take an item. Returns undefined if there is none to take. */
async function tryToTake(
  project: Project,
  caller: Caller,
  request: TakeRequest,
): Promise<InboxItem | undefined> {
  const { session, ...taking } = request;
  const fetchFailure = await project.refresh(caller);
  // A standing note comes first, as it may bear on the other items. Nobody claims it, so it needs no remote.
  const note = await noteToTake(project, caller, request);
  if (note !== undefined) {
    await markNotesShown(project, caller, session, [note]);
    return note;
  }
  if (fetchFailure !== undefined) throw fetchFailure;

  const { store } = project;
  const recipient = await recipientOf(project, caller, session);
  let taken: InboxItem | undefined;
  await store.editExclusively({
    subject: "claim",
    // This runs again if another clone pushes first, so only the last run's `taken` counts.
    decide(before) {
      const { records, item } = takeItem(before, store.name, { ...taking, recipient }, caller.now());
      taken = undefined;
      if (item !== undefined) {
        const listed = inboxItems(withShownAnswers(project, caller, before), store.name);
        taken = { ...item, formerAnswer: listed.find(({ id }) => id === item.id)?.formerAnswer };
      }
      return records;
    },
  }, caller);
  return taken;
}

/** Explains why the item with this id could not be taken. */
async function whyNotTaken(project: Project, caller: Caller, id: string): Promise<NotYet> {
  const items = await listInbox(project, caller);
  const owner = items.find((item) => item.id === id)?.owner;
  if (owner) {
    return new NotYet(`${shortId(id)} is claimed by ${owner}`, {
      code: "nothing-to-take",
      hint: "If that session is gone, use --take-over.",
    });
  }
  return new NotYet(`${shortId(id)} is not in this branch's inbox`, {
    code: "nothing-to-take",
    hint: "It has been handled, or has no answer yet.",
  });
}

/** Claims one item, here and on the remote. With `wait` and no id, it waits until there is one to claim. */
export async function take(
  project: Project,
  caller: Caller,
  request: TakeRequest,
  wait?: Pick<WaitOptions, "timeoutSeconds">,
): Promise<InboxItem> {
  if (request.id !== undefined) {
    const { id } = await findAnywhere(project, caller, request.id, "item");
    const item = await tryToTake(project, caller, { ...request, id });
    if (item === undefined) throw await whyNotTaken(project, caller, id);
    return item;
  }

  // A response over the network may be lost, and the call that is then sent again must not take a second item.
  const items = project.hosting ? await listInbox(project, caller) : [];
  const held = items.find(({ owner }) => owner === request.session);
  if (held !== undefined) return held;

  const deadline = wait && deadlineOf(caller, wait.timeoutSeconds);
  // Another agent may get the item that ended the wait, and then this one waits again.
  do {
    const item = await tryToTake(project, caller, request);
    if (item !== undefined) return item;
  } while (deadline !== undefined && await waitForWork(project, caller, deadline, request.session));
  throw new NotYet("there is nothing to take", { code: "nothing-to-take" });
}
