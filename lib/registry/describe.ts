// From a command's definition to the plain data that parsing, help and completion read.
import * as v from "valibot";
import { Digest } from "../model/fields.ts";
import { IdPrefix } from "../service/inputs.ts";
import { kebabCase } from "./spelling.ts";
import type { CatalogEntry, CommandDefinition, Parameter } from "./types.ts";

/** The parts of a valibot schema that say what it takes. */
interface Shape {
  type: string;
  wrapped?: Shape;
  item?: Shape;
  options?: readonly unknown[];
  default?: unknown;
  pipe?: readonly Shape[];
  /** On the action that `idsFrom` adds. */
  idsFrom?: string;
}

const JSON_TYPES = ["object", "strict_object", "loose_object", "record", "variant", "array"];

const unwrap = (shape: Shape): Shape => shape.wrapped ? unwrap(shape.wrapped) : shape;

/** A schema with all that it is built from, outermost first: what it wraps, its item, and the steps of its pipe. */
function partsOf(shape: Shape | undefined): Shape[] {
  if (shape === undefined) return [];
  return [shape, ...(shape.pipe ?? [shape.wrapped ?? shape.item]).flatMap(partsOf)];
}

function descriptionOf(shape: Shape | undefined): string | undefined {
  return shape && (v.getDescription(shape as v.GenericSchema) ?? descriptionOf(shape.wrapped));
}

/** `v.title("path")` says what a member's value is. */
function titleOf(shape: Shape | undefined): string | undefined {
  return shape && (v.getTitle(shape as v.GenericSchema) ?? titleOf(shape.wrapped ?? shape.item));
}

/** A `Digest` may be any hash, so it counts only in a member that is named as an id. */
function questionKind(member: string, parts: readonly unknown[]): string | undefined {
  if (parts.includes(IdPrefix)) return "question";
  return parts.includes(Digest) && /^id$|Id$/.test(member) ? "whole-question" : undefined;
}

function parameterOf(member: string, flag: string | undefined, shape: Shape): Parameter {
  const inner = unwrap(shape);
  const value = unwrap(inner.item ?? inner);
  const { type } = value;
  const parts = partsOf(shape);
  const isEmptyDefault = shape.default === false || Array.isArray(shape.default) ||
    typeof shape.default === "function";
  return {
    member,
    flag,
    type: type === "boolean" || type === "number" ? type : JSON_TYPES.includes(type) ? "json" : "string",
    required: !["optional", "exact_optional", "nullish"].includes(shape.type),
    repeatable: inner.type === "array",
    choices: type === "picklist" ? value.options?.map(String) : undefined,
    takes: titleOf(shape) ?? questionKind(member, parts),
    idsFrom: parts.find((part) => part.idsFrom)?.idsFrom,
    description: descriptionOf(shape),
    default: isEmptyDefault ? undefined : shape.default,
  };
}

export function describeCommand(definition: CommandDefinition, plugin?: string): CatalogEntry {
  const { name, summary, description, section, effect, needs, mcp, guide, examples } = definition;
  const { input: { entries }, positionals = [], flags = {}, stdin } = definition;
  const flagged = Object.keys(entries).filter((member) =>
    !positionals.includes(member) && member !== stdin?.member
  );
  return {
    name,
    // Help and tools end it with a full stop of their own.
    summary: summary.replace(/\.$/, ""),
    description,
    section,
    effect,
    needs,
    mcp,
    guide,
    plugin,
    examples,
    parameters: [
      ...positionals.map((member) => parameterOf(member, undefined, entries[member]!)),
      ...flagged.map((member) => parameterOf(member, flags[member] ?? kebabCase(member), entries[member]!)),
    ],
    stdin: stdin &&
      { member: stdin.member, description: descriptionOf(entries[stdin.member]), fileFlag: stdin.fileFlag },
  };
}
