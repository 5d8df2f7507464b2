// Converts a question between its form in memory and its stored form.
//
// Format 1 has only a title, a body and up to four plain options. Whatever else a question has is its details, which
// are stored in idd/_details.json under a reference: the start of their hash. The stored body ends in
// "(idd details <reference>)", so the question's id, a hash of its format 1 record, depends on the details too.
//
// Ids depend on every text that this file adds to a body, so those texts must never change.
import { host } from "../../host/mod.ts";
import { sameJson, sortedJson } from "./json.ts";
import { withoutX, withX } from "../records/options.ts";
import { format1Options, format1Paragraphs, hasPlainOptions } from "./format_1.ts";
import type { Details, Draft, Question, Records } from "../records/types.ts";

/** A question's stored details. They include its options and an empty body if format 1 cannot hold those. */
type DetailsEntry = Details & Partial<Pick<Draft, "options" | "body">>;

/** The content of idd/_details.json, by reference. */
export type StoredDetails = Readonly<Record<string, DetailsEntry>>;

const MEMBERS = ["plugin", "key", "data", "kind", "to", "assume", "paths", "attachments"] as const;

const REFERENCE_LENGTH = 16;
const REFERENCE = /\n\n\(idd details ([0-9a-f]{16})\)$/;
const REVISION = /\n\n\(Revision ([1-9]\d{0,8}): asked again to correct the answer\.\)$/;

/** Version 0.1.0 had no keys, so its plugins set their questions apart with these marks in the body. */
const OLD_MARKS = [
  /(?<=\nAsked by `[^`\n]{1,200}`) \((?:step [0-9a-f]{8}|request [0-9a-f]{12})\)(?=\.$)/,
  /\nRequest: [0-9a-f]{16}(?=\n\nYou are asked because )/,
  /\n\n\(Asked again; withdrawn \d+× before\.\)$/,
];

/** Returns a body as people should see it. */
export function withoutOldMarks(body: string): string {
  return OLD_MARKS.reduce((text, mark) => text.replace(mark, ""), body);
}

/** Picks a draft's details, or returns undefined if it has none. `plugin` counts only beside a key or data. */
export function detailsOf(draft: Details): Details | undefined {
  const hasOwner = draft.key !== undefined || draft.data !== undefined;
  const present = MEMBERS.filter((member) =>
    draft[member] !== undefined && (member !== "plugin" || hasOwner)
  );
  return present.length === 0
    ? undefined
    : Object.fromEntries(present.map((member) => [member, draft[member]]));
}

function detailsToStore(draft: Draft): DetailsEntry | undefined {
  const details = detailsOf(draft);
  const isPlain = hasPlainOptions(draft);
  if (isPlain && draft.body !== "") return details;
  return {
    ...details,
    ...!isPlain && { options: withoutX(draft.options) },
    ...draft.body === "" && { body: "" },
  };
}

export function referenceTo(details: unknown): string {
  return host.sha256(sortedJson(details)).slice(0, REFERENCE_LENGTH);
}

type ReferencedDetails = readonly [reference: string, details: DetailsEntry];

const knownReferences = new WeakMap<Draft, ReferencedDetails | undefined>();

/** The result is remembered, because one commit needs it several times for every live question. */
function referencedDetails(draft: Draft): ReferencedDetails | undefined {
  if (!knownReferences.has(draft)) {
    const details = detailsToStore(draft);
    knownReferences.set(draft, details && [referenceTo(details), details]);
  }
  return knownReferences.get(draft);
}

const afterBody = (draft: Draft): string => format1Paragraphs(draft).map((text) => `\n\n${text}`).join("");

/** Returns the body of the format 1 record. That may not be empty, so the title stands in for an empty one. */
export function storedBody(draft: Draft & Pick<Question, "revision">): string {
  const reference = referencedDetails(draft)?.[0];
  const { title, body, revision } = draft;
  return (body || title) +
    (reference === undefined ? "" : `${afterBody(draft)}\n\n(idd details ${reference})`) +
    (revision === undefined ? "" : `\n\n(Revision ${revision}: asked again to correct the answer.)`);
}

/** Returns a question's format 1 record. */
export function toStored(question: Question): Question {
  const { id, branchHash, title, createdAt } = question;
  const body = storedBody(question);
  if (body === question.body) return question;
  return { id, branchHash, title, body, options: format1Options(question), createdAt };
}

/** Joins a format 1 record and its details. Returns undefined if they do not fit, and so are another question's. */
function withDetails(stored: Question, details: DetailsEntry): Question | undefined {
  const options = details.options === undefined ? stored.options : withX(details.options);
  const whole = { ...stored, ...details, options };
  const added = afterBody(whole);
  const body = stored.body.slice(0, stored.body.length - added.length);
  const fits = body !== "" && stored.body.endsWith(added) &&
    (details.body === undefined || body === stored.title) &&
    sameJson(format1Options(whole), stored.options);
  return fits ? { ...whole, body: details.body ?? body } : undefined;
}

/**
 * Reverses `toStored`. A reference that leads nowhere stays part of the body. The question may be malformed, because
 * `idd check` reads files this way too.
 */
export function fromStored(question: Question, all: StoredDetails): Question {
  if (typeof question?.body !== "string" || !question.body.endsWith(")")) return question;
  if (!Array.isArray(question.options) || !question.options.every(Boolean)) return question;
  if (question.revision !== undefined || detailsToStore(question) !== undefined) return question;
  const revision = REVISION.exec(question.body);
  if (revision !== null && revision.index > 0) {
    question = { ...question, body: question.body.slice(0, revision.index), revision: Number(revision[1]) };
  }
  const reference = REFERENCE.exec(question.body);
  if (reference === null) return question;
  const details = all[reference[1]!];
  if (!details) return question;
  return withDetails({ ...question, body: question.body.slice(0, reference.index) }, details) ?? question;
}

type Questions = Pick<Records, "questions" | "history">;

/** Applies `change` to every question, active or archived. A list in which nothing changes stays the same object. */
export function mapQuestions<T extends Questions>(records: T, change: (question: Question) => Question): T {
  const mapped = <Item>(list: readonly Item[], each: (item: Item) => Item) => {
    const next = list.map(each);
    return next.every((item, index) => item === list[index]) ? list : next;
  };
  return {
    ...records,
    questions: mapped(records.questions, change),
    history: mapped(records.history, (entry) => {
      const question = change(entry.question);
      return question === entry.question ? entry : { ...entry, question };
    }),
  };
}

/** Returns the content of idd/_details.json for these questions. */
export function storedDetails({ questions, history }: Questions): StoredDetails {
  const all = [...history.map((entry) => entry.question), ...questions].map(referencedDetails);
  return Object.fromEntries(all.filter((entry) => entry !== undefined));
}
