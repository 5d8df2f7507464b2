// A command's input as the JSON Schema that a model reads.
import { toJsonSchema } from "@valibot/to-json-schema";
import * as v from "valibot";
import type { CommandDefinition } from "../registry/types.ts";

export interface ToolInputSchema {
  type: "object";
  properties: Record<string, Record<string, unknown>>;
  required?: string[];
  [keyword: string]: unknown;
}

/** Checks that JSON Schema cannot state are left out; the command still makes them. */
export function inputSchemaOf({ input }: Pick<CommandDefinition, "input">): ToolInputSchema {
  const { $schema: _, ...schema } = toJsonSchema(v.strictObject(input.entries), {
    target: "draft-2020-12",
    typeMode: "input",
    errorMode: "ignore",
  });
  return schema as ToolInputSchema;
}
