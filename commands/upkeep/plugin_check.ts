import { defineCommand, v } from "../../lib/api.ts";
import { inputSchemaOf } from "../../lib/mcp/schema.ts";
import { consentedSource, SOURCE_INPUTS } from "../../lib/registry/outside/consent.ts";
import { examine, withPluginPath } from "../../lib/registry/outside/examine.ts";
import { usageLine } from "../../lib/registry/usage.ts";

export default defineCommand({
  name: "plugin check",
  summary: "Load a plugin without installing it, and show what it offers",
  description:
    "Runs the plugin's code, so it asks first. Names are checked for clashes only by `idd plugin add`.",
  section: "upkeep",
  effect: "admin",
  needs: "nothing",
  input: v.strictObject(SOURCE_INPUTS),
  positionals: ["path"],
  examples: [{ about: "While writing a plugin", argv: [".", "--yes"] }],
  async run(input, context) {
    const source = await consentedSource(input, context);
    return withPluginPath(source, examine(source, await context.registry.api(), inputSchemaOf));
  },
  render: ({ name, commands, hooks }) =>
    [
      `plugin ${name}`,
      ...commands.map((entry) => `  ${usageLine(entry)}${entry.mcp ? "  (also an MCP tool)" : ""}`),
      ...hooks.length > 0 ? [`  hooks: ${hooks.join(", ")}`] : [],
    ].join("\n"),
});
