import { Refusal } from "../errors.ts";
import { host } from "../host/mod.ts";
import {
  askQuestions,
  refuseSuperseded,
  refuseWithdrawal,
  withdrawQuestion,
} from "../model/operations/asking.ts";
import { preferredCopy } from "../model/records/copies.ts";
import { refuseCredentials } from "../model/text/credentials.ts";
import { questionDigest } from "../model/records/ids.ts";
import { type Images, imagesOf, withNamedImages } from "../model/records/images.ts";
import {
  archiveQuestion,
  findSameQuestion,
  newQuestion,
  questionsById,
  spellingsOf,
} from "../model/records/questions.ts";
import type { QuestionReport, QuestionSummary } from "../model/records/report.ts";
import { isQuestionSetAside } from "../model/records/set_aside_report.ts";
import { isStandingNote } from "../model/operations/standing_notes.ts";
import { States } from "../model/records/states.ts";
import type { Draft, Question, Quotes, Records } from "../model/records/types.ts";
import { newOperation } from "../storage/branch/queue.ts";
import { find, type Found, lookUp, Reading, reportOn, type Source } from "../project/find.ts";
import type { Held } from "../memory/search/recall.ts";
import { type Similar, similarTo } from "../memory/search/similar.ts";
import type { Caller, Project } from "../project/project.ts";
import { perform, type Publication, publish } from "../sync/publish.ts";
import { authorOf, personOf } from "../project/authors.ts";

export interface AskOptions {
  session?: string;
  /** The id, or the start of the id, of a question that this one supersedes. */
  replaces?: string;
  /** The same question as it was asked before it had a key. If only that one exists, it is the result. */
  formerly?: Draft;
  quotes?: Quotes;
}

export interface UnlessDecided {
  /** Hold new questions if there are earlier decisions that the session has not been shown; at most `once` in it. */
  unlessDecided?: boolean | "once";
}

interface Attached {
  /** Those that the drafts name. */
  images?: Images;
}

export interface Asked extends QuestionReport, Publication {
  /** False when the same question had been asked before. */
  created: boolean;
  /** Earlier questions that are worded much like this one. */
  similar: Similar[];
}

async function askedBefore(sources: readonly Source[], draft: Draft): Promise<Found | undefined> {
  const copies: Found[] = [];
  const spellings = spellingsOf(draft);
  for (const { store, view } of sources) {
    const records = await view.including(spellings.map(questionDigest));
    const id = spellings.map((each) => findSameQuestion(records, each)).find(Boolean)?.id;
    // Asking a refused question again corrects it: the new one may lack an image, or word its key differently.
    if (id === undefined || isQuestionSetAside({ id, setAside: view.setAside })) continue;
    copies.push({ store, name: store.name, records, id });
  }
  return preferredCopy(copies);
}

/** Refuses what `archive` would, unless the replacement has been made already. */
function refuseReplacement(records: Records, id: string, replacement: Question): void {
  if (States.of(records).replacement(id) === replacement.id) return;
  refuseSuperseded(records, id);
  archiveQuestion(
    askQuestions(records, { questions: [replacement] }, {}, ""),
    id,
    replacement.id,
    new Date(),
  );
}

/**
 * Whether a question can go out with no fetch before it. If the remote has moved, the push fails and the question is
 * applied to the new tip, which may hold it already. That does not serve for a hold, a key or a replacement.
 */
async function needsNoFetch(
  project: Project,
  [draft, ...more]: readonly Draft[],
  { unlessDecided, replaces }: AskOptions & UnlessDecided,
): Promise<boolean> {
  if (unlessDecided || replaces !== undefined || more.length > 0 || draft!.key !== undefined) return false;
  if (!await project.store.isOnlyOnRemote()) return false;
  return await askedBefore([await new Reading(project).own()], draft!) === undefined;
}

