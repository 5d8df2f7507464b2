// The ids of records. An id is a hash of the record's content, so two clones that ask the same question give it the
// same id. These formulas are part of the stored format (specs/files.md), and must never change.
import { host } from "../../host/mod.ts";
import { storedBody } from "../format/details.ts";
import { withoutX, withX } from "./options.ts";
import { format1Options } from "../format/format_1.ts";
import type { Answer, Draft, Option, Question } from "./types.ts";

/** Returns the SHA-256 of the values as a JSON array. */
export function digestOf(...values: unknown[]): string {
  return host.sha256(JSON.stringify(values));
}

const hashedOptions = (options: readonly Option[]): string[][] =>
  options.map(({ key, text, tag = "" }) => [key, text, tag]);

/** Identifies a branch of a repository. It is part of every question's and thought's id. */
export function branchHash(repositoryId: string, fullRef: string): string {
  return digestOf(repositoryId, fullRef);
}

export function questionId(branchHash: string, draft: Draft): string {
  return digestOf(branchHash, draft.title, storedBody(draft), hashedOptions(withX(format1Options(draft))));
}

/** Whether a stored question's id fits its content. Older questions were hashed without the option X. */
export function hasRightId(question: Question): boolean {
  const { id, branchHash, title, body, options } = question;
  return id === questionId(branchHash, question) ||
    id === digestOf(branchHash, title, body, hashedOptions(withoutX(options)));
}

/** Whether two drafts ask the same. If either has a key, only the keys are compared. */
export function isSameQuestion(a: Draft, b: Draft): boolean {
  if (a.key !== undefined || b.key !== undefined) return a.key === b.key && a.plugin === b.plugin;
  return a.title === b.title && storedBody(a) === storedBody(b) &&
    JSON.stringify(hashedOptions(withX(a.options))) === JSON.stringify(hashedOptions(withX(b.options)));
}

/** Returns a hash that is equal for the drafts that `isSameQuestion` takes to be the same. */
export function questionDigest(draft: Draft): string {
  return draft.key === undefined ? questionId("", draft) : keyDigest(draft.key, draft.plugin);
}

export function keyDigest(key: string, plugin: string | undefined): string {
  return digestOf("key", key, plugin);
}

export function thoughtId(branchHash: string, createdAt: string, text: string): string {
  return digestOf(branchHash, createdAt, text);
}

export function conflictId(questionId: string, { choice, note, time }: Answer): string {
  return digestOf(questionId, choice, note, time);
}

/** Returns enough of an id for a person to type. */
export function shortId(id: string): string {
  return /^[0-9a-f]{64}$/.test(id) ? id.slice(0, 10) : id;
}

/** Returns everything in a JSON value that looks like an id. */
export function digestsIn(value: unknown): string[] {
  return JSON.stringify(value).match(/[0-9a-f]{64}/g) ?? [];
}
