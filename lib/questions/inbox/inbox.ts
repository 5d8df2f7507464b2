// Reads the inbox, which holds the items that agents have to act on: answers, conflicts, thoughts and standing notes.
// An agent claims an item (take.ts), acts on it, and then says that it is done (done.ts). No network is used here.
import { type InboxItem, inboxItems } from "../../model/operations/inbox.ts";
import { agentName, isSuggested } from "../../model/operations/offers.ts";
import type { Caller } from "../../project/caller.ts";
import type { Project } from "../../project/project.ts";
import { sessionOf } from "../inputs.ts";
import { recipientOf, withShownAnswers } from "../offers.ts";
import { markNotesShown, unshownNotes } from "./standing_notes.ts";

/** Lists the items, and changes nothing. Given a session, it sets `leftFor` on those meant for another agent. */
export async function listInbox(
  project: Project,
  caller: Pick<Caller, "now">,
  session?: string,
): Promise<InboxItem[]> {
  const { store } = project;
  const { live } = await store.read();
  const items = inboxItems(withShownAnswers(project, caller, live), store.name);
  items.push(...await unshownNotes(project, caller, session));
  if (session === undefined || items.length === 0) return items;

  const recipient = await recipientOf(project, caller, session);
  return items.map((item) => {
    const isForAnother = item.owner === null && !isSuggested(item, recipient);
    return isForAnother ? { ...item, leftFor: agentName(item.askedBy) } : item;
  });
}

/** Lists the items for an agent, and records that it has been shown the standing notes among them. */
export async function readInbox(
  project: Project,
  caller: Caller,
  givenSession?: string,
): Promise<InboxItem[]> {
  const session = sessionOf(givenSession, caller);
  const items = await listInbox(project, caller, session);
  await markNotesShown(project, caller, session, items);
  return items;
}

/** Lists the items that the remote is known to hold. An answer that it lacks could still lose to another clone's. */
export async function publishedInbox({ store }: Project): Promise<InboxItem[]> {
  const { live } = await store.readPublished();
  return inboxItems(live, store.name);
}
