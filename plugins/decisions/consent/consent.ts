// Gets a person's consent to one action, such as a push. idd asks a question that shows what the action would
// do. A yes holds only while that is still true, and can be used once. Each request is stored as a record,
// which is what remembers that its yes has been used.
import {
  type Context,
  digestOf,
  type Draft,
  latestCorrection,
  markdownCode,
  markHandled,
  type QuestionReport,
  sameJson,
  shortId,
} from "../../../lib/api.ts";
import { errorFrom } from "../error_from.ts";
import { particularsOf } from "./particulars.ts";

/** The collection of the requests. It is apart from the ledger, which holds nothing but decisions. */
const CONSENTS_COLLECTION = "decisions-consents";

interface Action {
  action: string;
  /** Null where nothing is committed yet. */
  commit: string | null;
  /** The agent's own description, such as where to push or how much to spend. */
  about: string;
}

/** An action, and what it would do if it were taken now. */
export interface ProposedAction extends Action {
  branch: string | undefined;
  /** What the person is shown about the action's effect, as paragraphs of Markdown. */
  particulars: string[];
  /** A digest of the commit, the branch and the full facts behind those paragraphs. */
  shown: string;
}

/** A stored request for consent. */
export interface ConsentRequest extends Action {
  /** The digest of what the person was shown. Releases up to 0.2.0 stored none. */
  shown?: string;
  id: string;
  question: string;
  usedAt?: string;
  /** A random name for the run that used the yes, so that two runs never write an identical change. */
  usedBy?: string;
}

/**
 * The state of a request. "conditional" is a yes with a note that the agent has not yet acknowledged.
 * "lapsed" means that the question was withdrawn, replaced or moved, or no longer describes the action.
 */
export type ConsentState = "open" | "granted" | "conditional" | "declined" | "conflict" | "lapsed" | "used";

/** A request with its state and the latest version of its question. */
export interface ConsentStatus {
  consent: ConsentRequest;
  state: ConsentState;
  question?: QuestionReport;
  /**
   * Set if the request has lapsed because the action would now do something other than what
   * the person was shown.
   */
  isOutdated?: true;
}

const YES_OPTION = { key: "A", text: "Yes, this once" };
const NO_OPTION = { key: "B", text: "No" };

/** Asks git what the action would do now. */
export async function describeAction(
  context: Context,
  action: string,
  about: string,
): Promise<ProposedAction> {
  const checkout = await context.checkout();
  const commit = await checkout.commit() ?? null;
  const branch = await checkout.branch();
  const particulars = await particularsOf(context, action, branch);
  return {
    action,
    commit,
    about,
    branch,
    particulars: particulars.flatMap(({ paragraphs }) => paragraphs),
    shown: digestOf(commit, branch, particulars.map(({ facts }) => facts)).slice(0, 16),
  };
}

/** Works out a request's state. `latest` is its question, or that question's latest correction. */
export function stateOf(consent: ConsentRequest, latest: QuestionReport | undefined): ConsentState {
  if (consent.usedAt !== undefined) return "used";
  if (latest === undefined) return "lapsed";
  if (latest.state === "conflict") return "conflict";
  if (latest.state === "answered" && latest.answer?.choice !== YES_OPTION.key) return "declined";
  // A question that moved to another questionnaire could be used once there and once here.
  if (latest.branch !== undefined || latest.withdrawnAt) return "lapsed";
  if (latest.state !== "answered") return "open";
  return latest.answer!.note.trim() ? "conditional" : "granted";
}

/**
 * Returns the code with which an agent acknowledges the note on a yes. It is shown only beside the note, so a
 * script that merely retries cannot supply it.
 */
export function noteCode({ id, answer }: QuestionReport): string {
  return digestOf(id, answer!.note).slice(0, 8);
}

/** Turns a conditional yes into a granted one if the caller has given its note's code. */
export function withNoteRead(status: ConsentStatus, noted: string | undefined): ConsentStatus {
  const isRead = status.state === "conditional" && noted === noteCode(status.question!);
  return isRead ? { ...status, state: "granted" } : status;
}

/** Returns the requests for this action at this commit, oldest first, whatever their `about`. */
export async function requestsAtCommit(
  context: Context,
  { action, commit }: ProposedAction,
): Promise<ConsentRequest[]> {
  const { records } = await context.collections.read<ConsentRequest>(CONSENTS_COLLECTION);
  return records.filter((consent) => consent.action === action && consent.commit === commit);
}

async function matchingRequests(context: Context, proposed: ProposedAction): Promise<ConsentRequest[]> {
  const requests = await requestsAtCommit(context, proposed);
  return requests.filter(({ about }) => about === proposed.about);
}

/** Reads a request's question, and returns the request's current status. */
export async function statusOfConsent(context: Context, consent: ConsentRequest): Promise<ConsentStatus> {
  const question = await latestCorrection(context, consent.question);
  return { consent, question, state: stateOf(consent, question) };
}

/** Whether the person was shown what the action would do now. */
function wasShown(proposed: ProposedAction, { consent, question }: ConsentStatus): boolean {
  if (consent.shown !== undefined) return consent.shown === proposed.shown;
  // A request from an earlier release has no digest, so its question is compared instead.
  if (question === undefined) return false;
  // Version 0.1.0 asked with no key, and showed nothing but the commit.
  if (question.key === undefined) return true;
  const askedOn = question.askedBy?.branch ?? proposed.branch;
  return askedOn === proposed.branch &&
    question.body.includes(`${proposed.particulars.join("\n\n")}\n\nYou are`);
}

