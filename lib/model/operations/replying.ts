// What a person does: answer, correct an answer, add a thought, dismiss a question.
import { Refusal } from "../../errors.ts";
import { attributionOf, isReported, isSameActor, updateActivity } from "../records/activity.ts";
import { addConflict } from "./answers.ts";
import { refuseSuperseded, withdrawQuestion } from "./asking.ts";
import { correctAnswer, latestRevision, revisionsUpTo } from "./corrections.ts";
import { withEntry } from "../format/files.ts";
import { shortId, thoughtId } from "../records/ids.ts";
import { isBlank, sameVerdict } from "../records/options.ts";
import { questionsById } from "../records/questions.ts";
import { hasAnswerOfPerson, preferPeople } from "./reported_answers.ts";
import { fromFormat1Verdict } from "../format/format_1.ts";
import { States } from "../records/states.ts";
import { oneLine } from "../text/text.ts";
import type { Answer, Attribution, Author, Question, Records, Thought } from "../records/types.ts";
import { type Given, type Seen, storedAnswer, storedSeen } from "./verdicts.ts";
import { releaseWaiters } from "./waiting.ts";

export interface Reply {
  /** The question. */
  item: string;
  answer: Answer;
  /** Put this in the place of the accepted answer. */
  change: boolean;
  /** The answers that the person had before them. A change overturns no other. */
  saw: readonly Answer[];
  /** Set when an agent gave the reply from its shell. */
  reported?: true;
}

const isSameAnswer = (a: Answer, b: Answer): boolean => sameVerdict(a, b) && a.time === b.time;

/** The accepted answer and those in conflict with it. */
export function currentAnswers(records: Records, id: string): Answer[] {
  const states = States.of(records);
  const decision = states.decision(id);
  return [...decision ? [decision] : [], ...states.conflicts(id)].map(({ choice, note, time }) => (
    { choice, note, time }
  ));
}

/** The reply as it is to be stored. One that the question cannot take is refused. */
export function checkedReply(
  records: Records,
  reply: Pick<Reply, "item" | "change" | "reported"> & {
    answer: Given & { time: string };
    saw?: readonly Seen[];
  },
): Reply {
  const item = latestRevision(records, reply.item);
  refuseSuperseded(records, item);
  const question = questionsById(records).get(item)!;
  const standing = currentAnswers(records, item);
  const answer = { ...storedAnswer(question, reply.answer), time: reply.answer.time };
  const saw = reply.saw?.map((seen) => storedSeen(question, seen, standing)) ?? standing;
  if (States.of(records).state(item) === "withdrawn" && !reply.change) {
    throw new Refusal(`question ${shortId(item)} was withdrawn`, {
      code: "withdrawn",
      hint: "To answer it anyway, add --change.",
    });
  }
  // The first revision is in every version of the questionnaire that the reply may meet.
  return { ...reply, item: revisionsUpTo(records, item).at(-1)!, answer, saw };
}

function acceptFirstAnswer(records: Records, question: Question, answer: Answer, by: Attribution): Records {
  const { id, assume } = question;
  // The agent has gone on with what it assumed, so confirming that leaves it nothing to do.
  const confirmsAssumption = assume !== undefined &&
    sameVerdict(fromFormat1Verdict(question, answer), { choice: assume, note: "" });
  const answers = withEntry(records.answers, id, answer);
  const pending = confirmsAssumption ? records.pending : withEntry(records.pending, id, answer);
  const activity = confirmsAssumption ? { ...by, handledAt: answer.time } : by;
  return releaseWaiters(updateActivity({ ...records, answers, pending }, id, activity), id);
}

const hasSeen = ({ saw }: Reply, answer: Answer): boolean => saw.some((seen) => isSameAnswer(seen, answer));

/** When a person changes their mind during a conflict, their earlier answer leaves the conflict. */
function withdrawOwnConflicts(before: Records, id: string, reply: Reply, person: Author): Records {
  let records = before;
  for (const conflict of States.of(before).conflicts(id)) {
    const { answeredBy = {} } = attributionOf(before, conflict.id);
    const isOwn = isSameActor(answeredBy, person);
    if (isOwn && hasSeen(reply, conflict) && !sameVerdict(conflict, reply.answer)) {
      records = updateActivity(records, conflict.id, { withdrawnAt: reply.answer.time });
    }
  }
  return records;
}

/** Whether the reply was applied before, to this revision or an earlier one. */
function isRecorded(records: Records, id: string, answer: Answer): boolean {
  return revisionsUpTo(records, id).some((revision) => {
    const recorded = [records.answers.get(revision) ?? [], States.of(records).allConflicts(revision)].flat();
    return recorded.some((other) => isSameAnswer(other, answer));
  });
}

/** The reply becomes the accepted answer, a correction or a conflict, by what the records hold by now. */
export function submitReply(records: Records, reply: Reply, author: Author): Records {
  const { answer, change, reported } = reply;
  const id = latestRevision(records, reply.item);
  const question = questionsById(records).get(id);
  if (question === undefined || isRecorded(records, id, answer)) return records;

  const by: Attribution = reported ? { reportedBy: author } : { answeredBy: author };
  const accepted = records.answers.get(id);
  const standing = currentAnswers(records, id);
  const state = States.of(records).state(id);
  const hasOnlyReports = isReported(records, id) && !hasAnswerOfPerson(records, id);
  const correct = () => releaseWaiters(correctAnswer(records, question, answer, by), id);
  // A person confirms or replaces what agents reported, whether or not they have seen it.
  if (hasOnlyReports && !reported && state !== "superseded") return correct();

  const isSettlement = change && state === "conflict";
  const hasSeenAll = standing.every((other) => hasSeen(reply, other) || sameVerdict(other, answer));
  const mayOverturn = hasSeenAll && !(reported && hasAnswerOfPerson(records, id));
  if (accepted === undefined && !(isSettlement && mayOverturn)) {
    return acceptFirstAnswer(records, question, answer, by);
  }
  if (sameVerdict(answer, accepted) && !isSettlement) return records;
  // Even a blank answer is permanent, so only a revision can take another.
  const replacesBlank = accepted !== undefined && isBlank(accepted);
  if ((change || replacesBlank) && mayOverturn && state !== "superseded") return correct();

  const remaining = change && !reported ? withdrawOwnConflicts(records, id, reply, author) : records;
  if (standing.some((other) => sameVerdict(other, answer))) return remaining;
  return preferPeople(addConflict(remaining, id, answer, by), id);
}

export function newThought({ page: { branchHash } }: Records, text: string, createdAt: string): Thought {
  return { id: thoughtId(branchHash, createdAt, text), branchHash, text, createdAt };
}

/** Each thought has a time of its own. */
export function freeThoughtTime({ thoughts }: Records, now: Date): string {
  const taken = new Set(thoughts.map((thought) => thought.createdAt));
  let time = now.getTime();
  while (taken.has(new Date(time).toISOString())) time++;
  return new Date(time).toISOString();
}

export function addThought(records: Records, thought: Thought, askedBy: Author): Records {
  if (records.thoughts.some(({ id }) => id === thought.id)) return records;
  return updateActivity({ ...records, thoughts: [...records.thoughts, thought] }, thought.id, { askedBy });
}

/** A person withdraws a question. The asker may not be waiting, so a reason goes to the inbox too. */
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
