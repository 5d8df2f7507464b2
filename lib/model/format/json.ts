// Reads, writes and compares JSON. Reading is stricter than `JSON.parse`: it refuses repeated member names and input
// beyond idd's limits, and says what is wrong without quoting the text.
import { printParseErrorCode, visit } from "jsonc-parser";
import { JSON_VALUES, NESTING } from "../../limits.ts";
import { quoteKey } from "./problems.ts";

const MAX_REPEATS_NAMED = 10;

/** Says what is wrong with some content. The message is worded to follow the name of the file or input. */
export class Unreadable extends Error {}

const strictUtf8 = new TextDecoder("utf-8", { fatal: true });

export function decodeText(bytes: Uint8Array): string {
  try {
    return strictUtf8.decode(bytes);
  } catch {
    throw new Unreadable("is not UTF-8 text; save it as UTF-8");
  }
}

/**
 * Counts the members of all objects in a text, and checks the limits. It runs before the parser, which would spend
 * memory on every open bracket.
 */
function scanMembers(text: string): number {
  let depth = 0;
  let members = 0;
  let values = 0;
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (char === '"') at = endOfString(text, at);
    else if (char === ":") members++;
    else if (char === ",") values++;
    else if (char === "]" || char === "}") depth--;
    else if (char === "[" || char === "{") {
      values++;
      depth++;
      if (depth > NESTING) throw new Unreadable(`is nested deeper than the limit of ${NESTING} levels`);
    }
  }
  if (values > JSON_VALUES) {
    throw new Unreadable(`holds more than the limit of ${JSON_VALUES / 1e6} million values`);
  }
  return members;
}

/** Counts the members of all objects in a parsed value. It has fewer than its text if a name was repeated. */
function countMembers(value: unknown): number {
  if (typeof value !== "object" || value === null) return 0;
  const inner = Array.isArray(value) ? value : Object.values(value);
  let members = inner === value ? 0 : inner.length;
  for (let index = 0; index < inner.length; index++) members += countMembers(inner[index]);
  return members;
}

/** Names the first few members that occur twice in one object of a valid JSON text. */
function repeatedMembers(text: string): string {
  const open: Set<string>[] = [];
  const repeats: string[] = [];
  visit(text, {
    onObjectBegin: () => void open.push(new Set()),
    onObjectEnd: () => open.pop(),
    onObjectProperty(name, _offset, _length, line) {
      const names = open.at(-1)!;
      if (names.has(name) && repeats.length <= MAX_REPEATS_NAMED) {
        repeats.push(`${quoteKey(name)} on line ${line + 1}`);
      }
      names.add(name);
    },
  });
  return repeats.slice(0, MAX_REPEATS_NAMED).join(", ") +
    (repeats.length > MAX_REPEATS_NAMED ? " and more" : "");
}

/** Returns the position of the quote that closes the string at `start`. */
function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end !== -1; end = text.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (text[end - 1 - backslashes] === "\\") backslashes++;
    if (backslashes % 2 === 0) return end;
  }
  return text.length;
}

/**
 * Parses JSON, or throws `Unreadable`. A merge by hand can leave an object that repeats a name, and that is refused
 * because `JSON.parse` would silently keep only the last.
 */
export function parseJson(text: string): unknown {
  const members = scanMembers(text);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    refuseSyntax(text);
  }
  if (countMembers(value) === members) return value;
  throw new Unreadable(`repeats a member's name within one object: ${repeatedMembers(text)}`);
}

const SYNTAX_PROBLEMS: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  PropertyNameExpected: "expected a name in double quotes",
  ValueExpected: "expected a value",
  ColonExpected: "expected ':'",
  CommaExpected: "expected ','",
  CloseBraceExpected: "expected '}'",
  CloseBracketExpected: "expected ']'",
  EndOfFileExpected: "more follows the end of the value",
  InvalidCommentToken: "a comment",
  UnexpectedEndOfComment: "a comment",
  UnexpectedEndOfString: "a string is not closed",
  UnexpectedEndOfNumber: "an unfinished number",
  InvalidUnicode: "an invalid \\u escape",
  InvalidEscapeCharacter: "an invalid escape",
  InvalidCharacter: "a control character in a string",
};

function shownCharacter(character: string): string {
  const code = character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
  return /[!-~]/.test(character) ? `'${character}'` : `U+${code}`;
}

/**
 * Throws an error that says why a text is not JSON. The error of `JSON.parse` is not used, because it differs
 * between runtimes and quotes the text, which may hold a credential.
 */
function refuseSyntax(text: string): never {
  const refuse = (problem: string): never => {
    throw new Unreadable(`is not JSON: ${problem}`);
  };
  if (text.trim() === "") refuse("it is empty");
  if (/^<{7} /m.test(text)) refuse("it holds git's conflict markers");
  if (text.includes("\0")) refuse("it holds NUL bytes, as UTF-16 does; save it as UTF-8");
  visit(text, {
    onError(code, offset, _length, line) {
      const problem = SYNTAX_PROBLEMS[printParseErrorCode(code)];
      refuse(`${problem ?? `unexpected ${shownCharacter(text.charAt(offset))}`} on line ${line + 1}`);
    },
  }, { disallowComments: true });
  return refuse("its syntax is wrong");
}

/** Formats a value as all of a questionnaire's files are written. */
export function formatJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Returns the same text for equal values, whatever the order of their members. */
export function sortedJson(value: unknown): string {
  const sorted = (object: object) => Object.entries(object).sort(([a], [b]) => a < b ? -1 : 1);
  return JSON.stringify(value, (_, each) => isObject(each) ? Object.fromEntries(sorted(each)) : each);
}

/** Whether two JSON values are equal, whatever the order of their members. */
export function sameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a)) {
    return Array.isArray(b) && a.length === b.length && a.every((item, index) => sameJson(item, b[index]));
  }
  if (!isObject(a) || !isObject(b)) return false;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length &&
    keys.every((key) => Object.hasOwn(b, key) && sameJson(a[key], b[key]));
}

/** Calls `onString` with every string in a JSON value, member names included, and the path to it. */
export function forEachString(
  value: unknown,
  onString: (text: string, path: string) => void,
  path = "",
): void {
  if (typeof value === "string") onString(value, path);
  else if (Array.isArray(value)) {
    value.forEach((item, index) => forEachString(item, onString, `${path}[${index}]`));
  } else if (isObject(value)) {
    for (const [key, member] of Object.entries(value)) {
      onString(key, path);
      forEachString(member, onString, path === "" ? key : `${path}.${key}`);
    }
  }
}
