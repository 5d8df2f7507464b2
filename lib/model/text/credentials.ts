// Finds credentials in text. Records are pushed to a shared branch and stay in its history, so idd refuses to store
// a text that holds one.
import { Refusal } from "../../errors.ts";
import { PATTERNS } from "./credential_patterns.ts";
import { forEachString } from "../format/json.ts";

/** Where a credential lies in a text. */
export interface Credential {
  /** Such as "a GitHub token". */
  kind: string;
  start: number;
  end: number;
}

/** Returns every credential in a text, in order and without overlaps. */
export function findCredentials(text: string): Credential[] {
  const found: Credential[] = [];
  for (const { kind, pattern, isPlaceholder } of PATTERNS.filter(({ literal }) => text.includes(literal))) {
    for (const match of text.matchAll(new RegExp(pattern, "g"))) {
      if (!isPlaceholder(match[0])) {
        found.push({ kind, start: match.index, end: match.index + match[0].length });
      }
    }
  }
  return mergeCredentials(found);
}

/** Sorts credentials by position. Those that overlap become one, of the first one's kind. */
export function mergeCredentials(found: readonly Credential[]): Credential[] {
  const merged: Credential[] = [];
  for (const credential of found.toSorted((a, b) => a.start - b.start)) {
    const previous = merged.at(-1);
    if (previous && credential.start < previous.end) previous.end = Math.max(previous.end, credential.end);
    else merged.push({ ...credential });
  }
  return merged;
}

/** Replaces each credential by `***`. */
export function maskCredentials(text: string): string {
  let masked = "";
  let done = 0;
  for (const { start, end } of findCredentials(text)) {
    masked += `${text.slice(done, start)}***`;
    done = end;
  }
  return masked + text.slice(done);
}

/** Returns a message for each member of a value that holds a credential. It never repeats the credential. */
export function credentialProblems(value: unknown, name = ""): string[] {
  const problems = new Set<string>();
  forEachString(value, (text, path) => {
    for (const kind of new Set(findCredentials(text).map(({ kind }) => kind))) {
      const member = maskCredentials(path) || "a member's name";
      problems.add(`${member} holds ${kind}; records are shared and permanent, so leave it out`);
    }
  }, name);
  return [...problems];
}

/** Throws a `Refusal` if any string in the value holds a credential. The message calls the value `name`. */
export function refuseCredentials(value: unknown, name = ""): void {
  const problems = credentialProblems(value, name);
  if (problems.length > 0) throw new Refusal(problems, { code: "credential" });
}
