// Taking secrets and personal details out of text that will be committed.
import type { Context } from "../../lib/api.ts";
import type { Verdict } from "./payload.ts";
import type { Rule } from "./personal.ts";

export type Scanner = Context["findCredentials"];

export interface Redacted {
  text: string;
  /** The kind of each span that was replaced. */
  kinds: string[];
}

export function redact(original: string, findCredentials: Scanner, rules: readonly Rule[]): Redacted {
  const kinds: string[] = [];
  let text = "";
  let done = 0;
  // Credentials go first and whole: a personal rule could break one up, and leave the rest unrecognised.
  for (const { kind, start, end } of findCredentials(original)) {
    text += `${original.slice(done, start)}[redacted-secret]`;
    done = end;
    kinds.push(kind);
  }
  text += original.slice(done);
  for (const { kind, replacement, suspects, pattern, spares } of rules) {
    if (!suspects(text)) continue;
    text = text.replace(pattern(), (match) => {
      if (spares?.(match)) return match;
      kinds.push(kind);
      return replacement;
    });
  }
  return { text, kinds };
}

/** Applies `change` to each piece of free text by itself. */
export function mapProse(verdict: Verdict, change: (text: string) => string): Verdict {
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

export function proseOf(verdict: Verdict): string[] {
  const texts: string[] = [];
  mapProse(verdict, (text) => {
    texts.push(text);
    return text;
  });
  return texts;
}
