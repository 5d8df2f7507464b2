// Checks the content of one stored file against its format, and lists every problem. check_links.ts has the rules
// that involve several files.
import { AMENDMENTS } from "../amendments/amendment.ts";
import * as v from "valibot";
import { PROBLEMS_LISTED } from "../../limits.ts";
import { referenceTo } from "./details.ts";
import { Commenter, DetailsSchema, DraftSchema } from "../records/draft.ts";
import { ClaimKind, Digest, SessionId, Text, Time } from "../records/fields.ts";
import { DETAILS_FILE, FORMAT_FILE } from "./files.ts";
import { NEWEST_FORMAT } from "./format.ts";
import { conflictId, hasRightId, thoughtId } from "../records/ids.ts";
import { isObject } from "./json.ts";
import { problemsOf, quoteKey, TOO_MANY } from "./problems.ts";
import type { Conflict, HistoryEntry, Question, Thought } from "../records/types.ts";

const PageSchema = v.strictObject({ title: Text, url: v.nullable(Text), branchHash: Digest });
const QuestionSchema = v.strictObject({
  id: Digest,
  branchHash: Digest,
  ...DraftSchema.entries,
  createdAt: Time,
});
export const AnswerSchema = v.strictObject({ choice: v.string(), note: v.string(), time: Time });
const HistoryEntrySchema = v.strictObject({
  questionId: Digest,
  question: QuestionSchema,
  replacedBy: Digest,
  time: Time,
});
const ConflictSchema = v.object({ id: Digest, questionId: Digest, ...AnswerSchema.entries });
const ThoughtSchema = v.strictObject({ id: Digest, branchHash: Digest, text: Text, createdAt: Time });
const StatusSchema = v.strictObject({ blocked: v.boolean(), updatedAt: Time });
const ClaimSchema = v.strictObject({ sessionId: SessionId, claimedAt: Time, heartbeatAt: v.optional(Time) });
const ClaimKey = v.pipe(
  v.string(),
  v.regex(new RegExp(`^(${ClaimKind.options.join("|")}):[0-9a-f]{64}$`), "must be <kind>:<item-id>"),
);
export const AuthorSchema = v.object({
  session: v.optional(SessionId),
  clientSession: v.optional(SessionId),
  tool: v.optional(Text),
  user: v.optional(Text),
  id: v.optional(Text),
  issuer: v.optional(Text),
  branch: v.optional(Text),
});
// `v.record` would pass an array, and skip a session that is named `__proto__`.
const WaitingSchema = v.custom(
  (waiting) =>
    isObject(waiting) &&
    Object.entries(waiting).every(([id, time]) => v.is(SessionId, id) && v.is(Time, time)),
  "must be an object of times by session id",
);
const CommentSchema = v.object({
  id: Text,
  from: Commenter,
  by: AuthorSchema,
  text: v.string(),
  to: v.optional(Text),
  time: Time,
});
const ActivitySchema = v.object({
  askedBy: v.optional(AuthorSchema),
  answeredBy: v.optional(AuthorSchema),
  reportedBy: v.optional(AuthorSchema),
  markdown: v.optional(v.literal(true)),
  batch: v.optional(Text),
  quotes: v.optional(v.record(Text, Text)),
  comments: v.optional(v.array(CommentSchema)),
  handledAt: v.optional(Time),
  withdrawnAt: v.optional(Time),
  withdrawalNote: v.optional(Text),
  dismissedAt: v.optional(Time),
  commits: v.optional(v.array(Text)),
  changed: v.optional(v.array(Text)),
  standing: v.optional(v.literal(true)),
  dismisses: v.optional(Digest),
  givenAt: v.optional(Time),
  corrects: v.optional(Digest),
  waiting: v.optional(WaitingSchema),
  home: v.optional(Text),
});
const CollectionRecordSchema = v.object({ id: Text });

type Check = (value: unknown) => string[];

/** Checks each record, and stops once there are more problems than can be listed. */
function problemsOfEach<T>(records: readonly T[], check: (record: T, index: number) => string[]): string[] {
  const problems: string[] = [];
  for (let index = 0; index < records.length; index++) {
    for (const problem of check(records[index]!, index)) {
      if (problems.length === PROBLEMS_LISTED) return [...problems, TOO_MANY];
      problems.push(problem);
    }
  }
  return problems;
}

/** Makes the check of an array of records. `rules` adds to the schema, and a problem names its record by id. */
function listOf<T>(
  noun: string,
  schema: v.GenericSchema,
  idMember: string,
  rules: (record: T) => string[],
): Check {
  return (list) => {
    if (!Array.isArray(list)) return ["must be a JSON array"];
    const seen = new Set<string>();
    return problemsOfEach(list, (record, index) => {
      const problems = problemsOf(schema, record);
      if (!isObject(record)) return [`${noun} at index ${index}: must be an object`];
      problems.push(...rules(record as T));
      const id = record[idMember];
      if (typeof id !== "string") return problems.map((problem) => `${noun} at index ${index}: ${problem}`);
      if (seen.has(id)) problems.push(`${idMember} is shared with an earlier ${noun}`);
      seen.add(id);
      return problems.map((problem) => `${noun} ${quoteKey(id)}: ${problem}`);
    });
  };
}

