// A person's consent to one action. It is asked for as a question that shows what the action would do. A yes holds
// only while that is still so, and is used once.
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
} from "../../lib/api.ts";
import { attempt } from "./attempt.ts";
import { CONSENTS } from "./decision.ts";
import { particularsOf } from "./particulars.ts";

interface Action {
  action: string;
  /** Null where nothing is committed yet. */
  commit: string | null;
  /** The agent's own words, such as where to push or how much to spend. */
  about: string;
}

/** An action, and what it would do now. */
export interface Subject extends Action {
  branch: string | undefined;
  /** What the person is shown, as paragraphs of Markdown. */
  particulars: string[];
  /** A digest of the branch and of all that the particulars stand for. */
  shown: string;
}

export interface Consent extends Action {
  /** The subject's digest when it was asked. Releases up to 0.2.0 stored none. */
  shown?: string;
  id: string;
  question: string;
  usedAt?: string;
  /** A random name of the run that used it, so that two runs never write the same change. */
  usedBy?: string;
}

export type ConsentState = "open" | "granted" | "conditional" | "declined" | "conflict" | "lapsed" | "used";

export interface ConsentStatus {
  consent: Consent;
  state: ConsentState;
  question?: QuestionReport;
  /** Set when it has lapsed because the action would now do something else than the person was shown. */
  isOutdated?: true;
}

const YES = { key: "A", text: "Yes, this once" };
const NO = { key: "B", text: "No" };

export async function subjectOf(context: Context, action: string, about: string): Promise<Subject> {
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

/** `latest` is the consent's question or its latest correction. */
export function stateOf(consent: Consent, latest: QuestionReport | undefined): ConsentState {
  if (consent.usedAt !== undefined) return "used";
  if (latest === undefined) return "lapsed";
  if (latest.state === "conflict") return "conflict";
  if (latest.state === "answered" && latest.answer?.choice !== YES.key) return "declined";
  // A question that moved to another questionnaire could be used once there and once here.
  if (latest.branch !== undefined || latest.withdrawnAt) return "lapsed";
  if (latest.state !== "answered") return "open";
  return latest.answer!.note.trim() ? "conditional" : "granted";
}

/** The code is shown only beside the note, so a script that merely tries again cannot give it. */
export function noteCode({ id, answer }: QuestionReport): string {
  return digestOf(id, answer!.note).slice(0, 8);
}

/** A conditional yes is granted to the caller who shows that they have read its note. */
export function withNoteRead(status: ConsentStatus, noted: string | undefined): ConsentStatus {
  const isRead = status.state === "conditional" && noted === noteCode(status.question!);
  return isRead ? { ...status, state: "granted" } : status;
}

export async function consentsAt(context: Context, { action, commit }: Subject): Promise<Consent[]> {
  const { records } = await context.collections.read<Consent>(CONSENTS);
  return records.filter((consent) => consent.action === action && consent.commit === commit);
}

async function consentsFor(context: Context, subject: Subject): Promise<Consent[]> {
  return (await consentsAt(context, subject)).filter(({ about }) => about === subject.about);
}

export async function statusOfConsent(context: Context, consent: Consent): Promise<ConsentStatus> {
  const question = await latestCorrection(context, consent.question);
  return { consent, question, state: stateOf(consent, question) };
}

/** Whether the person was shown what the action would do now. */
function wasShown(subject: Subject, { consent, question }: ConsentStatus): boolean {
  if (consent.shown !== undefined) return consent.shown === subject.shown;
  // For a request of an earlier release, only its question tells.
  if (question === undefined) return false;
  // Release 0.1.0 asked with no key, and showed nothing but the commit.
  if (question.key === undefined) return true;
  const askedOn = question.askedBy?.branch ?? subject.branch;
  return askedOn === subject.branch &&
    question.body.includes(`${subject.particulars.join("\n\n")}\n\nYou are`);
}

/**
 * The newest request that showed what the action would do now. If there is none, the newest for the same action
 * and commit: a no still holds then, but a yes or an open question has lapsed.
 */
export async function latestConsent(context: Context, subject: Subject): Promise<ConsentStatus | undefined> {
  let newest: ConsentStatus | undefined;
  for (const consent of (await consentsFor(context, subject)).reverse()) {
    const status = await statusOfConsent(context, consent);
    if (wasShown(subject, status)) return status;
    newest ??= status;
  }
  if (newest === undefined || !["open", "granted", "conditional"].includes(newest.state)) return newest;
  return { ...newest, state: "lapsed", isOutdated: true };
}

function consentDraft(id: string, subject: Subject, reason: string): Draft {
  const { action, commit, about, branch, particulars } = subject;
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
    options: [YES, NO],
  };
}