/** `beforePublishing` hears of the open ones, and what it records goes out in the same commit. */
export function ask(
  project: Project,
  caller: Caller,
  drafts: readonly Draft[],
  options?: AskOptions & Attached,
): Promise<Asked[]>;
export function ask(
  project: Project,
  caller: Caller,
  drafts: readonly Draft[],
  options: AskOptions & Attached & UnlessDecided,
  beforePublishing: ((open: readonly Found[]) => Promise<void>) | undefined,
): Promise<Asked[] | Held>;
export async function ask(
  project: Project,
  caller: Caller,
  drafts: readonly Draft[],
  options: AskOptions & Attached & UnlessDecided = {},
  beforePublishing?: (open: readonly Found[]) => Promise<void>,
): Promise<Asked[] | Held> {
  refuseCredentials(drafts.length === 1 ? drafts[0] : drafts);
  refuseCredentials(options.quotes, "quotes");
  if (options.replaces !== undefined && drafts.length !== 1) {
    throw new Refusal("a question is replaced by exactly one other");
  }
  const skipsFetch = await needsNoFetch(project, drafts, options);
  // "Was this asked before?" must see what other clones have published.
  const [outage, askedBy] = await Promise.all([
    skipsFetch ? undefined : project.catchUp(caller),
    authorOf(project, caller, options.session),
  ]);
  const replaced = options.replaces === undefined ? undefined : await find(project, options.replaces);
  const before = new Reading(replaced ?? project);
  const { store, view } = await before.own();
  const now = caller.now();
  const sources = replaced ? [await before.own()] : await before.all();

  const fresh = new Map<string, Question>();
  const questions: Question[] = [];
  for (const draft of drafts) {
    const digest = questionDigest(draft);
    const earlier = await askedBefore(sources, draft) ??
      (options.formerly && await askedBefore(sources, options.formerly));
    if (earlier === undefined && !fresh.has(digest)) {
      fresh.set(digest, newQuestion(view.live.page.branchHash, draft, now));
    }
    questions.push(earlier ? questionsById(earlier.records).get(earlier.id)! : fresh.get(digest)!);
  }
  if (options.unlessDecided && !replaced && fresh.size > 0) {
    const sessions = [askedBy.clientSession, askedBy.session].filter((name) => name !== undefined);
    const holding = { drafts: [...fresh.values()], sessions, once: options.unlessDecided === "once" };
    const held = await (await import("../memory/search/recall.ts")).hold(project, before, caller, holding);
    if (held !== undefined) return held;
  }
  if (replaced) {
    refuseReplacement(await view.including([replaced.id, questions[0]!.id]), replaced.id, questions[0]!);
  }
  if (fresh.size > 0 || replaced) {
    const asking = {
      questions: replaced ? questions : [...fresh.values()],
      replaces: replaced?.id,
      markdown: true as const,
      quotes: options.quotes,
    };
    const images = withNamedImages(options.images, imagesOf(asking.questions));
    await store.record([newOperation({ kind: "ask", ...asking, images }, askedBy, now)]);
  }
  const findAll = async (reading: Reading) =>
    (await Promise.all(questions.map(({ id }) => reading.lookUp(id))))
      .map((found) => found!);
  await beforePublishing?.(await findAll(new Reading(project)));
  const publishing = publish(store, caller);
  const earlier = skipsFetch ? await publishing.then(() => new Reading(project)) : before;
  // Git is started first, so that it works meanwhile.
  await host.nextTurn();
  const similar = await similarTo(project, earlier, questions, replaced?.id).finally(() => publishing);
  const publication = await publishing;
  if (outage !== undefined && publication.published) {
    caller.progress(`this may be out of date: ${outage.message}`);
  }

  return (await findAll(new Reading(project))).map((found, index) => {
    // Of several runs that ask the same at once, the one whose record was stored has created it.
    const isStored = questionsById(found.records).get(found.id)!.createdAt === now.toISOString() &&
      found.records.activity.get(found.id)?.askedBy?.session === askedBy.session;
    return {
      ...reportOn(project, found),
      ...publication,
      created: isStored && [...fresh.values()].includes(questions[index]!),
      similar: similar[index]!,
    };
  });
}

export interface Withdrawal {
  /** Why, for whoever asked. */
  note?: string;
  /** The asker is told of a person's withdrawal, and its reason reaches the inbox. */
  byPerson?: boolean;
}

export async function withdraw(
  project: Project,
  caller: Caller,
  prefix: string,
  { note, byPerson }: Withdrawal = {},
): Promise<QuestionSummary & Partial<QuestionReport> & Publication> {
  refuseCredentials(note, "note");
  await project.refresh(caller);
  const found = await lookUp(project, prefix, "item");
  if (found !== undefined && isStandingNote(found.records, found.id)) {
    return (await import("./standing_notes.ts")).endNote(project, caller, found, byPerson);
  }
  const { id: item, records, store } = await find(project, prefix);
  refuseWithdrawal(records, item);
  const hasHooks = records.activity.get(item)?.askedBy?.tool !== undefined;
  const publication = byPerson && (note !== undefined || hasHooks)
    ? await perform(store, caller, { kind: "dismiss", item, note }, await personOf(project, caller))
    : await perform(store, caller, { kind: "withdraw", item, note });
  // A refused question leaves no record when it is withdrawn, so the report is made from the one that it had.
  const withdrawn = await lookUp(project, item) ??
    {
      name: store.name,
      id: item,
      records: withdrawQuestion(records, item, caller.now().toISOString(), note),
    };
  return { ...reportOn(project, withdrawn), ...publication };
}
