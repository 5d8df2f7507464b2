// Validates a value against a valibot schema, and turns valibot's issues into problems: short messages that name the
// member, such as "options[1].key must not be empty".
import * as v from "valibot";
import { PROBLEMS_LISTED } from "../../limits.ts";

type Issue = v.BaseIssue<unknown>;
type Key = string | number;

export interface Problem {
  path: Key[];
  /** What is wrong, worded to follow the member's name. */
  text: string;
}

/** The parts of a schema that lead to the schemas inside it. */
interface Walkable {
  entries?: Record<string, Walkable>;
  item?: Walkable;
  wrapped?: Walkable;
}

const TYPE_NAMES: Record<string, string> = {
  string: "a string",
  number: "a number",
  boolean: "true or false",
  Object: "an object",
  Array: "an array",
};

const pathOf = (issue: Issue): Key[] => issue.path?.map((step) => step.key as Key) ?? [];

/** Words an issue. Valibot's own message repeats the value, which may be long or secret. */
function describeIssue(issue: Issue): string {
  if (issue.path?.at(-1)?.origin === "key") {
    return issue.expected === "never" ? "is not allowed" : "is missing";
  }
  const expected = issue.expected?.replace(/^\((.*)\)$/, "$1") ?? "";
  if (issue.kind === "schema") {
    const kinds = expected.split(" | ").map((type) => TYPE_NAMES[type] ?? type);
    return `must be ${kinds.length > 2 ? `one of ${kinds.join(", ")}` : kinds.join(" or ")}`;
  }
  if (issue.type === "non_empty") return "must not be empty";
  if (issue.type === "integer") return "must be a whole number";
  const bound = expected.replace(/^>=/, "at least ").replace(/^<=/, "at most ");
  if (issue.type.endsWith("length")) return `must have a length of ${bound}`;
  if (issue.type === "regex") return `must match ${expected}`;
  return expected === "" ? `is not a valid ${issue.type.replaceAll("_", " ")}` : `must be ${bound}`;
}

function unwrap(schema: Walkable | undefined): Walkable | undefined {
  return schema?.wrapped ? unwrap(schema.wrapped) : schema;
}

/** Returns all unknown members of the object that an issue is about. Valibot reports only the first. */
function unknownMembers(schema: Walkable, issue: Issue): Key[] {
  const path = pathOf(issue);
  const parent = path.slice(0, -1).reduce(
    (outer, key) => unwrap(outer?.item ?? outer?.entries?.[key]),
    unwrap(schema),
  );
  const known = parent?.entries;
  if (known === undefined) return path.slice(-1);
  return Object.keys(issue.path!.at(-1)!.input as object).filter((key) => !Object.hasOwn(known, key));
}

function problemsOfIssue(schema: Walkable, issue: Issue, prefix: Key[] = []): Problem[] {
  const path = [...prefix, ...pathOf(issue)];
  // A union's fault lies in the one alternative that has the value's type.
  const inner = issue.issues?.filter((alternative) =>
    alternative.path !== undefined || alternative.kind !== "schema"
  );
  if (inner?.length) return inner.flatMap((alternative) => problemsOfIssue({}, alternative, path));
  const last = issue.path?.at(-1);
  if (last?.origin !== "key") return [{ path, text: issue.message }];
  if (Array.isArray(last.input)) return [{ path: path.slice(0, -1), text: "must be an object" }];
  if (issue.expected !== "never") return [{ path, text: issue.message }];
  return unknownMembers(schema, issue).map((key) => ({
    path: [...path.slice(0, -1), key],
    text: issue.message,
  }));
}

export const TOO_MANY = "there are more problems than can be listed";

/**
 * Returns undefined if there are too many issues. Throwing from the message function is the only way to stop
 * valibot.
 */
function parseWithinLimit<Schema extends v.GenericSchema>(
  schema: Schema,
  value: unknown,
): v.SafeParseResult<Schema> | undefined {
  let issues = 0;
  try {
    return v.safeParse(schema, value, {
      message(issue) {
        issues++;
        if (issues > PROBLEMS_LISTED) throw new RangeError(TOO_MANY);
        return describeIssue(issue);
      },
    });
  } catch (error) {
    if (issues <= PROBLEMS_LISTED) throw error;
  }
}

/** Returns the parsed value and its problems. The value can be relied on only if there are none. */
export function validate<Schema extends v.GenericSchema>(
  schema: Schema,
  value: unknown,
): { output: v.InferOutput<Schema>; problems: Problem[] } {
  const whole = parseWithinLimit(schema, value);
  const { output, issues = [] } = whole ??
    v.safeParse(schema, value, { message: describeIssue, abortEarly: true });
  const problems = issues.flatMap((issue) => problemsOfIssue(schema as Walkable, issue));
  if (whole === undefined && problems.length > 0) problems.push({ path: [], text: TOO_MANY });
  return { output, problems };
}

/** Quotes and shortens a key, if it needs it, for a one-line message. */
export function quoteKey(key: string): string {
  if (/^[\w.:-]{1,140}$/.test(key)) return key;
  return JSON.stringify(key.length > 80 ? `${key.slice(0, 80)}…` : key);
}

function formatPath(path: readonly Key[]): string {
  return path.map((key, index) => {
    if (typeof key === "number") return `[${key}]`;
    return index === 0 ? quoteKey(key) : `.${quoteKey(key)}`;
  }).join("");
}

/** Returns one line for each distinct problem. */
export function formatProblems(problems: readonly Problem[]): string[] {
  return [...new Set(problems.map(({ path, text }) => `${formatPath(path)} ${text}`.trimStart()))];
}

/** Returns one line for each way in which a value departs from a schema. */
export function problemsOf(schema: v.GenericSchema, value: unknown): string[] {
  const { problems } = validate(schema, value);
  return problems.length === 0 ? [] : formatProblems(problems);
}