/** Only its record says whether a yes was used. Without that, an answer that was acted on must not count again. */
async function hasLostRecord(context: Context, subject: Subject, asked: QuestionReport): Promise<boolean> {
  return asked.handledAt !== undefined &&
    !(await consentsFor(context, subject)).some(({ question }) => question === asked.id);
}

/** Withdraws the open requests of the same branch that show an earlier state, as a yes to them is of no use now. */
async function withdrawStale(context: Context, subject: Subject, newer: QuestionReport): Promise<void> {
  const open = new Set((await context.questions.list({ state: ["open"] })).map(({ id }) => id));
  const placeOf = ({ askedBy: { user, branch, session } = {} }: QuestionReport) => [user, branch ?? session];
  for (const { action, shown, question } of (await context.collections.read<Consent>(CONSENTS)).records) {
    if (action !== subject.action || shown === subject.shown || !open.has(question)) continue;
    if (!sameJson(placeOf((await context.questions.get(question))!), placeOf(newer))) continue;
    // The person may just have answered it.
    await attempt(() => context.questions.withdraw(question, { note: `Asked anew as ${shortId(newer.id)}` }));
  }
}

/**
 * A request's id is a digest of its subject and of the request before it. So runs that race, or a run that is
 * repeated after a kill, ask one question between them, and the request after a used yes asks a new one.
 */
export async function requestConsent(
  context: Context,
  subject: Subject,
  reason: string,
  previous: Consent | undefined,
): Promise<ConsentStatus> {
  const { action, commit, about, shown } = subject;
  let id = previous?.id ?? "";
  let asked;
  do {
    id = digestOf(action, commit, about, shown, id).slice(0, 16);
    asked = await context.questions.ask(consentDraft(id, subject, reason));
  } while (asked.branch !== undefined || await hasLostRecord(context, subject, asked));
  const consent = { id, action, commit, about, shown, question: asked.id };
  await context.collections.update<Consent>(
    ({ records }) =>
      records.some((other) => other.id === id) ? undefined : { records: [...records, consent] },
    { name: CONSENTS },
  );
  await withdrawStale(context, subject, asked);
  return statusOfConsent(context, consent);
}

/** Uses a yes up. Of any number of runs in any clones, one is told `granted`. */
export async function useConsent(
  context: Context,
  consent: Consent,
  noted: string | undefined,
): Promise<ConsentStatus> {
  const use = { usedAt: context.now().toISOString(), usedBy: crypto.randomUUID() };
  let won = false;
  await context.collections.update<Consent>(({ records }) => {
    won = records.some(({ id, usedAt }) => id === consent.id && usedAt === undefined);
    return won
      ? { records: records.map((other) => other.id === consent.id ? { ...other, ...use } : other) }
      : undefined;
  }, { name: CONSENTS, exclusive: true });
  // The update took in the remote's news, which may dispute or correct the answer.
  const status = withNoteRead(
    await statusOfConsent(context, won ? consent : { ...consent, ...use }),
    noted,
  );
  if (status.state === "conditional") return { ...status, state: "used" };
  if (status.state === "granted") await markHandled(context, status.question!);
  return status;
}
