// Turns a questionnaire's records into listings: the common form in which search finds questions, thoughts and
// plugins' records, and the viewer lists them. `Listing`, `Page` and `Ruling` are part of the plugin API.
import { AMENDMENTS } from "../amendments/amendment.ts";
import { withoutOldMarks } from "../format/details.ts";
import { ownsCollection, recordsOf } from "../format/files.ts";
import { DISPLACED } from "../merge/merge_collections.ts";
import { PEOPLE } from "../people/people.ts";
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
  /** Set while the record is a decision in force. Agents are then shown it before they ask, and by `why`. */
  stands?: Ruling;
  /** The question that it was made from or takes the place of, which is then not shown beside it. */
  from?: string;
  /** Returns what the viewer shows in place of `text`. It is called only for the record that a person opens. */
  page?(): Page;
}

/** What the viewer shows when a person opens a plugin's record. */
export interface Page {
  /** Short texts by their labels. Empty ones are left out. */
  facts?: Readonly<Record<string, string | undefined>>;
  /** Markdown. */
  sections: readonly { heading?: string; text: string }[];
  /** Set if the sections come from a file, whose line breaks within a paragraph mean nothing. */
  isWrapped?: boolean;
  /** Links to other records. A link to a question has the kind `question`. */
  links?: readonly { label: string; kind: string; id: string }[];
  /** For relative links in the sections that lead to records of the same kind: each one's id, by the link's target. */
  linkedIds?: Readonly<Record<string, string>>;
  /**
   * Lets a person decide about the record on its page. The command asks a question about it and gives its id as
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
  /** The records that it replaces, the latest first. With no `paths` of its own, it governs what they did. */
  predecessors?: readonly { id: string; text: string; paths?: readonly string[]; from?: string }[];
  /** The ids of the decisions in force that it replaces once a person confirms it. */
  wouldReplace?: readonly string[];
  /** The code branch and the agent's session that it was decided in. */
  branch?: string;
  session?: string;
}

export interface QuestionDocument extends Listing {
  question: Question;
  records: Records;
}

function searchableText({ body, options }: Draft): string {
  let text = withoutOldMarks(body);
  for (const option of withoutX(options)) {
    text += option.tag ? `\n${optionInWords(option)} ${option.tag}` : `\n${optionInWords(option)}`;
  }
  return text;
}

const questionLists = new WeakMap<Records, QuestionDocument[]>();

/** Returns all that was written in reply to each question, by its id: the answers' notes, and the comments. */
function repliesByQuestion({ answers, conflicts, activity }: Records): Map<string, string> {
  const replies = new Map([...answers].map(([id, answer]) => [id, answer.note]));
  const append = (id: string, text: string) => replies.set(id, `${replies.get(id) ?? ""}\n${text}`);
  for (const { questionId, note } of conflicts) append(questionId, note);
  for (const [id, { comments = [] }] of activity) {
    for (const { text } of comments) append(id, text);
  }
  return replies;
}

/** Lists every question with its searchable text. The list is built once for each version of the records. */
export function questionDocuments(records: Records): QuestionDocument[] {
  const known = questionLists.get(records);
  if (known !== undefined) return known;
  const replies = repliesByQuestion(records);
  const documents = allQuestions(records).map((question) => {
    const { id, title } = question;
    const reply = replies.get(id);
    const text = reply ? `${searchableText(question)}\n${reply}` : searchableText(question);
    return { kind: "question", id, title, text, question, records };
  });
  questionLists.set(records, documents);
  return documents;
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

/** Returns a text's first line as a title of at most 100 characters. */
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

/** A plugin's function that makes the listing of one of its records. Undefined leaves the record unlisted. */
export type Describe = (
  record: CollectionRecord,
  collection: string,
  questionOf: (id: string) => QuestionReport | undefined,
  others: { all: readonly CollectionRecord[]; byId(id: string): CollectionRecord | undefined },
) => Omit<Listing, "id"> | undefined;

/** What plugins add to search, to the viewer and to the decisions in force. */
export interface Contributions {
  /** The function that describes a plugin's records, by the plugin's name. */
  describers: ReadonlyMap<string, Describe>;
  /** Records that live outside the data branch. */
  listings: readonly Listing[];
}

export interface ContributionsWanted {
  only?: "describe" | "listings";
  /** Is called with each file and folder that they depend on, before it is read. */
  onRead?(path: string): void;
}

/** Describes a record of a plugin that is not installed, or that does not describe its records itself. */
const describeAny: Describe = ({ id, title, ...members }, kind) => ({
  kind,
  title: typeof title === "string" ? title : id,
  text: stringsIn(members),
});

/** Reports the active question that an id leads to, after any replacements and corrections. */
export function latestReport(records: Records, id: string): QuestionReport | undefined {
  const latest = States.of(records).latest(id);
  return questionsById(records).has(latest) ? reportQuestion(records, latest) : undefined;
}

function describerOf(collection: string, describers: ReadonlyMap<string, Describe>): Describe {
  const exact = describers.get(collection);
  if (exact !== undefined) return exact;
  for (const [plugin, describe] of describers) {
    if (ownsCollection(plugin, collection)) return describe;
  }
  return describeAny;
}

/** Lists the records of all plugins' collections. */
export function collectionListings(
  records: Records,
  describers: ReadonlyMap<string, Describe>,
  questionOf = (id: string) => latestReport(records, id),
): Listing[] {
  const listings: Listing[] = [];
  for (const [name, collection] of records.collections) {
    if (name === DISPLACED || name === AMENDMENTS || name === PEOPLE) continue;
    const describe = describerOf(name, describers);
    const all = recordsOf(name, collection);
    let byId: Map<string, CollectionRecord> | undefined;
    const others = {
      all,
      byId(id: string) {
        byId ??= new Map(all.map((record) => [record.id, record]));
        return byId.get(id);
      },
    };
    for (const record of all) {
      const description = describe(record, name, questionOf, others);
      if (description !== undefined) listings.push({ id: record.id, ...description });
    }
  }
  return listings;
}
