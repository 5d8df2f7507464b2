// Applies the redaction patterns that a repository defines in .abcd/config/pii.json. They are RE2 regular
// expressions. If any pattern cannot be applied, the command refuses, so that nothing is recorded unredacted.
import { RE2JS, RE2JSException } from "re2js";
import {
  type Credential,
  type Files,
  isObject,
  mergeCredentials,
  problemsOf,
  Refusal,
  v,
} from "../../../lib/api.ts";
import { plainLine } from "../render.ts";
import type { RedactionRule } from "./personal_details.ts";
import type { SecretScanner } from "./redact.ts";

/** The budget for all matching in one run, counted as a pattern's size times the characters searched. */
const MAX_MATCH_STEPS = 500_000_000;
const MAX_PATTERNS = 500;

/**
 * An object whose member names may be in any letter case. The file's format comes from a Go program, and Go
 * reads JSON that way.
 */
const caseInsensitiveObject = <Entries extends v.ObjectEntries>(entries: Entries) =>
  v.pipe(
    v.custom<object>(isObject, "must be an object"),
    v.transform((value) =>
      Object.fromEntries(Object.entries(value).map(([key, member]) => [key.toLowerCase(), member]))
    ),
    v.object(entries),
  );

const PatternFile = caseInsensitiveObject({
  patterns: v.nullish(v.custom<object>(isObject, "must be an object")),
});
const PatternEntry = caseInsensitiveObject({
  regex: v.nullish(v.pipe(v.string(), v.maxLength(10_000))),
  case_insensitive: v.nullish(v.boolean()),
});

function patternError(path: string, problems: readonly string[]): Refusal {
  return new Refusal(problems.map((problem) => `${path}: ${problem}`), {
    code: "redaction-patterns",
    hint: "Nothing is recorded without these patterns. Fix the file, then run this again.",
  });
}

/** Reads and compiles the file's patterns, by name. Throws one error that lists every invalid pattern. */
function readPatterns(files: Files, path: string): Map<string, RE2JS> {
  const settings = files.readJson(path);
  const problems = problemsOf(PatternFile, settings);
  if (settings === undefined) throw patternError(path, ["is a link to a file that does not exist"]);
  if (problems.length > 0) throw patternError(path, problems);
  const entries = Object.entries(v.parse(PatternFile, settings).patterns ?? {});
  const patterns = new Map<string, RE2JS>();
  if (entries.length > MAX_PATTERNS) throw patternError(path, [`patterns must hold at most ${MAX_PATTERNS}`]);
  for (const [key, entry] of entries) {
    const name = `patterns.${plainLine(key)}`;
    const entryProblems = problemsOf(PatternEntry, entry);
    problems.push(...entryProblems.map((problem) => `${name}: ${problem}`));
    if (entryProblems.length > 0) continue;
    const { regex, case_insensitive } = v.parse(PatternEntry, entry);
    try {
      // An entry with no expression only sets the severity of a built-in pattern.
      if (regex) patterns.set(key, RE2JS.compile(regex, case_insensitive ? RE2JS.CASE_INSENSITIVE : 0));
    } catch (error) {
      if (!(error instanceof RE2JSException)) throw error;
      problems.push(`${name}: regex is not RE2: ${plainLine(error.message).slice(0, 200)}`);
    }
  }
  if (problems.length > 0) throw patternError(path, problems);
  return patterns;
}

/** Returns an array with a 1 at each offset of the text that one of the spans covers. */
function coverage(text: string, spans: readonly Credential[]): Uint8Array {
  const covered = new Uint8Array(text.length);
  for (const { start, end } of spans) covered.fill(1, start, end);
  return covered;
}

function spansOf(text: string, pattern: RegExp, kind: string): Credential[] {
  return Array.from(
    text.matchAll(pattern),
    (match) => ({ kind, start: match.index, end: match.index + match[0].length }),
  );
}

function overlaps({ start, end }: Credential, covered: Uint8Array): boolean {
  return covered.subarray(start, end).includes(1);
}

function isInside({ start, end }: Credential, covered: Uint8Array): boolean {
  return !covered.subarray(start, end).includes(0);
}

/**
 * Returns a function that finds the patterns' matches, one line at a time. All its calls share one budget.
 */
function createMatcher(patterns: Map<string, RE2JS>, path: string): (text: string) => Credential[] {
  let stepsLeft = MAX_MATCH_STEPS;
  return (text) => {
    const matches: Credential[] = [];
    for (const [key, pattern] of patterns) {
      const kind = `a match of the pattern ${plainLine(key)}`;
      for (const { index: lineStart, 0: line } of text.matchAll(/[^\r\n]+/g)) {
        const matcher = pattern.matcher(line);
        for (let offset = 0; offset < line.length; offset = matcher.end()) {
          // A search cannot be interrupted, so its worst case is charged before it starts.
          stepsLeft -= pattern.programSize() * (line.length - offset);
          if (stepsLeft < 0) {
            throw patternError(path, [`patterns.${plainLine(key)} takes too long on this much text`]);
          }
          if (!matcher.find()) break;
          matches.push({ kind, start: lineStart + matcher.start(), end: lineStart + matcher.end() });
        }
      }
    }
    return matches;
  };
}

/**
 * Returns a scanner that finds what `builtIn` finds, and also the matches of the patterns in
 * the file at `path`.
 */
export function withCustomPatterns(
  files: Files,
  path: string,
  builtIn: SecretScanner,
  rules: readonly RedactionRule[],
): SecretScanner {
  const findMatches = createMatcher(readPatterns(files, path), path);
  return (text) => {
    const placeholders = coverage(text, spansOf(text, /\[redacted-[a-z]+\]/g, ""));
    const matches = findMatches(text).filter((match) => !isInside(match, placeholders));
    if (matches.length === 0) return builtIn(text);

    // If a match is only part of a personal detail such as an email address, the rest would no longer be
    // recognised afterwards. The whole detail is therefore removed with it.
    const matched = coverage(text, matches);
    const applicableRules = rules.filter(({ mayMatch }) => mayMatch(text));
    const details = applicableRules.flatMap(({ pattern, kind }) => spansOf(text, pattern(), kind));
    const overlappedDetails = details.filter((detail) => overlaps(detail, matched));
    return mergeCredentials([...builtIn(text), ...matches, ...overlappedDetails]);
  };
}
