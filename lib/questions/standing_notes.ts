// Telling each agent of the standing notes, once, and of their withdrawal.
import { Refusal } from "../errors.ts";
import { firstLine } from "../model/records/documents.ts";
import { shortId } from "../model/records/ids.ts";
import type { InboxItem } from "../model/operations/inbox.ts";
import type { QuestionSummary } from "../model/records/report.ts";
import { isStandingNote, standingNotes } from "../model/operations/standing_notes.ts";
import { newOperation } from "../storage/branch/queue.ts";
import { type Found, QuestionnaireReader } from "../project/find.ts";
import { agentsOf } from "./offers.ts";
import type { Caller } from "../project/caller.ts";
import type { Project } from "../project/project.ts";
import { type Publication, publish } from "../sync/publish.ts";
import { personOf } from "../project/authors.ts";

type Clock = Pick<Caller, "now">;

const markOf = ({ id, state }: Pick<InboxItem, "id" | "state">): string =>
  `note ${id} ${state ?? "standing"}`;

/** Of every questionnaire, as a note is for the agents of every branch. */
export async function allNotes(project: Project): Promise<InboxItem[]> {
  const notes = new Map<string, InboxItem>();
  for (const { view: { live } } of await new QuestionnaireReader(project).all()) {
    for (const { id, text, createdAt: time } of standingNotes(live)) {
      const { askedBy, withdrawnAt } = live.activity.get(id)!;
      const state = withdrawnAt === undefined ? notes.get(id)?.state : "withdrawn";
      notes.set(id, { kind: "thought", id, time, text, owner: null, askedBy, standing: true, state });
    }
  }
  return [...notes.values()];
}

/** Those that the session has not been told, and withdrawn ones that it has. With no session, all that stand. */
export async function untoldNotes(project: Project, clock: Clock, session?: string): Promise<InboxItem[]> {
  const shown = session === undefined ? undefined : agentsOf(project, clock).shownTo(session);
  const wasTold = (note: Pick<InboxItem, "id" | "state">) => shown?.has(markOf(note)) ?? false;
  return (await allNotes(project))
    .filter((note) => !wasTold(note) && (note.state === undefined || wasTold({ id: note.id })));
}

/** Gives those of the notes among `items` that nothing else has told the session meanwhile. */
export async function markTold(
  project: Project,
  clock: Clock,
  session: string | undefined,
  items: readonly InboxItem[],
): Promise<InboxItem[]> {
  const notes = items.filter(({ standing }) => standing);
  const first = session === undefined
    ? []
    : await agentsOf(project, clock).shownTo(session).add(notes.map(markOf));
  return notes.filter((note) => first.includes(markOf(note)));
}

export async function endNote(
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
  const operation = () => newOperation({ kind: "end-note", item: id }, person, caller.now());
  // `reconcile` leaves copies. One that still stood would count again once the withdrawn one is sealed.
  for (const source of await new QuestionnaireReader(project).all()) {
    if (isStandingNote(source.view.live, id)) await source.store.record([operation()]);
  }
  const publication = await publish(store, caller);
  return { id, state: "withdrawn", title: firstLine(text), createdAt, ...publication };
}
