// A thought is a message from a person to the agents that answers no question. It waits in the inbox until an agent
// has dealt with it. A person's reason for dismissing a question travels as a thought too.
import { updateActivity } from "../records/activity.ts";
import { shortId, thoughtId } from "../records/ids.ts";
import { questionsById } from "../records/questions.ts";
import type { Author, Records, Thought } from "../records/types.ts";
import { oneLine } from "../text/text.ts";
import { withdrawQuestion } from "./asking.ts";

export function newThought({ page: { branchHash } }: Records, text: string, createdAt: string): Thought {
  return { id: thoughtId(branchHash, createdAt, text), branchHash, text, createdAt };
}

/** Returns the first millisecond from `now` that no thought has, so that the same text twice makes two thoughts. */
export function freeThoughtTime({ thoughts }: Records, now: Date): string {
  const taken = new Set(thoughts.map((thought) => thought.createdAt));
  let time = now.getTime();
  while (taken.has(new Date(time).toISOString())) time++;
  return new Date(time).toISOString();
}

/** Adds a thought, unless it is there already. */
export function addThought(records: Records, thought: Thought, askedBy: Author): Records {
  if (records.thoughts.some(({ id }) => id === thought.id)) return records;
  return updateActivity({ ...records, thoughts: [...records.thoughts, thought] }, thought.id, { askedBy });
}

/**
 * Withdraws a question for a person. The agent that asked may not be waiting, so a reason is also put in the inbox.
 */
export function dismissQuestion(
  records: Records,
  id: string,
  note: string | undefined,
  person: Author,
  time: string,
): Records {
  const question = questionsById(records).get(id);
  if (question === undefined) return records;
  records = withdrawQuestion(records, id, time, note);
  if (note === undefined) {
    return updateActivity(records, id, { dismissedAt: records.activity.get(id)?.withdrawnAt });
  }
  const text = `Withdrew question ${shortId(id)} (${oneLine(question.title)}): ${note}`;
  const thought = newThought(records, text, records.activity.get(id)?.withdrawnAt ?? time);
  return updateActivity(addThought(records, thought, person), thought.id, { dismisses: id });
}
