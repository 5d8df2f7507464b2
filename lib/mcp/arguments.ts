// A tool's arguments as the model meant them. The command's own schema then validates the result.
import { isObject, parseJson } from "../model/format/json.ts";

/** The keywords of JSON Schema that say what a value is. */
export interface Schema {
  type?: string | string[];
  anyOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  enum?: unknown[];
  pattern?: string;
  minLength?: number;
}

const alternativesOf = (schema: Schema): Schema[] => schema.anyOf?.flatMap(alternativesOf) ?? [schema];

const asType = (schema: Schema, ...types: string[]): Schema | undefined =>
  alternativesOf(schema).find(({ type }) => [type].flat().some((each) => types.includes(each!)));

/** A list in another notation than JSON, or a broken one, must be refused and not stored as one item. */
const LOOKS_LIKE_A_LIST = /^\s*\[\s*["'{][^]*\]\s*$/;

/** Where text is due it stays text, even if it reads as JSON. */
function fromText(schema: Schema, text: string): unknown {
  if (asType(schema, "string") || !asType(schema, "array", "object", "number", "integer", "boolean")) {
    return text;
  }
  let parsed: unknown;
  try {
    parsed = parseJson(asType(schema, "boolean") ? text.toLowerCase() : text);
  } catch {
    parsed = text;
  }
  if (!asType(schema, "array") || Array.isArray(parsed)) return parsed;
  return LOOKS_LIKE_A_LIST.test(text) ? text : [text];
}

/** An outside plugin may give null or "" a meaning, so there they count as absent only if its schema refuses them. */
function isAbsent(schema: Schema, value: unknown, isOutside: boolean): boolean {
  if (value !== null && value !== "") return false;
  if (!isOutside) return true;
  if (alternativesOf(schema).some(({ type, enum: choices }) => type === undefined && !choices)) return false;
  const fitting = asType(schema, value === null ? "null" : "string");
  return !fitting || (value === "" && Boolean(fitting.minLength || fitting.pattern || fitting.enum));
}

/** Drops optional members that are null or "", and reads lists, objects, numbers and booleans that came as text. */
export function asMeant(schema: Schema, given: unknown, isOutside: boolean): unknown {
  const value = typeof given === "string" ? fromText(schema, given) : given;
  if (Array.isArray(value)) {
    const items = asType(schema, "array")?.items;
    return items === undefined ? value : value.map((item) => asMeant(items, item, isOutside));
  }
  if (!isObject(value)) return value;
  const { properties = {}, required = [] } = asType(schema, "object") ?? {};
  return Object.fromEntries(
    Object.entries(value).flatMap(([member, inner]) => {
      if (!Object.hasOwn(properties, member)) return [[member, inner]];
      const isLeftOut = !required.includes(member) && isAbsent(properties[member]!, inner, isOutside);
      return isLeftOut ? [] : [[member, asMeant(properties[member]!, inner, isOutside)]];
    }),
  );
}

/**
 * Clients add members of their own to every tool, such as Gemini CLI's `wait_for_previous`, and write them with
 * underscores. Any other unknown member is left for the command to refuse, as it may be a misspelling.
 */
export function withoutClientMembers({ properties = {} }: Schema, args: object): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(args).flatMap(([member, value]) => {
      if (Object.hasOwn(properties, member) || !member.includes("_")) return [[member, value]];
      const camelCase = member.replace(/_([a-z])/g, (_, letter) => letter.toUpperCase());
      return Object.hasOwn(properties, camelCase) && !(camelCase in args) ? [[camelCase, value]] : [];
    }),
  );
}
