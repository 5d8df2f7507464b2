// Runs a plugin's module to get its commands and hooks, and keeps each installed plugin loaded for the life
// of the process.
import { CommandError, Refusal } from "../../errors.ts";
import { importSource, onUncaughtError } from "../../host/foreign_code.ts";
import { maskCredentials } from "../../model/text/credentials.ts";
import { print } from "../terminal.ts";
import {
  describeThrown,
  type GuardedPlugin,
  guardPlugin,
  timeLimitSeconds,
  traceName,
  withTimeLimit,
} from "./guard.ts";
import { brokenPlugin, type PluginManifest, verifiedCopy } from "./installed.ts";
import { type OutsidePlugin, refuseVersion, validatePlugin } from "./validate.ts";

/**
 * Runs a plugin's code and validates what it exports. An error's message is worded to follow the plugin's
 * name or path.
 */
export async function evaluatePlugin(
  source: string,
  hash: string,
  api: object,
): Promise<OutsidePlugin> {
  async function importAndCall(): Promise<unknown> {
    const { default: exported, apiVersion } = await importSource(source, traceName(hash));
    // The version is checked before the call, which may crash if the code is for a later API.
    refuseVersion(apiVersion);
    return typeof exported === "function" ? exported(api) : exported;
  }
  try {
    return validatePlugin(await withTimeLimit(timeLimitSeconds(), "it", importAndCall()));
  } catch (error) {
    throw error instanceof CommandError
      ? error
      : new Refusal(`failed to load: ${describeThrown(error, hash)}`);
  }
}

/**
 * The plugins that have been loaded, by the hash of their code. A server runs a plugin's commands many times.
 */
const loaded = new Map<string, { name: string; plugin: Promise<GuardedPlugin> }>();

/**
 * An error in a promise or timer that a plugin left behind must not end a search or a server. Such an error
 * does not say where it came from, so the remark names every loaded plugin.
 */
function reportUncaught(error: unknown): void {
  const names = new Set(Array.from(loaded.values(), ({ name }) => name));
  const suspects = `plugin ${[...names].join(" or ")}`;
  print(
    "stderr",
    maskCredentials(`idd: uncaught error, probably from ${suspects}: ${describeThrown(error)}`),
  );
}

/** Loads an installed plugin. Its code is checked against its hash on every call, but is run only once. */
export async function loadInstalled(manifest: PluginManifest, api: object): Promise<GuardedPlugin> {
  const { name, hash } = manifest;
  const source = await verifiedCopy(manifest);
  if (loaded.size === 0) onUncaughtError(reportUncaught);
  if (!loaded.has(hash)) {
    const plugin = evaluatePlugin(source, hash, api).then(
      // The name that was checked at installation decides whose records it may write.
      (plugin) => guardPlugin({ ...plugin, name }, hash),
      (error) => Promise.reject(brokenPlugin(name, error.message)),
    );
    loaded.set(hash, { name, plugin });
  }
  return loaded.get(hash)!.plugin;
}
