// The patterns that a repository adds to redaction. Whatever cannot be applied refuses the run.
import { RE2JS, RE2JSException } from "re2js";
import {
  type Credential,
  type Files,
  isObject,
  mergeCredentials,
  problemsOf,
  Refusal,
  v,
} from "../../lib/api.ts";
import type { Rule } from "./personal.ts";
import type { Scanner } from "./redact.ts";
import { plainLine } from "./render.ts";

const MOST_STEPS = 500_000_000;
const MOST_PATTERNS = 500;

/** Go, which the file is written for, matches members' names in any letter case. */
const anyCase = <Entries extends v.ObjectEntries>(entries: Entries) =>
  v.pipe(
    v.custom<object>(isObject, "must be an object"),
    v.transform((value) =>
      Object.fromEntries(Object.entries(value).map(([key, member]) => [key.toLowerCase(), member]))
    ),
    v.object(entries),
  );

const Settings = anyCase({ patterns: v.nullish(v.custom<object>(isObject, "must be an object")) });
const Pattern = anyCase({
  regex: v.nullish(v.pipe(v.string(), v.maxLength(10_000))),
  case_insensitive: v.nullish(v.boolean()),
});

function refusal(path: string, problems: readonly string[]): Refusal {
  return new Refusal(problems.map((problem) => `${path}: ${problem}`), {
    code: "redaction-patterns",
    hint: "Nothing is recorded without these patterns. Mend the file, then run this again.",
  });
}

function readPatterns(files: Files, path: string): Map<string, RE2JS> {
  const settings = files.readJson(path);
  const problems = problemsOf(Settings, settings);
  if (settings === undefined) throw refusal(path, ["is a link to nothing"]);
  if (problems.length > 0) throw refusal(path, problems);
  const entries = Object.entries(v.parse(Settings, settings).patterns ?? {});
  const patterns = new Map<string, RE2JS>();
  if (entries.length > MOST_PATTERNS) throw refusal(path, [`patterns must hold at most ${MOST_PATTERNS}`]);
  for (const [key, entry] of entries) {
    const name = `patterns.${plainLine(key)}`;
    const faults = problemsOf(Pattern, entry);
    problems.push(...faults.map((fault) => `${name}: ${fault}`));
    if (faults.length > 0) continue;
    const { regex, case_insensitive } = v.parse(Pattern, entry);
    try {
      // An entry with no expression only sets the severity of a built-in pattern.
      if (regex) patterns.set(key, RE2JS.compile(regex, case_insensitive ? RE2JS.CASE_INSENSITIVE : 0));
    } catch (error) {
      if (!(error instanceof RE2JSException)) throw error;
      problems.push(`${name}: regex is not RE2: ${plainLine(error.message).slice(0, 200)}`);
    }
  }
  if (problems.length > 0) throw refusal(path, problems);
  return patterns;
}

/** Marks the offsets that the spans cover. */
function coverage(text: string, spans: readonly Credential[]): Uint8Array {
  const covered = new Uint8Array(text.length);
  for (const { start, end } of spans) covered.fill(1, start, end);
  return covered;
}

const spansOf = (text: string, pattern: RegExp, kind: string): Credential[] =>
  Array.from(
    text.matchAll(pattern),
    ({ index, 0: { length } }) => ({ kind, start: index, end: index + length }),
  );

/** A scanner that finds the matches of the file's patterns too, a line at a time. */
export function withOwnPatterns(
  files: Files,
  path: string,
  builtIn: Scanner,
  rules: readonly Rule[],
): Scanner {
  const patterns = readPatterns(files, path);
  let stepsLeft = MOST_STEPS;
  return (text) => {
    const own: Credential[] = [];
    const marks = coverage(text, spansOf(text, /\[redacted-[a-z]+\]/g, ""));
    for (const [key, pattern] of patterns) {
      const kind = `a match of the pattern ${plainLine(key)}`;
      for (const { index, 0: line } of text.matchAll(/[^\r\n]+/g)) {
        for (let matcher = pattern.matcher(line), done = 0; done < line.length; done = matcher.end()) {
          // The most that one search can take, counted beforehand.
          stepsLeft -= pattern.programSize() * (line.length - done);
          if (stepsLeft < 0) {
            throw refusal(path, [`patterns.${plainLine(key)} takes too long on this much text`]);
          }
          if (!matcher.find()) break;
          own.push({ kind, start: index + matcher.start(), end: index + matcher.end() });
        }
      }
    }
    const fresh = own.filter(({ start, end }) => marks.subarray(start, end).includes(0));
    if (fresh.length === 0) return builtIn(text);
    // With a piece cut out, the rest of an address would no longer be recognised, so it goes whole.
    const cut = coverage(text, fresh);
    const broken = rules.filter(({ suspects }) => suspects(text))
      .flatMap(({ pattern, kind }) => spansOf(text, pattern(), kind))
      .filter(({ start, end }) => cut.subarray(start, end).includes(1));
    return mergeCredentials([...builtIn(text), ...fresh, ...broken]);
  };
}