/** Makes the check of an object whose members are records. */
function keyedBy(noun: string, key: v.GenericSchema, schema: v.GenericSchema): Check {
  return (object) => {
    if (!isObject(object)) return ["must be a JSON object"];
    return problemsOfEach(Object.entries(object), ([name, record]) =>
      [
        ...problemsOf(key, name).map((problem) => `its name ${problem}`),
        ...(isObject(record) ? problemsOf(schema, record) : ["must be an object"]),
      ].map((problem) => `${noun} ${quoteKey(name)}: ${problem}`));
  };
}

const areStrings = (...values: unknown[]): boolean => values.every((value) => typeof value === "string");

/** Checks the id only if the content can be hashed. The schema reports content that cannot. */
function questionIdProblems(question: Question): string[] {
  const { id, branchHash, title, body, options } = question;
  const hashable = areStrings(id, branchHash, title, body) && Array.isArray(options) &&
    options.every((option) => areStrings(option?.key, option?.text));
  return hashable && !hasRightId(question) ? ["id differs from the hash of its branchHash and content"] : [];
}

function historyProblems({ questionId, question }: HistoryEntry): string[] {
  if (!isObject(question)) return [];
  const problems = questionIdProblems(question).map((problem) => `question.${problem}`);
  return question.id === questionId ? problems : [...problems, "question.id differs from questionId"];
}

function thoughtProblems({ id, branchHash, createdAt, text }: Thought): string[] {
  const wrong = areStrings(id, branchHash, createdAt, text) && id !== thoughtId(branchHash, createdAt, text);
  return wrong ? ["id differs from the digest of its branchHash, createdAt and text"] : [];
}

function conflictProblems(conflict: Conflict): string[] {
  const { id, questionId, choice, note, time } = conflict;
  const wrong = areStrings(id, questionId, choice, note, time) && id !== conflictId(questionId, conflict);
  return wrong ? ["id differs from the digest of its questionId, choice, note and time"] : [];
}

function formatFileProblems(file: unknown): string[] {
  const format = isObject(file) ? file.format : undefined;
  if (!Number.isInteger(format)) return ['must be a JSON object with a whole number "format"'];
  return format as number > NEWEST_FORMAT
    ? [`is in format ${format}, which is newer than this idd: upgrade idd`]
    : [];
}

function detailsProblems(all: unknown): string[] {
  if (!isObject(all)) return ["must be a JSON object"];
  return problemsOfEach(Object.entries(all), ([reference, details]) =>
    [
      ...isObject(details) ? problemsOf(DetailsSchema, details) : ["must be an object"],
      ...referenceTo(details) === reference ? [] : ["its name differs from its digest"],
    ].map((problem) => `details ${quoteKey(reference)}: ${problem}`));
}

/** The check of each of idd's own files, by name. Any other file is a plugin's collection. */
const CHECKS = new Map<string, Check>([
  [FORMAT_FILE, formatFileProblems],
  [DETAILS_FILE, detailsProblems],
  ["page", (page) => isObject(page) ? problemsOf(PageSchema, page) : ["must be a JSON object"]],
  ["questions", listOf("question", QuestionSchema, "id", questionIdProblems)],
  ["history", listOf("entry", HistoryEntrySchema, "questionId", historyProblems)],
  ["answers", keyedBy("answer", v.string(), AnswerSchema)],
  ["pending", keyedBy("answer", v.string(), AnswerSchema)],
  ["conflicts", listOf("conflict", ConflictSchema, "id", conflictProblems)],
  ["thoughts", listOf("thought", ThoughtSchema, "id", thoughtProblems)],
  ["status", keyedBy("session", SessionId, StatusSchema)],
  ["claims", keyedBy("claim", ClaimKey, ClaimSchema)],
  ["activity", keyedBy("item", Digest, ActivitySchema)],
]);

const Texts = v.array(Text);
/** The action may be any text, so that one which a later release adds is ignored and not refused. */
const EffectSchema = v.object({
  action: Text,
  settles: v.optional(Texts),
  note: v.optional(Text),
  paths: v.optional(Texts),
  text: v.optional(Text),
  successor: v.optional(Text),
  evidence: v.optional(Texts),
  question: v.optional(Digest),
});
const AmendmentSchema = v.object({
  id: Text,
  decision: Text,
  ...EffectSchema.entries,
  outcomes: v.optional(v.record(Text, EffectSchema)),
  from: v.picklist(["person", "agent"]),
  by: AuthorSchema,
  time: Time,
  saw: Texts,
});

function collectionProblems(name: string, collection: unknown): string[] {
  if (!isObject(collection) || !Array.isArray(collection[name])) {
    return [`must be a JSON object whose member "${name}" is an array of records`];
  }
  const schema = name === AMENDMENTS ? AmendmentSchema : CollectionRecordSchema;
  return listOf("record", schema, "id", () => [])(collection[name]);
}

/** Lists each way in which the parsed content of `idd/<name>.json` departs from its format. */
export function fileProblems(name: string, content: unknown): string[] {
  return CHECKS.get(name)?.(content) ?? collectionProblems(name, content);
}
