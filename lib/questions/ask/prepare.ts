// The first step of asking: checks the input, and works out which questions are new. It records nothing, so a
// refusal here leaves no trace. A "draft" is a question as the asker worded it, before it has an id.
import { type CommandError, Refusal } from "../../errors.ts";
import type { QuestionInput } from "../../model/operations/ask_input.ts";
import { askQuestions, refuseSuperseded } from "../../model/operations/asking.ts";
import { preferredCopy } from "../../model/records/copies.ts";
import { questionDigest } from "../../model/records/ids.ts";
import type { Images } from "../../model/records/images.ts";
import {
  archiveQuestion,
  findSameQuestion,
  newQuestion,
  questionsById,
  spellingsOf,
} from "../../model/records/questions.ts";
import { isQuestionSetAside } from "../../model/records/set_aside_report.ts";
import { States } from "../../model/records/states.ts";
import type { Author, Draft, Question, Quotes, Records } from "../../model/records/types.ts";
import { refuseCredentials } from "../../model/text/credentials.ts";
import { find, type Found, QuestionnaireReader, type StoreView } from "../../project/find.ts";
import type { Caller } from "../../project/caller.ts";
import type { Project } from "../../project/project.ts";
import type { Store } from "../../storage/store.ts";
import { authorOf } from "../../project/authors.ts";
import { quoteOfReplaced } from "../../model/operations/replacing_answered.ts";
import { draftsFrom } from "./drafts.ts";
import { sessionOf } from "../inputs.ts";
import type { AskRequest } from "./types.ts";

/** Everything that the later steps of asking need. */
export interface PreparedAsk {
  /** The project's questionnaire, or the one that holds the question that is being replaced. */
  store: Store;
  askedBy: Author;
  time: Date;
  /** One question for each input, in the same order: the earlier one if it was asked before, or else a new one. */
  questions: Question[];
  /** Those of `questions` that were not asked before, each once. */
  newQuestions: Question[];
  /** The id of the question that is being replaced. */
  replaces: string | undefined;
  /** Set if that is a person's decision, which stays in force until a person answers the new question. */
  replacesByAmendment: boolean;
  /** Set if it becomes such a decision when another clone turns out to hold a person's answer. */
  unlessAnswered: true | undefined;
  images: Images;
  quotes: Quotes | undefined;
  /** The questionnaires as they were before anything was recorded. */
  before: QuestionnaireReader;
  /** True if the remote was not asked first, so that `before` may be out of date. */
  skippedFetch: boolean;
  /** Why the remote could not be asked first. */
  fetchFailure: CommandError | undefined;
}

/** This needs the decision index, and few questions replace another. */
export const loadReplacing = () => import("../decisions/replacing.ts");

/** Finds the question that says the same as the draft, in any of the questionnaires. */
async function findAskedBefore(sources: readonly StoreView[], draft: Draft): Promise<Question | undefined> {
  const spellings = spellingsOf(draft);
  const copies: Found[] = [];
  for (const { store, view } of sources) {
    const records = await view.including(spellings.map(questionDigest));
    const id = spellings.map((spelling) => findSameQuestion(records, spelling)).find(Boolean)?.id;
    // A question that the remote refused does not count, because asking it again is the way to correct it.
    if (id === undefined || isQuestionSetAside({ id, setAside: view.setAside })) continue;
    copies.push({ store, name: store.name, records, id });
  }
  const copy = preferredCopy(copies);
  return copy && questionsById(copy.records).get(copy.id);
}

/**
 * Whether the question can be pushed without a fetch first, which saves a round trip. If the remote has moved on,
 * the push fails and the question is applied to the new tip, where asking it again changes nothing. That is not
 * enough for a request whose outcome depends on the remote's records: a key, a replacement or a hold.
 */
async function canSkipFetch(
  project: Project,
  drafts: readonly Draft[],
  request: AskRequest,
): Promise<boolean> {
  const draft = drafts[0]!;
  if (drafts.length > 1 || draft.key !== undefined) return false;
  if (request.unlessDecided || request.replaces !== undefined) return false;
  // A failed push would not reveal that the question was asked on another data branch.
  if (!await project.store.isOnlyOnRemote()) return false;
  const own = await new QuestionnaireReader(project).own();
  return await findAskedBefore([own], draft) === undefined;
}

