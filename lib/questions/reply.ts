import { Refusal } from "../errors.ts";
import { latestRevision } from "../model/operations/corrections.ts";
import { refuseCredentials } from "../model/text/credentials.ts";
import { sameVerdict } from "../model/records/options.ts";
import { questionsById } from "../model/records/questions.ts";
import {
  checkedReply,
  freeThoughtTime,
  newThought,
  type Reply,
  submitReply,
} from "../model/operations/replying.ts";
import type { QuestionReport } from "../model/records/report.ts";
import { refuseReport } from "../model/operations/reported_answers.ts";
import { States } from "../model/records/states.ts";
import type { Answer, Author, Records, Thought } from "../model/records/types.ts";
import type { Given, Seen } from "../model/operations/verdicts.ts";
import { newOperation } from "../storage/branch/queue.ts";
import { find, findAnywhere, type Found, QuestionnaireReader, reportOn, unknownId } from "../project/find.ts";
import { linkTo, viewersOf } from "../project/links.ts";
import type { Caller } from "../project/caller.ts";
import type { Project } from "../project/project.ts";
import { type Publication, publish, recordAndPublish } from "../sync/publish.ts";
import { personOf, reporterOf } from "../project/authors.ts";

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

/** Refuses an answer that only a person may give, and says where they can give it. */
export function checkReport(project: Project, records: Records, id: string, answer: Answer): void {
  const question = questionsById(records).get(latestRevision(records, id))!;
  const { away, running } = viewersOf(project);
  refuseReport(records, question, answer, linkTo(running ?? away, question.id));
}

interface Checked {
  found: Found;
  checked: Reply;
  reportedBy: Author | undefined;
}

async function check(project: Project, caller: Caller, request: ReplyRequest): Promise<Checked> {
  const { choice, choices, value, note, saw, change = false } = request;
  const reportedBy = reporterOf(caller);
  // An agent must not report over a person's answer that this clone has yet to fetch.
  if (reportedBy !== undefined) await project.catchUp(caller);
  let found = await findAnywhere(project, caller, request.id);
  const findAgain = () => project.refresh(caller).then(() => find(project, found.id));
  // Whoever changes an answer that this clone has not heard of has seen it elsewhere.
  const isOpenHere = States.of(found.records).state(found.id) === "open";
  if (change && isOpenHere && saw === undefined) found = await findAgain();
  const answer = { choice, choices, value, note, time: caller.now().toISOString() };
  const reported = reportedBy === undefined ? undefined : true;
  const checked = checkedReply(found.records, { item: found.id, answer, change, saw, reported });
  if (reported) checkReport(project, found.records, found.id, checked.answer);
  // A reply that adds nothing here would never be pushed, though it may disagree with what the remote holds.
  if (submitReply(found.records, checked, {}) === found.records) found = await findAgain();
  return { found, checked, reportedBy };
}

export type RefusalListener = (request: ReplyRequest, refusal: Refusal) => void;

/** They go out in one commit. If one is refused, none is recorded, unless `onRefusal` is there to hear of it. */
export async function replyToAll(
  project: Project,
  caller: Caller,
  requests: readonly ReplyRequest[],
  onRefusal?: RefusalListener,
): Promise<Replied[]> {
  const checkAll = async () => {
    const all = [];
    for (const request of requests) {
      try {
        all.push(await check(project, caller, request));
      } catch (error) {
        if (onRefusal === undefined || !(error instanceof Refusal)) throw error;
        onRefusal(request, error);
      }
    }
    return all;
  };
  const [person, replies] = await Promise.all([
    personOf({ store: project.store, codeBranch: undefined }, caller),
    checkAll(),
  ]);
  for (const { found, checked, reportedBy } of replies) {
    const author = reportedBy ?? person;
    await found.store.record([newOperation({ kind: "reply", ...checked }, author, caller.now())]);
  }
  const publications = new Map<Found["name"], Publication>();
  for (const { found: { name, store } } of replies) {
    if (!publications.has(name)) publications.set(name, await publish(store, caller));
  }
  await project.reopen();
  const reading = new QuestionnaireReader(project);
  return Promise.all(replies.map(async ({ found, checked }) => {
    const after = await reading.lookUp(found.id);
    if (after === undefined) throw unknownId(found.id);
    const id = latestRevision(after.records, after.id);
    const publication = publications.get(found.name)!;
    // An answer that is set aside is not in the records, but it has not lost to another.
    const isSetAside = publication.setAside?.some(({ items }) => items.includes(checked.item)) ?? false;
    const accepted = isSetAside || sameVerdict(checked.answer, after.records.answers.get(id));
    return { ...reportOn(project, { ...after, id }), ...publication, accepted };
  }));
}

export async function reply(project: Project, caller: Caller, request: ReplyRequest): Promise<Replied> {
  return (await replyToAll(project, caller, [request]))[0]!;
}

/** Given a time `at`, the same text is the same thought however often it is sent. */
export async function think(
  project: Project,
  caller: Caller,
  text: string,
  at?: string,
  standing = false,
): Promise<Thought & Publication> {
  if (text.trim() === "") throw new Refusal("a thought needs some text");
  refuseCredentials(text, "text");
  const [author, { live }] = await Promise.all([personOf(project, caller), project.store.read()]);
  const thought = newThought(live, text, at ?? freeThoughtTime(live, caller.now()));
  return {
    ...thought,
    ...await recordAndPublish(
      project.store,
      caller,
      { kind: "think", thought, ...standing && { standing } },
      author,
    ),
  };
}
