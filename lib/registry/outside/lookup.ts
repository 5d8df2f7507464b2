// Looks up the commands and hooks of the plugins that the user has installed ("outside" plugins), for the
// registry. Lookups read only the manifests; a plugin's code is loaded when one of its commands or hooks is
// needed.
import { systemCode } from "../../errors.ts";
import type { CatalogEntry, PluginHook } from "../catalog_types.ts";
import { firstWord } from "../spelling.ts";
import type { LoadedCommand, PluginDefinition, Registry } from "../types.ts";
import { brokenPlugin, type Installed, installedPlugins, type PluginManifest } from "./installed.ts";

async function loadPlugin(registry: Registry, manifest: PluginManifest) {
  // Listing the installed plugins needs only their manifests, so the code that runs one is loaded here.
  return (await import("./load.ts")).loadInstalled(manifest, await registry.api());
}

/**
 * Lists the plugins that have no known problem. Help and search must work even if the plugin folder is
 * unreadable.
 */
function usableManifests(registry: Registry): PluginManifest[] {
  try {
    return installedPlugins(registry.shippedNames()).flatMap(({ manifest, problem }) =>
      problem === undefined ? [manifest!] : []
    );
  } catch (error) {
    if (systemCode(error) === undefined) throw error;
    return [];
  }
}

/** Loads the installed command of this name, or returns undefined if no plugin offers it. */
export async function outsideCommand(registry: Registry, name: string): Promise<LoadedCommand | undefined> {
  const installed = installedPlugins(registry.shippedNames());
  const offersCommand = ({ manifest }: Installed) =>
    manifest?.commands.some((command) => command.name === name);
  // A damaged manifest lists no commands, so such a plugin is matched by its own name to report the damage.
  const owner = installed.find(offersCommand) ??
    installed.find((plugin) => !plugin.manifest && plugin.name === name);
  if (owner === undefined) return undefined;
  if (owner.problem !== undefined) throw brokenPlugin(owner.name, owner.problem);
  const { commands, guard } = await loadPlugin(registry, owner.manifest!);
  const definition = commands.find((command) => command.name === name);
  if (definition === undefined) throw brokenPlugin(owner.name, `it no longer offers the command ${name}`);
  return { definition, plugin: owner.name, guard };
}

/** Lists the installed commands. If a newer idd has its own command of the same name, that one is used. */
export function outsideCatalog(registry: Registry): CatalogEntry[] {
  const { words } = registry.shippedNames();
  return usableManifests(registry).flatMap(({ commands }) =>
    commands.filter(({ name }) => !words.has(firstWord(name)))
  );
}

/**
 * If a plugin fails to load, it gets hooks that throw that error, so that their caller reports it and goes
 * on.
 */
async function loadHooks(registry: Registry, manifest: PluginManifest): Promise<PluginDefinition> {
  try {
    return await loadPlugin(registry, manifest);
  } catch (error) {
    const fail = () => Promise.reject(error);
    return { name: manifest.name, listings: fail, check: fail };
  }
}

/** Loads the installed plugins that have one of the wanted hooks, or that have any hook if none is named. */
export function outsideHooks(
  registry: Registry,
  wanted?: readonly PluginHook[],
): Promise<PluginDefinition[]> {
  const plugins = usableManifests(registry).filter(({ hooks }) =>
    hooks.some((hook) => wanted?.includes(hook) ?? true)
  );
  return Promise.all(plugins.map((manifest) => loadHooks(registry, manifest)));
}
