// Removes secrets and personal details from the text of a verdict, which is going to be committed. Each is
// replaced by a placeholder such as [redacted-email].
import type { Context } from "../../../lib/api.ts";
import type { IdeaVerdict } from "../verdict_document.ts";
import type { RedactionRule } from "./personal_details.ts";

/** Finds the spans of a text that hold secrets, in order and without overlaps. */
export type SecretScanner = Context["findCredentials"];

/** A text after redaction. */
export interface Redacted {
  text: string;
  /** The kind of each span that was replaced. */
  kinds: string[];
}

/** Replaces the secrets that `findSecrets` finds, and then the personal details that the rules match. */
export function redact(
  original: string,
  findSecrets: SecretScanner,
  rules: readonly RedactionRule[],
): Redacted {
  const kinds: string[] = [];
  let text = "";
  let copiedUpTo = 0;
  // Secrets are replaced first. Otherwise a rule could replace part of one, and the rest
  // would not be recognised.
  for (const { kind, start, end } of findSecrets(original)) {
    text += `${original.slice(copiedUpTo, start)}[redacted-secret]`;
    copiedUpTo = end;
    kinds.push(kind);
  }
  text += original.slice(copiedUpTo);
  for (const { kind, replacement, mayMatch: suspects, pattern, isHarmless: spares } of rules) {
    if (!suspects(text)) continue;
    text = text.replace(pattern(), (match) => {
      if (spares?.(match)) return match;
      kinds.push(kind);
      return replacement;
    });
  }
  return { text, kinds };
}

/** Returns a copy of the verdict in which `change` has been applied to each piece of free text. */
export function mapProse(verdict: IdeaVerdict, change: (text: string) => string): IdeaVerdict {
  const { idea, claims, hits, attempts, alternatives } = verdict;
  return {
    ...verdict,
    idea: change(idea),
    claims: claims.map(({ claim, primary_source, status }) => ({
      claim: change(claim),
      primary_source: change(primary_source),
      status,
    })),
    hits: hits.map((hit) => ({ ...hit, note: change(hit.note ?? "") })),
    attempts: attempts.map(({ attempt, outcome }) => ({ attempt: change(attempt), outcome })),
    alternatives: alternatives.map(({ alternative, why_rejected }) => ({
      alternative: change(alternative),
      why_rejected: change(why_rejected),
    })),
  };
}

/** Lists every piece of free text in the verdict. */
export function proseOf(verdict: IdeaVerdict): string[] {
  const texts: string[] = [];
  mapProse(verdict, (text) => {
    texts.push(text);
    return text;
  });
  return texts;
}
