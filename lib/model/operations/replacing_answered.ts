// An agent may only propose to replace a question that a person has answered. These rules are for an agent that did not
// know of the answer: it reworded an open question in its own clone, while a person answered it in another.
import { type Amendment, AMENDMENTS, amendmentsIn } from "../amendments/amendment.ts";
import { withEntry } from "../format/files.ts";
import { markdownText } from "../markdown/escape.ts";
import { updateActivity } from "../records/activity.ts";
import { outcomeLine, outcomeOf } from "../records/decision_text.ts";
import { reportQuestion } from "../records/report.ts";
import { States } from "../records/states.ts";
import type { Author, Quotes, Records } from "../records/types.ts";

/** Whoever answers the new question must see which decision their answer ends. */
export function quoteOfReplaced({ id, records }: { id: string; records: Records }): Quotes {
  const { title, answer, answeredBy } = reportQuestion(records, id);
  const whose = answeredBy?.user ? `${answeredBy.user}'s earlier` : "an earlier";
  const text = `An answer here replaces ${whose} decision on "${title}": ${outcomeLine(outcomeOf(answer!))}`;
  return { [id]: markdownText(text) };
}

/** Leaves the answered question in force, and proposes that `successor` replaces it once a person answers that. */
export function proposeReplacement(
  records: Records,
  id: string,
  successor: string,
  { by, time }: { by: Author; time: string },
): Records {
  // The id is derived and not random, so that applying the operation again adds nothing.
  const amendmentId = id.slice(0, 6) + successor.slice(0, 6);
  const amendments = amendmentsIn(records);
  if (id === successor || amendments.some((each) => each.id === amendmentId)) return records;

  const states = States.of(records);
  const isOpen = states.state(successor) === "open";
  const proposal: Amendment = {
    id: amendmentId,
    decision: id,
    action: "replace",
    successor,
    proposed: true,
    ...isOpen && { awaitsSuccessor: true },
    from: "agent",
    by,
    time,
    saw: [],
  };
  const collection = { ...records.collections.get(AMENDMENTS), [AMENDMENTS]: [...amendments, proposal] };
  const proposed = { ...records, collections: withEntry(records.collections, AMENDMENTS, collection) };
  if (!isOpen || states.decision(id) === undefined) return proposed;
  const quotes = { ...records.activity.get(successor)?.quotes, ...quoteOfReplaced({ id, records }) };
  return updateActivity(proposed, successor, { quotes });
}
