// Turns a command's definition into its catalog entry: the plain data that argument parsing, help and
// completion read. The parameters are found by inspecting the command's valibot input schema.
import * as v from "valibot";
import { Digest } from "../model/records/fields.ts";
import { IdPrefix, QuestionOrDecisionId } from "../questions/inputs.ts";
import { kebabCase } from "./spelling.ts";
import type { CatalogEntry, CommandDefinition, Parameter } from "./types.ts";

/** The members of a valibot schema, or of a step in its pipe, that this file inspects. */
interface SchemaNode {
  type: string;
  /** The schema inside `optional` or `nullish`. */
  wrapped?: SchemaNode;
  /** The schema of an array's items. */
  item?: SchemaNode;
  /** The choices of a picklist. */
  options?: readonly unknown[];
  default?: unknown;
  pipe?: readonly SchemaNode[];
  /** The command whose ids Tab offers, on the step that `idsFrom()` adds. */
  idsFrom?: string;
}

/** Schemas whose values are given as JSON on the command line. */
const JSON_TYPES = ["object", "strict_object", "loose_object", "record", "variant", "array"];
const OPTIONAL_TYPES = ["optional", "exact_optional", "nullish"];

function unwrap(schema: SchemaNode): SchemaNode {
  return schema.wrapped ? unwrap(schema.wrapped) : schema;
}

/** Lists a schema and everything that it is built from, outermost first. */
function flattenSchema(schema: SchemaNode | undefined): SchemaNode[] {
  if (schema === undefined) return [];
  return [schema, ...(schema.pipe ?? [schema.wrapped ?? schema.item]).flatMap(flattenSchema)];
}

function descriptionOf(schema: SchemaNode | undefined): string | undefined {
  return schema && (v.getDescription(schema as v.GenericSchema) ?? descriptionOf(schema.wrapped));
}

/** Finds the kind of value that a schema declares, as with `v.title("path")`. */
function titleOf(schema: SchemaNode | undefined): string | undefined {
  return schema && (v.getTitle(schema as v.GenericSchema) ?? titleOf(schema.wrapped ?? schema.item));
}

/**
 * Tells whether a member takes the start of a question's id, or a whole one. A `Digest` can be any hash, so
 * it counts only if the member is named as an id.
 */
function questionIdKind(member: string, parts: readonly unknown[]): string | undefined {
  if (parts.includes(IdPrefix) || parts.includes(QuestionOrDecisionId)) return "question";
  return parts.includes(Digest) && /^id$|Id$/.test(member) ? "whole-question" : undefined;
}

function valueType(schemaType: string): Parameter["type"] {
  if (schemaType === "boolean" || schemaType === "number") return schemaType;
  return JSON_TYPES.includes(schemaType) ? "json" : "string";
}

/** Help does not mention a default that is false, an array, or computed when the command runs. */
function defaultForHelp({ default: value }: SchemaNode): unknown {
  return value === false || Array.isArray(value) || typeof value === "function" ? undefined : value;
}

function describeParameter(member: string, flag: string | undefined, schema: SchemaNode): Parameter {
  const unwrapped = unwrap(schema);
  const singleValue = unwrap(unwrapped.item ?? unwrapped);
  const parts = flattenSchema(schema);
  return {
    member,
    flag,
    type: valueType(singleValue.type),
    required: !OPTIONAL_TYPES.includes(schema.type),
    repeatable: unwrapped.type === "array",
    choices: singleValue.type === "picklist" ? singleValue.options?.map(String) : undefined,
    takes: titleOf(schema) ?? questionIdKind(member, parts),
    idsFrom: parts.find((part) => part.idsFrom)?.idsFrom,
    description: descriptionOf(schema),
    default: defaultForHelp(schema),
  };
}

/**
 * Builds a command's catalog entry. Each input member is a flag, unless it is positional or read from
 * standard input.
 */
export function describeCommand(definition: CommandDefinition, plugin?: string): CatalogEntry {
  const { name, summary, description, section, effect, needs, mcp, guide, examples } = definition;
  const { input: { entries }, positionals = [], flags = {}, stdin } = definition;
  const flagMembers = Object.keys(entries).filter((member) =>
    !positionals.includes(member) && member !== stdin?.member
  );
  return {
    name,
    // Help and MCP tools end the summary with a full stop of their own.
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
      ...positionals.map((member) => describeParameter(member, undefined, entries[member]!)),
      ...flagMembers.map((member) =>
        describeParameter(member, flags[member] ?? kebabCase(member), entries[member]!)
      ),
    ],
    stdin: stdin &&
      { member: stdin.member, description: descriptionOf(entries[stdin.member]), fileFlag: stdin.fileFlag },
  };
}
