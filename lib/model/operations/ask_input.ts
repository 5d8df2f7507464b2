// Checks the questions that are given to `ask`, and turns them into drafts. The input is lenient, because language
// models write it: an option may be a string or an object, its text may be called `label`, and keys may be left out.
import * as v from "valibot";
import { Refusal } from "../../errors.ts";
import { KINDS, MAX_OPTIONS, optionListProblems, Paths, Person, QuestionKey } from "../records/draft.ts";
import { Text } from "../records/fields.ts";
import { isObject } from "../format/json.ts";
import { matchKey, withoutX } from "../records/options.ts";
import { formatProblems, type Problem, quoteKey, validate } from "../format/problems.ts";
import { keysOf } from "../format/format_1.ts";
import type { Draft, Kind, Option } from "../records/types.ts";

/** There is a limit because each question is compared with every earlier one, and a person has to read them all. */
export const MAX_QUESTIONS_PER_ASK = 100;
const MAX_ATTACHMENTS = 5;

const OptionalText = v.optional(v.string());

/** An option as it may be given. */
export const LooseOption = v.union([
  v.string(),
  v.strictObject({
    key: v.optional(Text),
    text: OptionalText,
    label: OptionalText,
    description: OptionalText,
    tag: OptionalText,
    preview: OptionalText,
  }),
]);

/** A question as it is given to `ask`. */
export interface QuestionInput {
  title: string;
  /** Markdown. */
  body?: string;
  kind?: Kind;
  /** Two to eight; none for `text`. Keys are A, B, C and so on unless they are given. */
  options?: readonly (string | Partial<Option> & { label?: string })[];
  to?: string;
  assume?: string;
  paths?: readonly string[];
  /** The paths of PNG, JPEG or WebP files. */
  attachments?: readonly string[];
  key?: string;
  data?: unknown;
}

/** A draft without images. */
export type PlainDraft = Omit<Draft, "attachments">;

/** A valid question whose images are still to be read. */
export type ReadDraft = PlainDraft & { images?: readonly string[] };

const QuestionInputSchema = v.strictObject({
  title: v.pipe(Text, v.regex(/^$|\S/, "must not be blank")),
  body: OptionalText,
  kind: v.optional(v.picklist(KINDS)),
  options: v.optional(v.array(LooseOption)),
  to: v.optional(Person),
  assume: v.optional(Text),
  paths: v.optional(Paths),
  attachments: v.optional(
    v.pipe(v.array(Text), v.maxLength(MAX_ATTACHMENTS, `must be at most ${MAX_ATTACHMENTS} files`)),
  ),
  key: v.optional(QuestionKey),
});

const unlessBlank = (text: string | undefined): string | undefined => text?.trim() ? text : undefined;

function readOption(given: v.InferOutput<typeof LooseOption>, index: number): Option {
  const option = typeof given === "string" ? { text: given } : given;
  const { key = "ABCDEFGH"[index] ?? String(index + 1), text, label } = option;
  const tag = unlessBlank(option.tag);
  const description = unlessBlank(option.description);
  const preview = unlessBlank(option.preview);
  return {
    key,
    text: text ?? label ?? "",
    ...tag && { tag },
    ...description && { description },
    ...preview && { preview },
  };
}

function optionProblems({ kind, options = [] }: v.InferOutput<typeof QuestionInputSchema>): Problem[] {
  if (kind === "text") {
    return options.length === 0 ? [] : [{ path: ["options"], text: "must be left out when kind is text" }];
  }
  const problems: Problem[] = [];
  const read = options.map(readOption);
  options.forEach((given, index) => {
    const { key, text } = read[index]!;
    const report = (problem: string) => problems.push({ path: ["options", index], text: problem });
    if (typeof given === "object" && given.text !== undefined && given.label !== undefined) {
      report("must have text or label, not both");
    }
    if (text.trim() === "") report("must have a text or a label that is not blank");
    if (kind === "many" && /[,\s]/.test(key)) report("must have a key without commas or spaces");
  });
  const hint = options.length === 0 ? "; for a free answer, set kind to text" : "";
  for (const text of optionListProblems(read, MAX_OPTIONS)) {
    problems.push({ path: ["options"], text: text + hint });
  }
  return problems;
}

/** Returns the keys that `assume` names, in the options' order, or undefined if one of them is no option's key. */
function assumedKeys(draft: Pick<Draft, "kind" | "options">, assume: string): string | undefined {
  const keys = keysOf(draft, assume).map((key) => matchKey(draft.options, key.trim()));
  const known = withoutX(draft.options).map(({ key }) => key).filter((key) => keys.includes(key));
  return known.length === new Set(keys).size ? known.join(",") : undefined;
}

function readDraft(question: unknown): { draft?: ReadDraft; problems: Problem[] } {
  const { output, problems } = validate(QuestionInputSchema, question);
  if (!problems.some(({ path }) => path[0] === "options" || path[0] === "kind")) {
    problems.push(...optionProblems(output));
  }
  if (problems.length > 0) return { problems };
  const { title, body, to, paths, attachments, key } = output;
  const shape = {
    kind: output.kind === "one" ? undefined : output.kind,
    options: output.options?.map(readOption) ?? [],
  };
  const assume = output.assume && assumedKeys(shape, output.assume);
  if (output.assume !== undefined && assume === undefined) {
    const keys = withoutX(shape.options).map(({ key }) => quoteKey(key)).join(", ");
    problems.push({
      path: ["assume"],
      text: keys ? `must be an option's key: ${keys}` : "needs options to choose from",
    });
  }
  const draft = {
    title,
    body: unlessBlank(body) ?? "",
    ...shape,
    to: to?.trim(),
    assume,
    paths: paths?.length ? paths : undefined,
    images: attachments?.length ? attachments : undefined,
    key,
  };
  return { draft, problems };
}

/** Reads one question or an array of them. The refusal lists every problem of every question. */
export function readDrafts(document: unknown): ReadDraft[] {
  const questions = Array.isArray(document) ? document : [document];
  if (questions.length > MAX_QUESTIONS_PER_ASK) {
    throw new Refusal(
      `${questions.length} questions are more than the limit of ${MAX_QUESTIONS_PER_ASK} at once`,
    );
  }
  const drafts: ReadDraft[] = [];
  const problems: Problem[] = [];
  questions.forEach((question, index) => {
    const prefix = Array.isArray(document) ? [index] : [];
    if (!isObject(question)) {
      const path = Array.isArray(document) ? prefix : ["stdin"];
      problems.push({ path, text: "must be an object with a title and options" });
      return;
    }
    const read = readDraft(question);
    if (read.draft !== undefined) drafts.push(read.draft);
    for (const { path, text } of read.problems) problems.push({ path: [...prefix, ...path], text });
  });
  if (problems.length > 0) throw new Refusal(formatProblems(problems), { code: "invalid-input" });
  return drafts;
}
