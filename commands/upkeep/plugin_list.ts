import { defineCommand, shortId, v } from "../../lib/api.ts";
import type { ShippedNames } from "../../lib/registry/catalog_types.ts";
import { type Installed, installedPlugins, verifiedCopy } from "../../lib/registry/outside/installed.ts";
import { firstWord } from "../../lib/registry/spelling.ts";

/** Returns why an installed plugin, or some of its commands, cannot run. Undefined means that all is well. */
async function problemOf({ name, manifest, problem }: Installed, shipped: ShippedNames) {
  if (problem !== undefined) return problem;
  try {
    await verifiedCopy(manifest!);
  } catch (error) {
    return (error as Error).message.replace(`plugin ${name}: `, "");
  }
  const commands = manifest!.commands.map((command) => command.name);
  const hidden = commands.filter((command) => shipped.words.has(firstWord(command)));
  return hidden.length > 0 ? `idd's own commands hide ${hidden.join(", ")}` : undefined;
}

async function describePlugin(plugin: Installed, shipped: ShippedNames) {
  const { name, manifest } = plugin;
  const commands = manifest?.commands.map((command) => command.name) ?? [];
  const { hooks = [], apiVersion, hash, source, addedAt } = manifest ?? {};
  const problem = await problemOf(plugin, shipped);
  return { name, commands, hooks, apiVersion, hash, source, addedAt, problem };
}

export default defineCommand({
  name: "plugin list",
  summary: "List the installed plugins",
  description: "Checks each plugin's copy against its hash, and runs none of them.",
  section: "upkeep",
  effect: "read",
  needs: "nothing",
  input: v.strictObject({}),
  examples: [{ about: "What is installed, and from where?", argv: [] }],
  run(_, { registry }) {
    const shipped = registry.shippedNames();
    return Promise.all(installedPlugins(shipped).map((plugin) => describePlugin(plugin, shipped)));
  },
  render: (plugins) =>
    plugins.flatMap(({ name, commands, hooks, hash, source, problem }) => [
      hash === undefined ? name : `${name}  ${shortId(hash)}  from ${source}`,
      ...commands.length > 0 ? [`  commands: ${commands.join(", ")}`] : [],
      ...hooks.length > 0 ? [`  hooks: ${hooks.join(", ")}`] : [],
      ...problem === undefined ? [] : [`  problem: ${problem}`],
    ]).join("\n") || "idd: no plugins are installed",
});
