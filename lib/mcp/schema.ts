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

/** A document that standard input gives in place of other members is a convenience of the command line alone. */
function isCommandLineOnly({ stdin }: Pick<CommandDefinition, "stdin">, member: string): boolean {
  return stdin?.member === member && Array.isArray(stdin.unless) && stdin.unless.length > 0;
}

/** Checks that JSON Schema cannot state are left out; the command still makes them. */
export function inputSchemaOf(definition: Pick<CommandDefinition, "input" | "stdin">): ToolInputSchema {
  const entries = Object.entries(definition.input.entries).filter(([member]) =>
    !isCommandLineOnly(definition, member)
  );
  const { $schema: _, required, ...schema } = toJsonSchema(v.strictObject(Object.fromEntries(entries)), {
    target: "draft-2020-12",
    typeMode: "input",
    errorMode: "ignore",
    overrideSchema({ jsonSchema }) {
      const { default: value, ...rest } = jsonSchema;
      // Every model assumes these defaults, and each word of a schema costs it context.
      return value === false || (Array.isArray(value) && value.length === 0) ? rest : undefined;
    },
  });
  return { ...schema, ...required?.length ? { required } : {} } as ToolInputSchema;
}
