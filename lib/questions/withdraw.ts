// Withdrawing an open question, or a standing note, that no longer matters. Either stays on record.
import { refuseWithdrawal, withdrawQuestion } from "../model/operations/asking.ts";
import { isStandingNote } from "../model/operations/standing_notes.ts";
import type { QuestionReport, QuestionSummary } from "../model/records/report.ts";
import type { Records } from "../model/records/types.ts";
import { refuseCredentials } from "../model/text/credentials.ts";
import { find, lookUp, reportOn } from "../project/find.ts";
import type { Caller } from "../project/caller.ts";
import type { Project } from "../project/project.ts";
import { type Publication, recordAndPublish } from "../sync/publish.ts";
import { personOf } from "../project/authors.ts";
import { withdrawStandingNote } from "./inbox/standing_notes.ts";

export interface Withdrawal {
  /** The reason, for whoever asked. */
  note?: string;
  /** A person withdraws it, and not an agent. The agent that asked is then told. */
  byPerson?: boolean;
}

/** A withdrawn question's whole report, or only the summary of a withdrawn standing note. */
export type Withdrawn = QuestionSummary & Partial<QuestionReport> & Publication;

/**
 * Whether a person's withdrawal should be a "dismiss", which also leaves a thought in the inbox. That is of use if there
 * is a reason to pass on, or if the asker is a known client, whose hooks will wake it.
 */
export function shouldTellAsker(records: Records, id: string, note: string | undefined): boolean {
  return note !== undefined || records.activity.get(id)?.askedBy?.tool !== undefined;
}

/** Withdraws the question or standing note whose id starts with `prefix`. An answered question is refused. */
export async function withdraw(
  project: Project,
  caller: Caller,
  prefix: string,
  { note, byPerson }: Withdrawal = {},
): Promise<Withdrawn> {
  refuseCredentials(note, "note");
  await project.refresh(caller);
  const item = await lookUp(project, prefix, "item");
  if (item !== undefined && isStandingNote(item.records, item.id)) {
    return await withdrawStandingNote(project, caller, item, byPerson);
  }

  const { id, records, store } = await find(project, prefix);
  refuseWithdrawal(records, id);
  const publication = byPerson && shouldTellAsker(records, id, note)
    ? await recordAndPublish(
      store,
      caller,
      { kind: "dismiss", item: id, note },
      await personOf(project, caller),
    )
    : await recordAndPublish(store, caller, { kind: "withdraw", item: id, note });

  // A question that the remote had refused leaves no record once it is withdrawn, so its last one is reported.
  const withdrawn = await lookUp(project, id) ?? {
    name: store.name,
    id,
    records: withdrawQuestion(records, id, caller.now().toISOString(), note),
  };
  return { ...reportOn(project, withdrawn), ...publication };
}
