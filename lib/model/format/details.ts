// A question is one record in memory, and two when stored: the source's record, and its details. The stored body
// ends in a reference to the details, so the source's id depends on them.
import { host } from "../../host/mod.ts";
import { sameJson, sortedJson } from "./json.ts";
import { withoutX, withX } from "../records/options.ts";
import { format1Options, format1Paragraphs, hasPlainOptions } from "./format_1.ts";
import type { Details, Draft, Question, Records } from "../records/types.ts";

/** With what the source's record cannot hold as it is: other options than its own, and an empty body. */
type Stored = Details & Partial<Pick<Draft, "options" | "body">>;

/** By reference. */
export type StoredDetails = Readonly<Record<string, Stored>>;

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

export function withoutOldMarks(body: string): string {
  return OLD_MARKS.reduce((text, mark) => text.replace(mark, ""), body);
}

export function detailsOf(draft: Details): Details | undefined {
  const hasOwner = draft.key !== undefined || draft.data !== undefined;
  const present = MEMBERS.filter((member) =>
    draft[member] !== undefined && (member !== "plugin" || hasOwner)
  );
  return present.length === 0
    ? undefined
    : Object.fromEntries(present.map((member) => [member, draft[member]]));
}

function detailsToStore(draft: Draft): Stored | undefined {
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

const referenced = new WeakMap<Draft, readonly [reference: string, details: Stored] | undefined>();

/** Worked out once for each question, as a commit needs it several times for all the live ones. */
function referencedDetails(draft: Draft): readonly [reference: string, details: Stored] | undefined {
  if (!referenced.has(draft)) {
    const details = detailsToStore(draft);
    referenced.set(draft, details && [referenceTo(details), details]);
  }
  return referenced.get(draft);
}

const afterBody = (draft: Draft): string => format1Paragraphs(draft).map((text) => `\n\n${text}`).join("");

export function storedBody(draft: Draft & Pick<Question, "revision">): string {
  const reference = referencedDetails(draft)?.[0];
  const { title, body, revision } = draft;
  return (body || title) +
    (reference === undefined ? "" : `${afterBody(draft)}\n\n(idd details ${reference})`) +
    (revision === undefined ? "" : `\n\n(Revision ${revision}: asked again to correct the answer.)`);
}

export function toStored(question: Question): Question {
  const { id, branchHash, title, createdAt } = question;
  const body = storedBody(question);
  if (body === question.body) return question;
  return { id, branchHash, title, body, options: format1Options(question), createdAt };
}

/** Undefined if the details are another question's. */
function withDetails(stored: Question, details: Stored): Question | undefined {
  const options = details.options === undefined ? stored.options : withX(details.options);
  const whole = { ...stored, ...details, options };
  const added = afterBody(whole);
  const body = stored.body.slice(0, stored.body.length - added.length);
  const fits = body !== "" && stored.body.endsWith(added) &&
    (details.body === undefined || body === stored.title) &&
    sameJson(format1Options(whole), stored.options);
  return fits ? { ...whole, body: details.body ?? body } : undefined;
}

/** A reference that leads nowhere stays part of the body. The question may be malformed, while it is checked. */
export function fromStored(question: Question, all: StoredDetails): Question {
  if (typeof question?.body !== "string" || !question.body.endsWith(")")) return question;
  if (!Array.isArray(question.options) || !question.options.every(Boolean)) return question;
  if (question.revision !== undefined || detailsToStore(question) !== undefined) return question;
  const revision = REVISION.exec(question.body);
  if (revision !== null && revision.index > 0) {
    question = { ...question, body: question.body.slice(0, revision.index), revision: Number(revision[1]) };
  }
  const reference = REFERENCE.exec(question.body);
  const details = reference && all[reference[1]!];
  return (details && withDetails({ ...question, body: question.body.slice(0, reference.index) }, details)) ??
    question;
}

type Questions = Pick<Records, "questions" | "history">;

/** Each list is the same object if none of its questions changes. */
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

export function storedDetails({ questions, history }: Questions): StoredDetails {
  const all = [...history.map((entry) => entry.question), ...questions].map(referencedDetails);
  return Object.fromEntries(all.filter((entry) => entry !== undefined));
}
