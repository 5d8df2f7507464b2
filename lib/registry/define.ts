// The functions with which commands and plugins are declared. They are part of the public plugin API.
// `defineCommand` and `definePlugin` return their argument unchanged, and exist so that TypeScript checks it.
import * as v from "valibot";
import type { CommandData, CommandDefinition, InputSchema, PluginDefinition } from "./types.ts";

/**
 * The version of the plugin API. It goes up when a change would break plugins written for the previous one.
 */
export const API_VERSION = 1;

/**
 * Describes a command once; parsing, help, `--json`, completion and the MCP tool follow from it.
 *
 * @example
 * ```ts
 * export default defineCommand({
 *   name: "greet",
 *   summary: "Say hello",
 *   effect: "read",
 *   needs: "nothing",
 *   input: v.strictObject({ name: v.string() }),
 *   positionals: ["name"],
 *   examples: [{ about: "Greet the world", argv: ["world"] }],
 *   run: ({ name }) => ({ greeting: `Hello, ${name}` }),
 *   render: ({ greeting }) => greeting,
 * });
 * ```
 */
export function defineCommand<Schema extends InputSchema, Result>(
  definition: CommandDefinition<Schema, Result>,
): CommandDefinition<Schema, Result> {
  return definition;
}

/**
 * Makes Tab complete an input with the ids that a command lists. That command must have the effect `read`, need
 * no input, and return an array of `{ id, title? }`, oldest first.
 */
export function idsFrom<Schema extends v.GenericSchema>(command: string, schema: Schema): Schema {
  // This is a custom step because `v.metadata` would show in the JSON Schema that agents read.
  const action = { kind: "metadata", type: "ids_from", reference: idsFrom, idsFrom: command } as const;
  return v.pipe(schema, action as v.GenericMetadata) as unknown as Schema;
}

/** A plugin as its author declares it. An "outside" plugin is one that the user installs. */
export interface Plugin extends PluginDefinition {
  /** The `API_VERSION` that an outside plugin was written for. */
  apiVersion?: number;
  /** An outside plugin's commands, each from `defineCommand`. */
  commands?: readonly CommandData[];
}

/** Describes a plugin: its name, its commands, and what it adds to search, the viewer and `check`. */
export function definePlugin(definition: Plugin): Plugin {
  return definition;
}
