// Converts a command's input schema from valibot to JSON Schema, which is how MCP describes a tool's arguments.
import { toJsonSchema } from "@valibot/to-json-schema";
import * as v from "valibot";
import type { CommandDefinition } from "../registry/types.ts";

/** The JSON Schema of a tool's arguments, which are always an object. */
export interface ToolInputSchema {
  type: "object";
  properties: Record<string, Record<string, unknown>>;
  required?: string[];
  [keyword: string]: unknown;
}

/** Returns a command's input as JSON Schema. Checks that it cannot express are left out; the command still makes them. */
export function inputSchemaOf({ input }: Pick<CommandDefinition, "input">): ToolInputSchema {
  const { $schema: _, ...schema } = toJsonSchema(v.strictObject(input.entries), {
    target: "draft-2020-12",
    typeMode: "input",
    errorMode: "ignore",
  });
  return schema as ToolInputSchema;
}
