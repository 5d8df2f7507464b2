import { host } from "../../host/mod.ts";
import { storedBody } from "../format/details.ts";
import { withoutX, withX } from "./options.ts";
import { format1Options } from "../format/format_1.ts";
import type { Answer, Draft, Option, Question } from "./types.ts";

export function digestOf(...values: unknown[]): string {
  return host.sha256(JSON.stringify(values));
}

const triples = (options: readonly Option[]): string[][] =>
  options.map(({ key, text, tag = "" }) => [key, text, tag]);

export function branchHash(repositoryId: string, fullRef: string): string {
  return digestOf(repositoryId, fullRef);
}

export function questionId(branchHash: string, draft: Draft): string {
  return digestOf(branchHash, draft.title, storedBody(draft), triples(withX(format1Options(draft))));
}

/** Older questions were hashed before X was part of the formula. */
export function hasRightId(question: Question): boolean {
  const { id, branchHash, title, body, options } = question;
  return id === questionId(branchHash, question) ||
    id === digestOf(branchHash, title, body, triples(withoutX(options)));
}

/** Whether asking one is asking the other. A key decides alone. */
export function isSameQuestion(a: Draft, b: Draft): boolean {
  if (a.key !== undefined || b.key !== undefined) return a.key === b.key && a.plugin === b.plugin;
  return a.title === b.title && storedBody(a) === storedBody(b) &&
    JSON.stringify(triples(withX(a.options))) === JSON.stringify(triples(withX(b.options)));
}

/** Equal for the drafts that `isSameQuestion` takes for one. */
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

/** Enough of an id for a person to type. */
export function shortId(id: string): string {
  return /^[0-9a-f]{64}$/.test(id) ? id.slice(0, 10) : id;
}

/** The ids that a JSON value may name. */
export function digestsIn(value: unknown): string[] {
  return JSON.stringify(value).match(/[0-9a-f]{64}/g) ?? [];
}
