// Records replies. A reply is an attempt to answer a question. The first one becomes the accepted answer, and a later
// one that disagrees is kept as a conflict, unless it is made as a change. A reply that an agent passes on for a person
// is "reported": it works as an answer, but is unconfirmed.
import { Refusal } from "../errors.ts";
import { latestRevision } from "../model/operations/corrections.ts";
import { checkedReply, type Reply, submitReply } from "../model/operations/replying.ts";
import { refuseReport } from "../model/operations/reported_answers.ts";
import type { Given, Seen } from "../model/operations/verdicts.ts";
import { sameVerdict } from "../model/records/options.ts";
import { questionsById } from "../model/records/questions.ts";
import type { QuestionReport } from "../model/records/report.ts";
import { States } from "../model/records/states.ts";
import type { Answer, Records } from "../model/records/types.ts";
import { personOf, reporterOf } from "../project/authors.ts";
import { find, findAnywhere, type Found, QuestionnaireReader, reportOn, unknownId } from "../project/find.ts";
import { linkTo, viewersOf } from "../project/links.ts";
import type { Caller } from "../project/caller.ts";
import type { Project } from "../project/project.ts";
import { newOperation } from "../storage/branch/queue.ts";
import { type Publication, publishEach } from "../sync/publish.ts";

export interface ReplyRequest extends Given {
  /** The question's id, or the start of it. */
  id: string;
  /** Correct the accepted answer, or settle a conflict. */
  change?: boolean;
  /** The answers that the person was shown. By default, those that this clone holds. */
  saw?: readonly Seen[];
}

export interface Replied extends QuestionReport, Publication {
  /**
   * False when the reply met an answer that its author had not seen. It is then among `conflicts`, unless an agent
   * reported it and the other answer is a person's.
   */
  accepted: boolean;
}

/** Is told of each request that is refused, when several are made at once. */
export type RefusalListener = (request: ReplyRequest, refusal: Refusal) => void;

/** A reply that has passed its checks, and the question that it answers. */
interface PreparedReply {
  question: Found;
  reply: Reply;
}

/** Refuses an agent's report of an answer that only a person may give, and says where they can give it. */
export function checkReport(project: Project, records: Records, id: string, answer: Answer): void {
  const question = questionsById(records).get(latestRevision(records, id))!;
  const { away, running } = viewersOf(project);
  refuseReport(records, question, answer, linkTo(running ?? away, question.id));
}

async function fetchAndFind(project: Project, caller: Caller, id: string): Promise<Found> {
  await project.refresh(caller);
  return await find(project, id);
}

/** Checks a request against its question. A person's ordinary reply needs no fetch, which saves a round trip. */
async function prepareReply(project: Project, caller: Caller, request: ReplyRequest): Promise<PreparedReply> {
  const { choice, choices, value, note, saw, change = false } = request;
  const isReported = reporterOf(caller) !== undefined;
  // An agent must not report over a person's answer that this clone has yet to fetch.
  if (isReported) await project.catchUp(caller);
  let question = await findAnywhere(project, caller, request.id);
  const { id } = question;

  // Whoever changes an answer that this clone does not have has seen it elsewhere, so the remote must have it.
  const isOpenHere = States.of(question.records).state(id) === "open";
  if (change && isOpenHere && saw === undefined) question = await fetchAndFind(project, caller, id);

  const answer = { choice, choices, value, note, time: caller.now().toISOString() };
  const reported = isReported ? true : undefined;
  const reply = checkedReply(question.records, { item: id, answer, change, saw, reported });
  if (isReported) checkReport(project, question.records, id, reply.answer);

  // A reply that changes nothing here would never be pushed, though it may disagree with what the remote holds.
  const changesNothing = submitReply(question.records, reply, {}) === question.records;
  if (changesNothing) question = await fetchAndFind(project, caller, id);
  return { question, reply };
}

async function prepareReplies(
  project: Project,
  caller: Caller,
  requests: readonly ReplyRequest[],
  onRefusal: RefusalListener | undefined,
): Promise<PreparedReply[]> {
  const prepared: PreparedReply[] = [];
  for (const request of requests) {
    try {
      prepared.push(await prepareReply(project, caller, request));
    } catch (error) {
      if (onRefusal === undefined || !(error instanceof Refusal)) throw error;
      onRefusal(request, error);
    }
  }
  return prepared;
}

/** Describes the question as it is after publishing, when another clone's answer may have come first. */
async function reportOnReply(
  project: Project,
  reader: QuestionnaireReader,
  { question, reply }: PreparedReply,
  publication: Publication,
): Promise<Replied> {
  const stored = await reader.lookUp(question.id);
  if (stored === undefined) throw unknownId(question.id);
  const id = latestRevision(stored.records, stored.id);
  // An answer that the remote has refused is not in the records, but it has not lost to another.
  const isSetAside = publication.setAside?.some(({ items }) => items.includes(reply.item)) ?? false;
  const accepted = isSetAside || sameVerdict(reply.answer, stored.records.answers.get(id));
  return { ...reportOn(project, { ...stored, id }), ...publication, accepted };
}

/**
 * Records several replies, and publishes them in one commit for each questionnaire. If one is refused, none is
 * recorded. With `onRefusal`, the others are, and the result leaves the refused ones out.
 */
export async function replyToAll(
  project: Project,
  caller: Caller,
  requests: readonly ReplyRequest[],
  onRefusal?: RefusalListener,
): Promise<Replied[]> {
  const [person, replies] = await Promise.all([
    // The branch that a person has checked out has nothing to do with the question, so it is not recorded.
    personOf({ store: project.store, codeBranch: undefined }, caller),
    prepareReplies(project, caller, requests, onRefusal),
  ]);

  const author = reporterOf(caller) ?? person;
  for (const { question, reply } of replies) {
    await question.store.record([newOperation({ kind: "reply", ...reply }, author, caller.now())]);
  }

  const publicationByBranch = await publishEach(replies.map(({ question }) => question.store), caller);

  await project.reopen();
  const reader = new QuestionnaireReader(project);
  return await Promise.all(
    replies.map((each) =>
      reportOnReply(project, reader, each, publicationByBranch.get(each.question.store.name)!)
    ),
  );
}

/** Records and publishes one reply. */
export async function reply(project: Project, caller: Caller, request: ReplyRequest): Promise<Replied> {
  const [replied] = await replyToAll(project, caller, [request]);
  return replied!;
}
