import * as v from "valibot";
import { Digest, Text } from "./fields.ts";
import { isObject } from "../format/json.ts";
import { X_OPTION } from "./options.ts";
import { quoteKey } from "../format/problems.ts";
import { FORMAT_1_MAX_OPTIONS } from "../format/format_1.ts";

export const KINDS = ["one", "many", "text"] as const;
export const MAX_OPTIONS = 8;

export const OptionSchema = v.strictObject({ key: Text, text: Text, tag: v.optional(Text) });

/** The rules between a question's options. They are applied beside, not after, those for each option. */
export function optionListProblems(list: readonly unknown[], most: number): string[] {
  const options = list.map((option) => isObject(option) ? option : {});
  const problems: string[] = [];
  const last = options.at(-1);
  const endsWithX = last?.key === X_OPTION.key && last.text === X_OPTION.text && last.tag === undefined;
  const own = endsWithX ? options.slice(0, -1) : options;
  if (own.length < 2 || own.length > most) {
    problems.push(
      `must hold two to ${most === MAX_OPTIONS ? "eight" : "four"} options besides X, not ${own.length}`,
    );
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

export const OptionList = v.pipe(
  v.array(OptionSchema),
  v.rawCheck(({ dataset, addIssue }) => {
    if (Array.isArray(dataset.value)) {
      optionListProblems(dataset.value, FORMAT_1_MAX_OPTIONS).forEach((message) => addIssue({ message }));
    }
  }),
);

export const DraftSchema = v.strictObject({ title: Text, body: Text, options: OptionList });

const KEY_LENGTH = 500;

export const QuestionKey = v.pipe(Text, v.maxLength(KEY_LENGTH, `must be at most ${KEY_LENGTH} characters`));

const NAME_LENGTH = 100;
const MOST_PATHS = 50;
const PATH_LENGTH = 500;

function line(length: number): v.GenericSchema<string> {
  return v.pipe(
    v.string(),
    v.regex(/\S/, "must not be blank"),
    v.check((text) => !/\p{Cc}/u.test(text), "must be one line"),
    v.maxLength(length, `must be at most ${length} characters`),
  );
}

export const Person = line(NAME_LENGTH);

const COMMENT_LENGTH = 20_000;

export const CommentText = v.pipe(
  v.string(),
  v.maxLength(COMMENT_LENGTH, `must be at most ${COMMENT_LENGTH} characters`),
);

export const Commenter = v.picklist(["person", "agent"]);

export const Paths = v.pipe(
  v.array(line(PATH_LENGTH)),
  v.maxLength(MOST_PATHS, `must be at most ${MOST_PATHS}; name a folder or a glob instead`),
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
