// Repairs the slips that models and their clients make in a tool's arguments: a list or a number sent as text, null
// or "" for a member that is left out, and members that the client adds. The command's schema then validates the result.
import { isObject, parseJson } from "../model/format/json.ts";

/** The keywords of JSON Schema that say what kind of value is expected. */
export interface JsonSchema {
  type?: string | string[];
  anyOf?: JsonSchema[];
  items?: JsonSchema;
  properties?: Record<string, JsonSchema>;
  required?: string[];
  enum?: unknown[];
  pattern?: string;
  minLength?: number;
}

/** A list in another notation than JSON, or a broken one, must be refused and not stored as one item. */
const LOOKS_LIKE_A_LIST = /^\s*\[\s*["'{][^]*\]\s*$/;

/** Returns the branches of a schema's `anyOf`, or else the schema itself. */
function alternativesOf(schema: JsonSchema): JsonSchema[] {
  return schema.anyOf?.flatMap(alternativesOf) ?? [schema];
}

/** Returns the first alternative of the schema that accepts one of these types. */
function alternativeFor(schema: JsonSchema, ...types: string[]): JsonSchema | undefined {
  return alternativesOf(schema).find(({ type = [] }) => [type].flat().some((each) => types.includes(each)));
}

function parseJsonOrKeep(json: string, original: string): unknown {
  try {
    return parseJson(json);
  } catch {
    return original;
  }
}

/** Reads a text as the list, object, number or boolean that the schema expects. Where text is accepted, it stays text. */
function valueFromText(schema: JsonSchema, text: string): unknown {
  if (alternativeFor(schema, "string")) return text;
  if (!alternativeFor(schema, "array", "object", "number", "integer", "boolean")) return text;
  const parsed = parseJsonOrKeep(alternativeFor(schema, "boolean") ? text.toLowerCase() : text, text);
  if (!alternativeFor(schema, "array") || Array.isArray(parsed)) return parsed;
  return LOOKS_LIKE_A_LIST.test(text) ? text : [text];
}

/** Whether the schema accepts null or the empty string. */
function acceptsEmptyValue(schema: JsonSchema, value: null | ""): boolean {
  const acceptsAnything = alternativesOf(schema).some((each) => each.type === undefined && !each.enum);
  if (acceptsAnything) return true;
  if (value === null) return alternativeFor(schema, "null") !== undefined;
  const text = alternativeFor(schema, "string");
  return text !== undefined && !text.minLength && !text.pattern && !text.enum;
}

/** Whether a value stands for a member that is left out. An installed plugin's schema may give null or "" a meaning. */
function meansAbsent(schema: JsonSchema, value: unknown, isInstalledPlugin: boolean): boolean {
  if (value !== null && value !== "") return false;
  return !isInstalledPlugin || !acceptsEmptyValue(schema, value);
}

/** Drops optional members that are null or "", and parses lists, objects, numbers and booleans that came as text. */
export function repairValue(schema: JsonSchema, given: unknown, isInstalledPlugin: boolean): unknown {
  const value = typeof given === "string" ? valueFromText(schema, given) : given;
  if (Array.isArray(value)) {
    const itemSchema = alternativeFor(schema, "array")?.items;
    if (itemSchema === undefined) return value;
    return value.map((item) => repairValue(itemSchema, item, isInstalledPlugin));
  }
  if (!isObject(value)) return value;

  const { properties = {}, required = [] } = alternativeFor(schema, "object") ?? {};
  const members: [string, unknown][] = [];
  for (const [name, member] of Object.entries(value)) {
    const memberSchema = Object.hasOwn(properties, name) ? properties[name] : undefined;
    if (memberSchema === undefined) {
      members.push([name, member]);
    } else if (required.includes(name) || !meansAbsent(memberSchema, member, isInstalledPlugin)) {
      members.push([name, repairValue(memberSchema, member, isInstalledPlugin)]);
    }
  }
  return Object.fromEntries(members);
}

/**
 * Drops the members that clients add to every tool, such as Gemini CLI's `wait_for_previous`. Those are written with
 * underscores, so a member such as `take_over` is first tried as `takeOver`. Any other unknown member may be a
 * misspelling, and is left for the command to refuse.
 */
export function withoutClientMembers({ properties = {} }: JsonSchema, args: object): Record<string, unknown> {
  const members: [string, unknown][] = [];
  for (const [name, value] of Object.entries(args)) {
    const camelCase = name.replace(/_([a-z])/g, (_, letter) => letter.toUpperCase());
    if (Object.hasOwn(properties, name) || !name.includes("_")) {
      members.push([name, value]);
    } else if (Object.hasOwn(properties, camelCase) && !(camelCase in args)) {
      members.push([camelCase, value]);
    }
  }
  return Object.fromEntries(members);
}
