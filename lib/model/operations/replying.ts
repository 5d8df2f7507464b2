// A reply is a person's answer to a question, or one that an agent reports for them. Depending on what the
// records hold when it is applied, it becomes the accepted answer, a correction of that answer, or a conflict: a
// different answer that came too late, and is kept until a person settles the matter.
import { Refusal } from "../../errors.ts";
import { REVIEW_KEY_PREFIX } from "../amendments/amendment.ts";
import { isObject } from "../format/json.ts";
import { attributionOf, isReported, isSameActor, updateActivity } from "../records/activity.ts";
import { addConflict } from "./answers.ts";
import { refuseSuperseded } from "./asking.ts";
import { correctAnswer, latestRevision, revisionsUpTo } from "./corrections.ts";
import { withEntry } from "../format/files.ts";
import { shortId } from "../records/ids.ts";
import { isBlank, sameVerdict } from "../records/options.ts";
import { questionsById } from "../records/questions.ts";
import { hasAnswerOfPerson, preferPeople } from "./reported_answers.ts";
import { fromFormat1Verdict } from "../format/format_1.ts";
import { States } from "../records/states.ts";
import type { Answer, Attribution, Author, Question, Records } from "../records/types.ts";
import { type Given, type Seen, storedAnswer, storedSeen } from "./verdicts.ts";
import { releaseWaiters } from "./waiting.ts";

export interface Reply {
  /** The question's id. */
  item: string;
  answer: Answer;
  /** Whether the person means to replace the accepted answer. */
  change: boolean;
  /** The answers that the person had seen. A change replaces only these, and conflicts with any other. */
  saw: readonly Answer[];
  /** Set when an agent gave the reply from its shell. */
  reported?: true;
}

const isSameAnswer = (a: Answer, b: Answer): boolean => sameVerdict(a, b) && a.time === b.time;

/** Returns a question's accepted answer, and the answers that are in conflict with it. */
export function currentAnswers(records: Records, id: string): Answer[] {
  const states = States.of(records);
  const accepted = states.decision(id);
  const answers = accepted === undefined ? states.conflicts(id) : [accepted, ...states.conflicts(id)];
  return answers.map(({ choice, note, time }) => ({ choice, note, time }));
}

/** Checks a reply against its question, and returns it in the form that is queued. */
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
  const current = currentAnswers(records, item);
  const answer = { ...storedAnswer(question, reply.answer), time: reply.answer.time };
  const saw = reply.saw?.map((seen) => storedSeen(question, seen, current)) ?? current;
  if (States.of(records).state(item) === "withdrawn" && !reply.change) {
    throw new Refusal(`question ${shortId(item)} was withdrawn`, {
      code: "withdrawn",
      hint: "To answer it anyway, add --change.",
    });
  }
  // The reply names the first revision, which exists in every version of the questionnaire that it may be applied to.
  return { ...reply, item: revisionsUpTo(records, item).at(-1)!, answer, saw };
}

/** Whether idd itself carries out this answer to a question of `idd review --ask`. A note may ask for more. */
function isAppliedByReview({ key, data }: Question, { choice, note }: Answer): boolean {
  if (!key?.startsWith(REVIEW_KEY_PREFIX) || !isObject(data) || note.trim() !== "") return false;
  return Array.isArray(data.applied) && data.applied.includes(choice);
}

function acceptFirstAnswer(records: Records, question: Question, answer: Answer, by: Attribution): Records {
  const { id, assume } = question;
  // The agent has gone on with what it assumed, so confirming that leaves it nothing to do.
  const confirmsAssumption = assume !== undefined &&
    sameVerdict(fromFormat1Verdict(question, answer), { choice: assume, note: "" });
  const answers = withEntry(records.answers, id, answer);
  const needsNoAgent = confirmsAssumption || isAppliedByReview(question, answer);
  const pending = needsNoAgent ? records.pending : withEntry(records.pending, id, answer);
  const activity = needsNoAgent ? { ...by, handledAt: answer.time } : by;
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

/** Applies a reply. The first of these cases that fits decides what it becomes. */
export function submitReply(records: Records, reply: Reply, author: Author): Records {
  const { answer, change, reported } = reply;
  const id = latestRevision(records, reply.item);
  const question = questionsById(records).get(id);
  // 1. The question has been purged, or the reply was applied before.
  if (question === undefined || isRecorded(records, id, answer)) return records;

  const by: Attribution = reported ? { reportedBy: author } : { answeredBy: author };
  const accepted = records.answers.get(id);
  const current = currentAnswers(records, id);
  const state = States.of(records).state(id);
  const hasOnlyReports = isReported(records, id) && !hasAnswerOfPerson(records, id);
  const correct = () => releaseWaiters(correctAnswer(records, question, answer, by), id);

  // 2. A person confirms or replaces what agents reported, whether or not they have seen it.
  if (hasOnlyReports && !reported && state !== "superseded") return correct();

  const isSettlement = change && state === "conflict";
  const hasSeenAll = current.every((other) => hasSeen(reply, other) || sameVerdict(other, answer));
  const mayOverturn = hasSeenAll && !(reported && hasAnswerOfPerson(records, id));

  // 3. It is the first answer.
  if (accepted === undefined && !(isSettlement && mayOverturn)) {
    return acceptFirstAnswer(records, question, answer, by);
  }

  // 4. It repeats the accepted answer, and settles no conflict.
  if (sameVerdict(answer, accepted) && !isSettlement) return records;

  // 5. It is a correction. Even a blank answer is permanent, so replacing one is a correction too.
  const replacesBlank = accepted !== undefined && isBlank(accepted);
  if ((change || replacesBlank) && mayOverturn && state !== "superseded") return correct();

  // 6. It is a conflict, unless somebody has given the same answer already.
  const remaining = change && !reported ? withdrawOwnConflicts(records, id, reply, author) : records;
  if (current.some((other) => sameVerdict(other, answer))) return remaining;
  return preferPeople(addConflict(remaining, id, answer, by), id);
}