/**
 * Returns the newest request that showed what the action would do now. If there is none, returns the newest
 * for the same action and commit. A no to that one still holds, but a yes or an open question has lapsed.
 */
export async function latestConsent(
  context: Context,
  proposed: ProposedAction,
): Promise<ConsentStatus | undefined> {
  let newest: ConsentStatus | undefined;
  for (const consent of (await matchingRequests(context, proposed)).reverse()) {
    const status = await statusOfConsent(context, consent);
    if (wasShown(proposed, status)) return status;
    newest ??= status;
  }
  if (newest === undefined || !["open", "granted", "conditional"].includes(newest.state)) return newest;
  return { ...newest, state: "lapsed", isOutdated: true };
}

function consentDraft(id: string, proposed: ProposedAction, reason: string): Draft {
  const { action, commit, about, branch, particulars } = proposed;
  const facts = [
    `Action: \`${action}\``,
    about && `About: ${markdownCode(about)}`,
    branch && `Branch: ${markdownCode(branch)}`,
    `Commit: ${commit ?? "none yet"}`,
  ];
  return {
    key: `consent/${id}`,
    title: `May the agent ${action}${commit ? ` at commit ${commit.slice(0, 10)}` : ""}?`,
    body: [
      facts.filter(Boolean).join("\n"),
      ...particulars,
      `You are asked because ${reason}. A yes covers this one action, once, while all of the above is still so.`,
    ].join("\n\n"),
    options: [YES_OPTION, NO_OPTION],
  };
}

/**
 * Only the request's record says whether a yes was used. If that is gone, an answer that was acted on must
 * not count again.
 */
async function hasLostRecord(
  context: Context,
  proposed: ProposedAction,
  asked: QuestionReport,
): Promise<boolean> {
  if (asked.handledAt === undefined) return false;
  const requests = await matchingRequests(context, proposed);
  return !requests.some(({ question }) => question === asked.id);
}

/** Identifies who asked a question: the user, with the branch or else the session. */
function askerOf({ askedBy: { user, branch, session } = {} }: QuestionReport): unknown[] {
  return [user, branch ?? session];
}

/**
 * Withdraws the same asker's open requests that show an earlier state, because a yes to
 * them would be useless.
 */
async function withdrawStale(
  context: Context,
  proposed: ProposedAction,
  newer: QuestionReport,
): Promise<void> {
  const open = await context.questions.list({ state: ["open"] });
  const openIds = new Set(open.map(({ id }) => id));
  const { records } = await context.collections.read<ConsentRequest>(CONSENTS_COLLECTION);
  for (const { action, shown, question: questionId } of records) {
    if (action !== proposed.action || shown === proposed.shown || !openIds.has(questionId)) continue;
    const question = await context.questions.get(questionId);
    if (!sameJson(askerOf(question!), askerOf(newer))) continue;
    // The withdrawal fails if the person has just answered, and that does no harm.
    await errorFrom(() =>
      context.questions.withdraw(questionId, { note: `Asked again as ${shortId(newer.id)}` })
    );
  }
}

/**
 * Asks for consent, and stores the request. Its id is a digest of the action and of the `previous` request.
 * Runs that race, or a run that is repeated after being killed, therefore ask a single question, while a
 * request after a used yes asks a new one.
 */
export async function requestConsent(
  context: Context,
  proposed: ProposedAction,
  reason: string,
  previous: ConsentRequest | undefined,
): Promise<ConsentStatus> {
  const { action, commit, about, shown } = proposed;
  let id = previous?.id ?? "";
  let asked;
  // A question that has moved to another branch, or whose record is lost, cannot be used, so the
  // next id is tried.

  do {
    id = digestOf(action, commit, about, shown, id).slice(0, 16);
    asked = await context.questions.ask(consentDraft(id, proposed, reason));
  } while (asked.branch !== undefined || await hasLostRecord(context, proposed, asked));
  const consent = { id, action, commit, about, shown, question: asked.id };
  await context.collections.update<ConsentRequest>(
    ({ records }) =>
      records.some((other) => other.id === id) ? undefined : { records: [...records, consent] },
    { name: CONSENTS_COLLECTION },
  );
  await withdrawStale(context, proposed, asked);
  return statusOfConsent(context, consent);
}

/** Uses up a yes. However many runs in however many clones try this, only one gets the state `granted`. */
export async function useConsent(
  context: Context,
  consent: ConsentRequest,
  noted: string | undefined,
): Promise<ConsentStatus> {
  const use = { usedAt: context.now().toISOString(), usedBy: crypto.randomUUID() };
  let isFirstUse = false;
  await context.collections.update<ConsentRequest>(({ records }) => {
    isFirstUse = records.some(({ id, usedAt }) => id === consent.id && usedAt === undefined);
    if (!isFirstUse) return undefined;
    return { records: records.map((other) => other.id === consent.id ? { ...other, ...use } : other) };
  }, { name: CONSENTS_COLLECTION, exclusive: true });

  // The update fetched from the remote, which may have brought a conflicting or corrected answer.
  const latest = await statusOfConsent(context, isFirstUse ? consent : { ...consent, ...use });
  const status = withNoteRead(latest, noted);
  if (status.state === "conditional") return { ...status, state: "used" };
  if (status.state === "granted") await markHandled(context, status.question!);
  return status;
}
