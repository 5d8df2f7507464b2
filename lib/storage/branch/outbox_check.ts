// An outbox holds operations that an agent made inside a sandbox, where the git folder is read-only. The agent, or a
// commit, could put any file there. So this module accepts only well-formed operations that an agent may perform, and
// never one that speaks for a person, such as an answer.
import * as v from "valibot";
import { Failure } from "../../errors.ts";
import { dirname, relative } from "../../host/path.ts";
import { IMAGE_BYTES } from "../../limits.ts";
import { AnswerSchema, AuthorSchema, fileProblems } from "../../model/format/check_file.ts";
import { filesToWrite, NO_RECORDS, toJson } from "../../model/format/files.ts";
import { isObject } from "../../model/format/json.ts";
import { problemsOf } from "../../model/format/problems.ts";
import { type Delta, sideOf } from "../../model/merge/delta.ts";
import type { Operation } from "../../model/operations/operations.ts";
import { CommentText, Person } from "../../model/records/draft.ts";
import { Digest, SessionId, Text, Time } from "../../model/records/fields.ts";
import { fromBase64, isImagePath } from "../../model/records/images.ts";
import { credentialProblems } from "../../model/text/credentials.ts";
import type { Clone } from "../clone.ts";
import { exists, isOwnedByUser, readState } from "../files.ts";
import { DATA_PREFIX, findRepository } from "../git/repository.ts";
import { git } from "../git/run.ts";
import type { QueuedOperation } from "./queue.ts";

/** The files that the plumbing commands change, apart from `answer`. */
const AGENTS_FILES = v.picklist(["questions", "history", "status", "claims", "pending"]);
/** The records before or after an edit, by the name of their file. */
const DeltaSide = v.record(v.picklist([...AGENTS_FILES.options, "answers", "conflicts"]), v.unknown());
const commonMembers = { id: v.pipe(v.string(), v.regex(/^[0-9a-f]{16}$/)), actor: AuthorSchema, time: Time };

const EncodedImage = v.pipe(
  v.string(),
  v.maxLength(Math.ceil(IMAGE_BYTES / 3) * 4),
  v.check((text) => text.length % 4 === 0 && /^[A-Za-z0-9+/]+={0,2}$/.test(text), "must be base 64"),
);

const AgentOperation = v.variant("kind", [
  v.strictObject({
    ...commonMembers,
    kind: v.literal("ask"),
    questions: v.pipe(v.array(v.custom(isObject)), v.nonEmpty()),
    replaces: v.optional(Digest),
    unlessAnswered: v.optional(v.literal(true)),
    markdown: v.optional(v.literal(true)),
    quotes: v.optional(v.record(Text, Text)),
    images: v.optional(v.record(v.pipe(v.string(), v.check(isImagePath)), EncodedImage)),
  }),
  v.strictObject({
    ...commonMembers,
    kind: v.literal("comment"),
    item: Digest,
    from: v.literal("agent"),
    text: CommentText,
    to: v.optional(Person),
  }),
  v.strictObject({ ...commonMembers, kind: v.literal("withdraw"), item: Digest, note: v.optional(Text) }),
  v.strictObject({
    ...commonMembers,
    kind: v.literal("done"),
    item: Digest,
    saw: v.optional(AnswerSchema),
    commit: v.optional(v.strictObject({ id: Text, files: v.array(Text) })),
  }),
  v.strictObject({
    ...commonMembers,
    kind: v.literal("wait"),
    session: SessionId,
    ids: v.array(Digest),
    stopped: v.array(Digest),
  }),
  v.strictObject({
    ...commonMembers,
    kind: v.literal("edit"),
    delta: v.strictObject({ before: DeltaSide, after: DeltaSide }),
  }),
], "is not something that an agent does");

/** Returns the records that the operation would store, by the name of their file. */
function recordsStoredBy(operation: Operation): Delta["after"] {
  if (operation.kind === "ask") return { questions: operation.questions };
  return operation.kind === "edit" ? operation.delta.after : {};
}

/** Returns the reasons why the operation may not pass through an outbox. */
export function outboxProblems(operation: Operation): string[] {
  const problems = problemsOf(AgentOperation, operation);
  if (problems.length > 0) return problems;
  const files = recordsStoredBy(operation);
  try {
    const stored = [...filesToWrite(NO_RECORDS, sideOf(files))];
    problems.push(...stored.flatMap(([name, content]) => fileProblems(name, toJson(content))));
    const { answers, conflicts, pending } = sideOf(files);
    if (answers.size + conflicts.length + pending.size > 0) problems.push("holds an answer");
  } catch {
    problems.push("holds malformed records");
  }
  // An image may hold text too, so it is decoded for the search for credentials.
  const encodedImages = operation.kind === "ask" ? operation.images ?? {} : {};
  const images = Object.values(encodedImages).map((image) => new TextDecoder().decode(fromBase64(image)));
  return [...problems, ...credentialProblems({ ...operation, images })];
}

async function isTracked(path: string): Promise<boolean> {
  const repository = findRepository(dirname(path));
  return repository?.top !== undefined &&
    await git(repository, ["ls-files", "--", `:(literal,icase)${relative(repository.top, path)}`]) !== "";
}

/** Returns the reasons not to read a file in an outbox at all, because someone else may have put it there. */
export async function untrustedFileProblems(path: string): Promise<string[]> {
  if (!isOwnedByUser(path, "file")) return ["is a link, or another user's"];
  return await isTracked(path) ? ["is tracked by git"] : [];
}

/** Returns the operation in a file, or the reason why it must stay there, or undefined if another process took it. */
export async function readOutboxFile(
  clone: Clone,
  path: string,
): Promise<QueuedOperation | string | undefined> {
  const [distrust] = await untrustedFileProblems(path);
  if (distrust !== undefined) return exists(path) ? distrust : undefined;
  try {
    const file = readState<QueuedOperation & { clone: unknown }>(path);
    if (file === undefined) return undefined;
    if (file?.clone !== clone.id) return "was not written in this clone";
    const { branch, operation } = file;
    const [problem] = outboxProblems(operation);
    if (!String(branch).startsWith(DATA_PREFIX)) return "names no data branch";
    if (problem !== undefined) return problem;
    // The queue knows an operation by its file's name, and could never remove a misnamed one.
    return path.endsWith(`-${operation.id}.json`)
      ? { path, branch, operation }
      : "is not named after its operation";
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return "is not JSON, or is too large";
  }
}
