// A questionnaire's records as search sees them.
import { withoutOldMarks } from "../format/details.ts";
import { ownsCollection, recordsOf } from "../format/files.ts";
import { DISPLACED } from "../merge/merge_collections.ts";
import { withoutX } from "./options.ts";
import { questionsById } from "./questions.ts";
import type { Searchable } from "../search/ranking.ts";
import { allQuestions, type QuestionReport, reportQuestion } from "./report.ts";
import { optionInWords } from "../format/format_1.ts";
import { States } from "./states.ts";
import type { CollectionRecord, Draft, Question, Records } from "./types.ts";

/** Anything that search finds and the viewer lists. */
export interface Listing extends Searchable {
  /** Such as `question`, `thought` or `decision`. */
  kind: string;
  id: string;
  time?: string;
  status?: string;
  /** What a person wrote beside their choice. It outranks the choice, and is shown wherever the choice is. */
  note?: string;
  /** Set while it binds later work. Agents are then shown it before they ask, and by `why`. */
  stands?: Ruling;
  /** The question that it was made from or takes the place of, which is then not shown beside it. */
  from?: string;
  /** For the viewer, in place of `text`. It is called only for the record that a person opens. */
  page?(): Page;
}

export interface Page {
  /** Short texts by their labels. Empty ones are left out. */
  facts?: Readonly<Record<string, string | undefined>>;
  /** Markdown. */
  sections: readonly { heading?: string; text: string }[];
  /** To other records, or with the kind `question` to questions. */
  links?: readonly { label: string; kind: string; id: string }[];
  /**
   * Lets a person rule on the record there and then. The command asks a question about it and gives its id as
   * `question`; it is run again once that is answered. `choices` has a button's label for each option's key.
   */
  ask?: { command: string; input: object; choices: Readonly<Record<string, string>> };
}

/** What a plugin's record has decided. What is left out comes from the listing's question, if it has one. */
export interface Ruling {
  /** Left out where the title says it all. */
  decision?: string;
  /** The choices that were weighed. */
  options?: readonly string[];
  reason?: string;
  /** Who decided, as a person would be told. */
  by?: string;
  /** Set while no person has agreed. By default, whether an agent reported the question's answer. */
  unconfirmed?: boolean;
  /** The files, folders and globs that it governs, beside those that its text names. */
  paths?: readonly string[];
  /** The code branch and the agent's session that it was decided in. */
  branch?: string;
  session?: string;
}

export interface QuestionDocument extends Listing {
  question: Question;
  records: Records;
}

function wording({ title, body, options }: Draft): Searchable {
  let text = withoutOldMarks(body);
  for (const option of withoutX(options)) {
    text += option.tag ? `\n${optionInWords(option)} ${option.tag}` : `\n${optionInWords(option)}`;
  }
  return { title, text };
}

const questionLists = new WeakMap<Records, QuestionDocument[]>();

export function questionDocuments(records: Records): QuestionDocument[] {
  if (!questionLists.has(records)) {
    const notes = new Map([...records.answers].map(([id, answer]) => [id, answer.note]));
    for (const { questionId, note } of records.conflicts) {
      notes.set(questionId, `${notes.get(questionId) ?? ""}\n${note}`);
    }
    for (const [id, { comments = [] }] of records.activity) {
      for (const { text } of comments) notes.set(id, `${notes.get(id) ?? ""}\n${text}`);
    }
    questionLists.set(
      records,
      allQuestions(records).map((question) => {
        const { id, title } = question;
        const { text } = wording(question);
        const note = notes.get(id);
        return { kind: "question", id, title, text: note ? `${text}\n${note}` : text, question, records };
      }),
    );
  }
  return questionLists.get(records)!;
}

export function thoughtListings({ thoughts }: Records): Listing[] {
  return thoughts.map(({ id, text, createdAt }) => ({
    kind: "thought",
    id,
    title: firstLine(text),
    text,
    time: createdAt,
  }));
}

export function firstLine(text: string): string {
  const characters = Array.from(text.trim().split("\n", 1)[0]!.slice(0, 240));
  return characters.length > 100 ? `${characters.slice(0, 99).join("")}…` : characters.join("");
}

function stringsIn(value: unknown): string {
  if (typeof value === "string") return value;
  return typeof value === "object" && value !== null
    ? Object.values(value).map(stringsIn).filter(Boolean).join("\n")
    : "";
}

export type Describe = (
  record: CollectionRecord,
  collection: string,
  questionOf: (id: string) => QuestionReport | undefined,
  others: { all: readonly CollectionRecord[]; byId(id: string): CollectionRecord | undefined },
) => Omit<Listing, "id"> | undefined;

/** What plugins add to search, the viewer and what stands. */
export interface Contributions {
  /** By plugin. */
  describers: ReadonlyMap<string, Describe>;
  /** Records that live outside the data branch. */
  listings: readonly Listing[];
}

export interface ContributionsWanted {
  only?: "describe" | "listings";
  /** Hears of each file and folder that they depend on, before it is read. */
  onRead?(path: string): void;
}

/** A record of a plugin that is not installed, or does not describe its records. */
const describeAny: Describe = ({ id, title, ...members }, kind) => ({
  kind,
  title: typeof title === "string" ? title : id,
  text: stringsIn(members),
});

/** The latest version of a question. */
export function latestReport(records: Records, id: string): QuestionReport | undefined {
  const latest = States.of(records).latest(id);
  return questionsById(records).has(latest) ? reportQuestion(records, latest) : undefined;
}

export function collectionListings(
  records: Records,
  describers: ReadonlyMap<string, Describe>,
  questionOf = (id: string) => latestReport(records, id),
): Listing[] {
  const listings: Listing[] = [];
  for (const [name, collection] of records.collections) {
    if (name === DISPLACED) continue;
    const describe = describers.get(name) ?? [...describers].find(([plugin]) =>
      ownsCollection(plugin, name)
    )?.[1] ?? describeAny;
    const all = recordsOf(name, collection);
    let byId: Map<string, CollectionRecord> | undefined;
    const others = {
      all,
      byId: (id: string) => (byId ??= new Map(all.map((record) => [record.id, record]))).get(id),
    };
    for (const record of all) {
      const description = describe(record, name, questionOf, others);
      if (description !== undefined) listings.push({ id: record.id, ...description });
    }
  }
  return listings;
}
