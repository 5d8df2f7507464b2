import type { CatalogEntry, CommandDefinition, PluginDefinition, Registry } from "./types.ts";

export interface ShippedCommand {
  plugin?: string;
  load(): Promise<{ default: unknown }>;
}

/** The commands that ship with idd, as `scripts/catalog.ts` lists them. */
export interface Shipped {
  commands: ReadonlyMap<string, ShippedCommand>;
  plugins: readonly (() => Promise<{ default: PluginDefinition }>)[];
  catalog(): Promise<{ default: readonly CatalogEntry[] }>;
}

export function createRegistry(shipped: Shipped): Registry {
  return {
    async load(name) {
      const command = shipped.commands.get(name);
      return command &&
        { definition: (await command.load()).default as CommandDefinition, plugin: command.plugin };
    },
    catalog: async () => (await shipped.catalog()).default,
    plugins: () => Promise.all(shipped.plugins.map(async (load) => (await load()).default)),
  };
}
