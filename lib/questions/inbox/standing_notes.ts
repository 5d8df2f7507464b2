// A standing note is a person's thought that is meant for every agent, and that stays until a person withdraws it.
// Nobody claims it. Each session is shown it once and after each compaction, and is told if it is withdrawn after that.
import { Refusal } from "../../errors.ts";
import type { InboxItem } from "../../model/operations/inbox.ts";
import { isStandingNote, standingNotes } from "../../model/operations/standing_notes.ts";
import { firstLine } from "../../model/records/documents.ts";
import { shortId } from "../../model/records/ids.ts";
import type { QuestionSummary } from "../../model/records/report.ts";
import { personOf } from "../../project/authors.ts";
import { type Found, QuestionnaireReader } from "../../project/find.ts";
import type { Caller } from "../../project/caller.ts";
import type { Project } from "../../project/project.ts";
import { newOperation } from "../../storage/branch/queue.ts";
import { type Publication, publish } from "../../sync/publish.ts";
import { agentsOf } from "../offers.ts";

type Clock = Pick<Caller, "now">;

/** The key under which a session's record of what it was shown holds a note, or the note's withdrawal. */
function shownKey({ id, state }: Pick<InboxItem, "id" | "state">): string {
  return `note ${id} ${state ?? "standing"}`;
}

/** Lists the standing notes, withdrawn ones included. A note is for every branch, so all questionnaires are read. */
export async function allStandingNotes(project: Project): Promise<InboxItem[]> {
  const notes = new Map<string, InboxItem>();
  for (const { view: { live } } of await new QuestionnaireReader(project).all()) {
    for (const { id, text, createdAt } of standingNotes(live)) {
      const { askedBy, withdrawnAt } = live.activity.get(id)!;
      // A note can have a copy in several questionnaires, and is withdrawn if any of them is.
      const state = withdrawnAt === undefined ? notes.get(id)?.state : "withdrawn";
      notes.set(id, {
        kind: "thought",
        id,
        time: createdAt,
        text,
        owner: null,
        askedBy,
        standing: true,
        state,
      });
    }
  }
  return [...notes.values()];
}

/** Lists the notes and withdrawals that are news to the session. With no session, it lists every note in force. */
export async function unshownNotes(project: Project, clock: Clock, session?: string): Promise<InboxItem[]> {
  const shown = session === undefined ? undefined : agentsOf(project, clock).inContextOf(session);
  const wasShown = (note: Pick<InboxItem, "id" | "state">) => shown?.has(shownKey(note)) ?? false;
  const notes = await allStandingNotes(project);
  return notes.filter((note) => {
    if (wasShown(note)) return false;
    // A withdrawal matters only to a session that was shown the note.
    return note.state === undefined || wasShown({ id: note.id });
  });
}

/**
 * Records that the session has been shown the standing notes among `items`. Returns those that this call was the first
 * to record, since a hook may be showing the same notes at the same moment.
 */
export async function markNotesShown(
  project: Project,
  clock: Clock,
  session: string | undefined,
  items: readonly InboxItem[],
): Promise<InboxItem[]> {
  if (session === undefined) return [];
  const notes = items.filter(({ standing }) => standing);
  const newKeys = await agentsOf(project, clock).inContextOf(session).add(notes.map(shownKey));
  return notes.filter((note) => newKeys.includes(shownKey(note)));
}

/** Withdraws a standing note, which only a person may do. */
export async function withdrawStandingNote(
  project: Project,
  caller: Caller,
  { id, store, records }: Found,
  byPerson: boolean | undefined,
): Promise<QuestionSummary & Publication> {
  if (!byPerson) {
    throw new Refusal(`${shortId(id)} is a person's standing note, which no agent withdraws`, {
      hint: "A person withdraws it in the viewer, or in a terminal of their own.",
    });
  }
  const { text, createdAt } = records.thoughts.find((thought) => thought.id === id)!;
  const person = await personOf(project, caller);
  // Every copy is withdrawn. One that was left would be in force again once the withdrawn one had been archived.
  for (const source of await new QuestionnaireReader(project).all()) {
    if (!isStandingNote(source.view.live, id)) continue;
    await source.store.record([newOperation({ kind: "end-note", item: id }, person, caller.now())]);
  }
  const publication = await publish(store, caller);
  return { id, state: "withdrawn", title: firstLine(text), createdAt, ...publication };
}
