// The schemas and limits of what a question says, and of the names and comments that go with it. A draft is a
// question that has no id yet.
import * as v from "valibot";
import { Digest, Text } from "./fields.ts";
import { isObject } from "../format/json.ts";
import { X_OPTION } from "./options.ts";
import { quoteKey } from "../format/problems.ts";
import { FORMAT_1_MAX_OPTIONS } from "../format/format_1.ts";

export const KINDS = ["one", "many", "text"] as const;
export const MAX_OPTIONS = 8;

export const OptionSchema = v.strictObject({ key: Text, text: Text, tag: v.optional(Text) });

/**
 * Checks the options as a list: their number, their keys, and X, the "none of the above" option that may end it. The
 * options may be malformed, so that one run reports these problems together with those of each option.
 */
export function optionListProblems(list: readonly unknown[], maxOptions: number): string[] {
  const options = list.map((option) => isObject(option) ? option : {});
  const problems: string[] = [];
  const last = options.at(-1);
  const endsWithX = last?.key === X_OPTION.key && last.text === X_OPTION.text && last.tag === undefined;
  const own = endsWithX ? options.slice(0, -1) : options;
  if (own.length < 2 || own.length > maxOptions) {
    const limit = maxOptions === MAX_OPTIONS ? "eight" : "four";
    problems.push(`must hold two to ${limit} options besides X, not ${own.length}`);
  }
  const seen = new Set<string>();
  for (const { key } of own) {
    if (typeof key !== "string") continue;
    if (key === X_OPTION.key) problems.push(`may use the key X only for the last option, "${X_OPTION.text}"`);
    else if (seen.has(key)) problems.push(`must not repeat the key ${quoteKey(key)}`);
    seen.add(key);
  }
  return problems;
}

/** The options of a question in format 1. */
export const OptionList = v.pipe(
  v.array(OptionSchema),
  v.rawCheck(({ dataset, addIssue }) => {
    if (Array.isArray(dataset.value)) {
      optionListProblems(dataset.value, FORMAT_1_MAX_OPTIONS).forEach((message) => addIssue({ message }));
    }
  }),
);

/** A question in format 1, which is also what the plumbing command `add` takes. */
export const DraftSchema = v.strictObject({ title: Text, body: Text, options: OptionList });

const MAX_KEY_LENGTH = 500;

export const QuestionKey = v.pipe(
  Text,
  v.maxLength(MAX_KEY_LENGTH, `must be at most ${MAX_KEY_LENGTH} characters`),
);

const MAX_NAME_LENGTH = 100;
const MAX_PATHS = 50;
const MAX_PATH_LENGTH = 500;

function singleLine(length: number): v.GenericSchema<string> {
  return v.pipe(
    v.string(),
    v.regex(/\S/, "must not be blank"),
    v.check((text) => !/\p{Cc}/u.test(text), "must be one line"),
    v.maxLength(length, `must be at most ${length} characters`),
  );
}

/** A person's name. */
export const Person = singleLine(MAX_NAME_LENGTH);

const MAX_COMMENT_LENGTH = 20_000;

export const CommentText = v.pipe(
  v.string(),
  v.maxLength(MAX_COMMENT_LENGTH, `must be at most ${MAX_COMMENT_LENGTH} characters`),
);

export const Commenter = v.picklist(["person", "agent"]);

/** The files, folders and globs that a decision governs. */
export const Paths = v.pipe(
  v.array(singleLine(MAX_PATH_LENGTH)),
  v.maxLength(MAX_PATHS, `must be at most ${MAX_PATHS}; name a folder or a glob instead`),
);

const AttachmentSchema = v.strictObject({
  name: Text,
  type: v.picklist(["image/png", "image/jpeg", "image/webp"]),
  bytes: v.number(),
  sha256: Digest,
});

const RichOption = v.strictObject({
  ...OptionSchema.entries,
  description: v.optional(Text),
  preview: v.optional(Text),
});

/** A question's entry in idd/_details.json. */
export const DetailsSchema = v.strictObject({
  plugin: v.optional(Text),
  key: v.optional(QuestionKey),
  data: v.optional(v.unknown()),
  kind: v.optional(v.picklist(KINDS)),
  to: v.optional(Person),
  assume: v.optional(Text),
  paths: v.optional(v.array(Text)),
  attachments: v.optional(v.array(AttachmentSchema)),
  options: v.optional(v.array(RichOption)),
  body: v.optional(v.literal("")),
});
