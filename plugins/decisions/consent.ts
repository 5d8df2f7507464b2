// A person's consent to one action at one commit. It is asked for as a question, and a yes is used once.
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

export interface Subject {
  action: string;
  /** Null where nothing is committed yet. */
  commit: string | null;
  /** The particulars, such as where to push or how much to spend. */
  about: string;
}

export interface Consent extends Subject {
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
}

const YES = { key: "A", text: "Yes, this once" };
const NO = { key: "B", text: "No" };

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

/** Only the newest request for a subject counts. */
export async function latestConsent(context: Context, subject: Subject): Promise<ConsentStatus | undefined> {
  const consent = (await consentsFor(context, subject)).at(-1);
  return consent && statusOfConsent(context, consent);
}

function consentDraft(
  id: string,
  { action, commit, about }: Subject,
  reason: string,
  particulars: string[],
): Draft {
  return {
    key: `consent/${id}`,
    title: `May the agent ${action}${commit ? ` at commit ${commit.slice(0, 10)}` : ""}?`,
    body: [
      `Action: \`${action}\`${about && `\nAbout: ${markdownCode(about)}`}\nCommit: ${commit ?? "none yet"}`,
      ...particulars,
      `You are asked because ${reason}. A yes covers this one action, once, while that commit is checked out.`,
    ].join("\n\n"),
    options: [YES, NO],
  };
}

/** Only its record says whether a yes was used. Without that, an answer that was acted on must not count again. */
async function hasLostRecord(context: Context, subject: Subject, asked: QuestionReport): Promise<boolean> {
  return asked.handledAt !== undefined &&
    !(await consentsFor(context, subject)).some(({ question }) => question === asked.id);
}

/** A yes to the same action at an earlier commit of the same branch would be of no use now. */
async function withdrawStale(context: Context, subject: Subject, newer: QuestionReport): Promise<void> {
  const open = new Set((await context.questions.list({ state: ["open"] })).map(({ id }) => id));
  const placeOf = ({ askedBy: { user, branch, session } = {} }: QuestionReport) => [user, branch ?? session];
  for (const { action, commit, question } of (await context.collections.read<Consent>(CONSENTS)).records) {
    if (action !== subject.action || commit === subject.commit || !open.has(question)) continue;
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
  const particulars = await particularsOf(context, subject.action);
  let id = previous?.id ?? "";
  let asked;
  do {
    id = digestOf(subject.action, subject.commit, subject.about, id).slice(0, 16);
    asked = await context.questions.ask(consentDraft(id, subject, reason, particulars));
  } while (asked.branch !== undefined || await hasLostRecord(context, subject, asked));
  const consent = { id, ...subject, question: asked.id };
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
