import { defineCommand, shortId, v } from "../../lib/api.ts";
import type { ShippedNames } from "../../lib/registry/catalog_types.ts";
import { type Installed, installedPlugins, verifiedCopy } from "../../lib/registry/outside/installed.ts";
import { firstWord } from "../../lib/registry/spelling.ts";

async function report({ name, manifest, problem }: Installed, shipped: ShippedNames) {
  const commands = manifest?.commands.map((command) => command.name) ?? [];
  const hidden = commands.filter((command) => shipped.words.has(firstWord(command)));
  problem ??= await verifiedCopy(manifest!).then(
    () => hidden.length > 0 ? `idd's own commands hide ${hidden.join(", ")}` : undefined,
    (error) => error.message.replace(`plugin ${name}: `, ""),
  );
  const { hooks = [], apiVersion, hash, source, addedAt } = manifest ?? {};
  return { name, commands, hooks, apiVersion, hash, source, addedAt, problem };
}

export default defineCommand({
  name: "plugin list",
  summary: "List the installed plugins",
  description: "Checks each plugin's copy against its hash, and runs none of them.",
  effect: "read",
  needs: "nothing",
  input: v.strictObject({}),
  examples: [{ about: "What is installed, and from where?", argv: [] }],
  run(_, { registry }) {
    const shipped = registry.shippedNames();
    return Promise.all(installedPlugins(shipped).map((plugin) => report(plugin, shipped)));
  },
  render: (plugins) =>
    plugins.flatMap(({ name, commands, hooks, hash, source, problem }) => [
      hash === undefined ? name : `${name}  ${shortId(hash)}  from ${source}`,
      ...commands.length > 0 ? [`  commands: ${commands.join(", ")}`] : [],
      ...hooks.length > 0 ? [`  hooks: ${hooks.join(", ")}`] : [],
      ...problem === undefined ? [] : [`  problem: ${problem}`],
    ]).join("\n") || "idd: no plugins are installed",
});