/** Turns each draft into the question that was asked before, or else into a new one. */
async function resolveDrafts(
  sources: readonly StoreView[],
  drafts: readonly Draft[],
  formerly: Draft | undefined,
  time: Date,
): Promise<Pick<PreparedAsk, "questions" | "newQuestions">> {
  const { branchHash } = sources[0]!.view.live.page;
  const questions: Question[] = [];
  const newByDigest = new Map<string, Question>();
  for (const draft of drafts) {
    let question = await findAskedBefore(sources, draft);
    if (formerly !== undefined) question ??= await findAskedBefore(sources, formerly);
    if (question === undefined) {
      // One call may hold the same question twice.
      const digest = questionDigest(draft);
      question = newByDigest.get(digest) ?? newQuestion(branchHash, draft, time);
      newByDigest.set(digest, question);
    }
    questions.push(question);
  }
  return { questions, newQuestions: [...newByDigest.values()] };
}

/** Refuses a replacement that `idd archive` would refuse. Repeating one that has been made already is allowed. */
function checkReplacement(records: Records, id: string, replacement: Question, time: Date): void {
  if (States.of(records).replacement(id) === replacement.id) return;
  refuseSuperseded(records, id);
  // This is a trial run for the sake of its refusals, and its result is not kept.
  const withReplacement = askQuestions(records, { questions: [replacement] }, {}, time.toISOString());
  archiveQuestion(withReplacement, id, replacement.id, time);
}

/** Checks the questions, brings the clone up to date, and finds those that were asked before. */
export async function prepareAsk(
  project: Project,
  caller: Caller,
  inputs: readonly QuestionInput[],
  request: AskRequest,
): Promise<PreparedAsk> {
  const { plugin, quotes, formerly } = request;
  const session = sessionOf(request.session, caller);
  const given = await draftsFrom(inputs, project, caller);
  const drafts = given.drafts.map((draft) => ({ ...draft, plugin }));
  refuseCredentials(drafts.length === 1 ? drafts[0] : drafts);
  refuseCredentials(quotes, "quotes");
  if (request.replaces !== undefined && drafts.length !== 1) {
    throw new Refusal("a question is replaced by exactly one other");
  }

  // Another clone may have asked the same, so the remote's records are needed too.
  const skippedFetch = await canSkipFetch(project, drafts, request);
  const [fetchFailure, askedBy] = await Promise.all([
    skippedFetch ? undefined : project.catchUp(caller),
    authorOf(project, caller, session),
  ]);

  // A replacement must be in the same questionnaire as the question that it replaces.
  const replaced = request.replaces === undefined ? undefined : await find(project, request.replaces);
  const before = new QuestionnaireReader(replaced ?? project);
  const own = await before.own();
  const sources = replaced === undefined ? await before.all() : [own];
  const time = caller.now();
  const { questions, newQuestions } = await resolveDrafts(sources, drafts, formerly, time);
  if (replaced !== undefined) {
    const replacement = questions[0]!;
    const records = await own.view.including([replaced.id, replacement.id]);
    checkReplacement(records, replaced.id, replacement, time);
  }

  const replacing = replaced && plugin === undefined ? await loadReplacing() : undefined;
  replacing?.refuseAgentInConflict(project, caller, replaced!);
  const replacesByAmendment = await replacing?.needsAmendment(project, caller, replaced!) ?? false;

  return {
    store: own.store,
    askedBy,
    time,
    questions,
    newQuestions,
    replaces: replaced?.id,
    replacesByAmendment,
    unlessAnswered: !replacesByAmendment && replacing?.yieldsToAnswer(caller, replaced!) || undefined,
    images: given.images,
    quotes: replacesByAmendment ? quoteOfReplaced(replaced!) : quotes,
    before,
    skippedFetch,
    fetchFailure,
  };
}
