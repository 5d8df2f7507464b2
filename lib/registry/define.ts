import type { CommandDefinition, InputSchema, PluginDefinition } from "./types.ts";

/** Raised when a change would break a plugin written for the former number. */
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

export function definePlugin(definition: PluginDefinition): PluginDefinition {
  return definition;
}
