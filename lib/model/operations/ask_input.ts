// A question as `ask` takes it, and as models write it.
import * as v from "valibot";
import { Refusal } from "../../errors.ts";
import { KINDS, MAX_OPTIONS, optionListProblems, Paths, Person, QuestionKey } from "../records/draft.ts";
import { Text } from "../records/fields.ts";
import { isObject } from "../format/json.ts";
import { matchKey, withoutX } from "../records/options.ts";
import { formatProblems, type Problem, quoteKey, validate } from "../format/problems.ts";
import { keysOf } from "../format/format_1.ts";
import type { Draft, Kind, Option } from "../records/types.ts";

/** Each is compared with every earlier question, and a person has to read them all. */
export const MAX_QUESTIONS_PER_ASK = 100;
const MOST_ATTACHMENTS = 5;

const Wording = v.optional(v.string());

export const LooseOption = v.union([
  v.string(),
  v.strictObject({
    key: v.optional(Text),
    text: Wording,
    label: Wording,
    description: Wording,
    tag: Wording,
    preview: Wording,
  }),
]);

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

export type PlainDraft = Omit<Draft, "attachments">;

/** A valid question whose images are still to be read. */
export type ReadDraft = PlainDraft & { images?: readonly string[] };

const AskedSchema = v.strictObject({
  title: v.pipe(Text, v.regex(/^$|\S/, "must not be blank")),
  body: Wording,
  kind: v.optional(v.picklist(KINDS)),
  options: v.optional(v.array(LooseOption)),
  to: v.optional(Person),
  assume: v.optional(Text),
  paths: v.optional(Paths),
  attachments: v.optional(
    v.pipe(v.array(Text), v.maxLength(MOST_ATTACHMENTS, `must be at most ${MOST_ATTACHMENTS} files`)),
  ),
  key: v.optional(QuestionKey),
});

const unlessBlank = (text: string | undefined): string | undefined => text?.trim() ? text : undefined;

function readOption(given: v.InferOutput<typeof LooseOption>, index: number): Option {
  const { key = "ABCDEFGH"[index] ?? String(index + 1), text, label, ...more } = typeof given === "string"
    ? { text: given }
    : given;
  const [description, tag, preview] = [more.description, more.tag, more.preview].map(unlessBlank);
  return {
    key,
    text: text ?? label ?? "",
    ...tag && { tag },
    ...description && { description },
    ...preview && { preview },
  };
}

function optionProblems({ kind, options = [] }: v.InferOutput<typeof AskedSchema>): Problem[] {
  if (kind === "text") {
    return options.length === 0 ? [] : [{ path: ["options"], text: "must be left out when kind is text" }];
  }
  const read = options.map(readOption);
  const ofEach = options.flatMap((option, index) =>
    [
      typeof option === "object" && option.text !== undefined && option.label !== undefined &&
      "must have text or label, not both",
      read[index]!.text.trim() === "" && "must have a text or a label that is not blank",
      kind === "many" && /[,\s]/.test(read[index]!.key) && "must have a key without commas or spaces",
    ].flatMap((text) => text ? [{ path: ["options", index], text }] : [])
  );
  const hint = options.length === 0 ? "; for a free answer, set kind to text" : "";
  return [
    ...ofEach,
    ...optionListProblems(read, MAX_OPTIONS).map((text) => ({ path: ["options"], text: text + hint })),
  ];
}

/** The keys that `assume` names, in the options' order; undefined if one of them is no option's. */
function assumedKeys(draft: Pick<Draft, "kind" | "options">, assume: string): string | undefined {
  const keys = keysOf(draft, assume).map((key) => matchKey(draft.options, key.trim()));
  const known = withoutX(draft.options).map(({ key }) => key).filter((key) => keys.includes(key));
  return known.length === new Set(keys).size ? known.join(",") : undefined;
}

function readDraft(question: unknown): { draft?: ReadDraft; problems: Problem[] } {
  const { output, problems } = validate(AskedSchema, question);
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

/** Refuses with every problem of every question. */
export function readDrafts(document: unknown): ReadDraft[] {
  const questions = Array.isArray(document) ? document : [document];
  if (questions.length > MAX_QUESTIONS_PER_ASK) {
    throw new Refusal(
      `${questions.length} questions are more than the limit of ${MAX_QUESTIONS_PER_ASK} at once`,
    );
  }
  const read = questions.map((question) => isObject(question) ? readDraft(question) : undefined);
  const problems = read.flatMap((each, index) => {
    const prefix = Array.isArray(document) ? [index] : [];
    return each?.problems.map(({ path, text }) => ({ path: [...prefix, ...path], text })) ??
      [{ path: prefix.length ? prefix : ["stdin"], text: "must be an object with a title and options" }];
  });
  if (problems.length > 0) throw new Refusal(formatProblems(problems), { code: "invalid-input" });
  return read.map((each) => each!.draft!);
}
