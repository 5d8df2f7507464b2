// The registry finds a command by its name, among those that ship with idd and those of the plugins that the
// user has installed ("outside" plugins). It loads a command's code only when that command is wanted.
import { firstWord } from "./spelling.ts";
import type { CatalogEntry, CommandDefinition, PluginDefinition, Registry } from "./types.ts";

/** A command that ships with idd. `plugin` is set if one of idd's own plugins provides it. */
export interface ShippedCommand {
  plugin?: string;
  load(): Promise<{ default: unknown }>;
}

/** The commands and plugins that ship with idd, as `scripts/catalog.ts` lists them at build time. */
export interface Shipped {
  commands: ReadonlyMap<string, ShippedCommand>;
  plugins: readonly (() => Promise<{ default: PluginDefinition }>)[];
  catalog(): Promise<{ default: readonly CatalogEntry[] }>;
}

/** Outside plugins are looked at only for a name that is not idd's own, so they cost its commands nothing. */
export function createRegistry(shipped: Shipped, api: Registry["api"]): Registry {
  const loadOutsideLookup = () => import("./outside/lookup.ts");
  const registry: Registry = {
    async load(name) {
      const command = shipped.commands.get(name);
      if (command !== undefined) {
        return { definition: (await command.load()).default as CommandDefinition, plugin: command.plugin };
      }
      if (registry.shippedNames().words.has(firstWord(name))) return undefined;
      return (await loadOutsideLookup()).outsideCommand(registry, name);
    },
    async catalog() {
      const own = (await shipped.catalog()).default;
      const outside = (await loadOutsideLookup()).outsideCatalog(registry);
      return [...own, ...outside];
    },
    async plugins(hooks) {
      const own = await Promise.all(shipped.plugins.map(async (load) => (await load()).default));
      const outside = await (await loadOutsideLookup()).outsideHooks(registry, hooks);
      return [...own, ...outside];
    },
    shippedNames: () => ({
      words: new Set(["help", ...Array.from(shipped.commands.keys(), firstWord)]),
      plugins: new Set([...shipped.commands.values()].flatMap(({ plugin }) => plugin ?? [])),
    }),
    api,
  };
  return registry;
}
