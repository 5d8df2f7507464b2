// From a command's definition to the plain data that parsing, help and completion read.
import * as v from "valibot";
import type { CatalogEntry, CommandDefinition, Parameter } from "./types.ts";

/** The parts of a valibot schema that say what it takes. */
interface Shape {
  type: string;
  wrapped?: Shape;
  item?: Shape;
  options?: readonly unknown[];
  default?: unknown;
  pipe?: readonly Shape[];
  requirement?: { source?: string };
}

const JSON_TYPES = ["object", "strict_object", "loose_object", "record", "variant", "array"];

export const kebabCase = (member: string): string =>
  member.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

const unwrap = (shape: Shape): Shape => shape.wrapped ? unwrap(shape.wrapped) : shape;

function descriptionOf(shape: Shape | undefined): string | undefined {
  return shape && (v.getDescription(shape as v.GenericSchema) ?? descriptionOf(shape.wrapped));
}

/** `v.title("path")` says what a member's value is. */
function titleOf(shape: Shape | undefined): string | undefined {
  return shape && (v.getTitle(shape as v.GenericSchema) ?? titleOf(shape.wrapped ?? shape.item));
}

const patternsOf = (shape: Shape): (string | undefined)[] =>
  shape.pipe?.flatMap(patternsOf) ?? [shape.requirement?.source];

/** `IdPrefix` and `Digest` are known by their patterns, which survive being wrapped and described. */
function questionKind(member: string, value: Shape): string | undefined {
  const patterns = patternsOf(value);
  if (patterns.includes("^[0-9a-fA-F]{4,64}$")) return "question";
  return patterns.includes("^[0-9a-f]{64}$") && /^id$|Id$/.test(member) ? "whole-question" : undefined;
}

function parameterOf(member: string, flag: string | undefined, shape: Shape): Parameter {
  const inner = unwrap(shape), value = unwrap(inner.item ?? inner);
  const { type } = value;
  const isEmptyDefault = shape.default === false || Array.isArray(shape.default) ||
    typeof shape.default === "function";
  return {
    member,
    flag,
    type: type === "boolean" || type === "number" ? type : JSON_TYPES.includes(type) ? "json" : "string",
    required: !["optional", "exact_optional", "nullish"].includes(shape.type),
    repeatable: inner.type === "array",
    choices: type === "picklist" ? value.options?.map(String) : undefined,
    takes: titleOf(shape) ?? questionKind(member, value),
    description: descriptionOf(shape),
    default: isEmptyDefault ? undefined : shape.default,
  };
}

export function describeCommand(definition: CommandDefinition, plugin?: string): CatalogEntry {
  const { name, summary, description, section, effect, needs, mcp, examples } = definition;
  const { input: { entries }, positionals = [], flags = {}, stdin } = definition;
  const flagged = Object.keys(entries).filter((member) =>
    !positionals.includes(member) && member !== stdin?.member
  );
  return {
    // Help and tools end it with a full stop of their own.
    ...{
      name,
      summary: summary.replace(/\.$/, ""),
      description,
      section,
      effect,
      needs,
      mcp,
      plugin,
      examples,
    },
    parameters: [
      ...positionals.map((member) => parameterOf(member, undefined, entries[member]!)),
      ...flagged.map((member) => parameterOf(member, flags[member] ?? kebabCase(member), entries[member]!)),
    ],
    stdin: stdin &&
      { member: stdin.member, description: descriptionOf(entries[stdin.member]), fileFlag: stdin.fileFlag },
  };
}
