// Asking one or more questions, in four steps:
//
// 1. Prepare: check the input, and find the questions that were asked before (prepare.ts).
// 2. Record: write the new ones to the clone's queue. From then on they cannot be lost.
// 3. Publish: commit the queue, and push it if there is a remote.
// 4. Report: say what has become of each question, and tell a person of the new ones.
import { host } from "../../host/mod.ts";
import type { HeldAsk } from "./hold.ts";
import { withAmendments } from "../../memory/amendments/amended_list.ts";
import { type Similar, similarTo } from "../../memory/search/similar.ts";
import { toStored } from "../../model/format/details.ts";
import { formatJson, sameJson } from "../../model/format/json.ts";
import type { QuestionInput } from "../../model/operations/ask_input.ts";
import { imagesOf, withNamedImages } from "../../model/records/images.ts";
import { questionsById } from "../../model/records/questions.ts";
import type { Wait } from "../../presence/wait.ts";
import { type Found, QuestionnaireReader, reportOn } from "../../project/find.ts";
import type { Caller } from "../../project/caller.ts";
import type { Project } from "../../project/project.ts";
import { newOperation } from "../../storage/branch/queue.ts";
import { type Publication, publish } from "../../sync/publish.ts";
import { announce } from "../announce.ts";
import { loadReplacing, prepareAsk, type PreparedAsk } from "./prepare.ts";
import type { Asked, AskRequest } from "./types.ts";

interface AskSettings extends AskRequest {
  /** The wait that will follow. Its marks, which say that an agent is blocked, go in the questions' own commit. */
  wait?: Wait;
  /** Tell nobody of the questions, as when they have been answered elsewhere already. */
  isSilent?: boolean;
}

/**
 * Asks the questions in one commit, and returns a result for each. Asking the same again, or with the same key,
 * returns the earlier question. Only with `unlessDecided` can the result be earlier decisions instead.
 */
export function ask(
  project: Project,
  caller: Caller,
  inputs: readonly QuestionInput[],
  settings?: Omit<AskSettings, "unlessDecided"> & { unlessDecided?: false },
): Promise<Asked[]>;
export function ask(
  project: Project,
  caller: Caller,
  inputs: readonly QuestionInput[],
  settings: AskSettings,
): Promise<Asked[] | HeldAsk>;
export async function ask(
  project: Project,
  caller: Caller,
  inputs: readonly QuestionInput[],
  settings: AskSettings = {},
): Promise<Asked[] | HeldAsk> {
  const prepared = await prepareAsk(project, caller, inputs, settings);
  const held = await holdForEarlierDecisions(project, caller, prepared, settings);
  if (held !== undefined) return held;

  await record(prepared);
  if (prepared.replacesByAmendment) {
    await (await loadReplacing()).replaceByAmendment(
      project,
      caller,
      prepared.replaces!,
      prepared.questions[0]!.id,
    );
  }
  await settings.wait?.mark(await lookUpAll(project, prepared));

  const { publication, similar } = await publishAndFindSimilar(project, caller, prepared);

  // A question that was asked before may have an answer that has been retired since.
  const asked = await withAmendments(project, caller, await report(project, prepared, publication, similar));
  return settings.isSilent ? asked : await announce(project, caller, asked);
}

/** Returns the earlier decisions that the asker must read first, or undefined if the questions may go through. */
async function holdForEarlierDecisions(
  project: Project,
  caller: Caller,
  { newQuestions, replaces, askedBy, before }: PreparedAsk,
  { unlessDecided }: AskRequest,
): Promise<HeldAsk | undefined> {
  if (!unlessDecided || replaces !== undefined || newQuestions.length === 0) return undefined;
  // This needs all of the code that reads decisions, which `ask` on the command line seldom does.
  const { hold } = await import("./hold.ts");
  const sessions = [askedBy.clientSession, askedBy.session].filter((name) => name !== undefined);
  return await hold(project, before, caller, {
    drafts: newQuestions,
    sessions,
    once: unlessDecided === "once",
  });
}

/** Records the new questions and any replacement, as one operation. */
async function record(prepared: PreparedAsk): Promise<void> {
  const { store, unlessAnswered, quotes, askedBy, time } = prepared;
  const replaces = prepared.replacesByAmendment ? undefined : prepared.replaces;
  // A question can be replaced by one that was asked before, and then the operation must name that one.
  const questions = replaces === undefined ? prepared.newQuestions : prepared.questions;
  if (questions.length === 0) return;
  const images = withNamedImages(prepared.images, imagesOf(questions));
  const action = {
    kind: "ask",
    questions,
    replaces,
    unlessAnswered,
    markdown: true,
    quotes,
    images,
  } as const;
  await store.record([newOperation(action, askedBy, time)]);
}

/** Publishes what was recorded. The search for similar questions is done here so that it runs while git does. */
async function publishAndFindSimilar(
  project: Project,
  caller: Caller,
  { store, questions, replaces, before, skippedFetch, fetchFailure }: PreparedAsk,
): Promise<{ publication: Publication; similar: Similar[][] }> {
  const publishing = publish(store, caller);
  let reader = before;
  if (skippedFetch) {
    // Only publishing will bring in the questions of other clones, so in this case the search has to wait for it.
    await publishing;
    reader = new QuestionnaireReader(project);
  }
  // This lets git start before the search occupies the process.
  await host.nextTurn();
  const similar = await similarTo(project, reader, questions, replaces).finally(() => publishing);
  const publication = await publishing;
  // If publishing failed too, it has already said why.
  if (fetchFailure !== undefined && publication.published) {
    caller.progress(`this may be out of date: ${fetchFailure.message}`);
  }
  return { publication, similar };
}

/** Describes each question as it is stored now, which may include an answer that came in with the push. */
async function report(
  project: Project,
  prepared: PreparedAsk,
  publication: Publication,
  similar: readonly Similar[][],
): Promise<Asked[]> {
  const stored = await lookUpAll(project, prepared);
  return stored.map((found, index) => ({
    ...reportOn(project, found),
    ...publication,
    created: isOwnRecord(found, prepared),
    similar: similar[index]!,
  }));
}

/** Reads the questions afresh, in the order of the input. */
async function lookUpAll(project: Project, { questions }: PreparedAsk): Promise<Found[]> {
  const reader = new QuestionnaireReader(project);
  return await Promise.all(questions.map(async ({ id }) => (await reader.lookUp(id))!));
}

/**
 * Whether the stored question is the very record that this call made. Several callers can each find a question new
 * and record it at once. Only the record that is applied first is kept, and only its caller has created the question.
 */
function isOwnRecord({ id, records }: Found, { newQuestions, askedBy }: PreparedAsk): boolean {
  const own = newQuestions.find((question) => question.id === id);
  if (own === undefined) return false;
  const stored = questionsById(records).get(id)!;
  const storedAuthor = records.activity.get(id)?.askedBy ?? {};
  // A team server puts its token in the place of the user that a checkout names.
  const isOwnAuthor = storedAuthor.issuer === "token"
    ? storedAuthor.session === askedBy.session
    : sameJson(storedAuthor, askedBy);
  return formatJson(toStored(stored)) === formatJson(toStored(own)) && isOwnAuthor;
}
