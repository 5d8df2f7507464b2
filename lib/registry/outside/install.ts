// Adds plugins to the user's plugin folder, and removes them. Each has a manifest and a copy of its code. The
// manifest is written last and removed first, so that a plugin is never half installed.
import { Failure, Refusal } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import { replaceFile, writeState } from "../../storage/files.ts";
import { withLock } from "../../storage/lock.ts";
import type { ShippedNames } from "../catalog_types.ts";
import { didYouMean } from "../suggest.ts";
import { copyPath, installedPlugins, manifestPath, pluginFolder, type PluginManifest } from "./installed.ts";
import { findNameClashes } from "./names.ts";

/**
 * Runs `change` while holding the plugin folder's lock, and then deletes the copies of code that are no
 * longer used.
 */
function updatePluginFolder<T>(shipped: ShippedNames, change: (folder: string) => T): Promise<T> {
  const folder = pluginFolder();
  if (folder === undefined) {
    throw new Failure("there is no home folder to keep plugins in", {
      hint: "Set XDG_DATA_HOME to an absolute path.",
    });
  }
  host.makeFolder(folder);
  return withLock(join(folder, "lock"), "the installed plugins", () => {
    const result = change(folder);
    removeUnusedCopies(folder, shipped);
    return result;
  });
}

function removeUnusedCopies(folder: string, shipped: ShippedNames): void {
  const usedHashes = installedPlugins(shipped).map(({ manifest }) => manifest?.hash);
  // A damaged manifest does not say which copy it uses, so all copies are kept.
  if (usedHashes.includes(undefined)) return;
  for (const file of host.listFolder(folder)) {
    if (/^[0-9a-f]{64}\.js$/.test(file) && !usedHashes.includes(file.slice(0, 64))) {
      host.remove(join(folder, file));
    }
  }
}

export type InstallChange = "added" | "updated" | "unchanged";

/**
 * Decides what installing would do, or refuses it. A plugin from the same file as before is an update. One
 * with the same name from another file needs `replace`.
 */
function planInstall(manifest: PluginManifest, shipped: ShippedNames, replace: boolean): InstallChange {
  const { name, hash, source } = manifest;
  const installed = installedPlugins(shipped);
  const others = installed.flatMap((other) => other.name === name ? [] : other.manifest ?? []);
  const problems = findNameClashes(manifest, shipped, others);
  if (problems.length > 0) {
    throw new Refusal(`cannot add ${name}: ${problems.join("; ")}`, { code: "name-clash" });
  }
  const existing = installed.find((other) => other.name === name);
  if (existing === undefined) return "added";
  if (existing.manifest?.hash === hash) return "unchanged";
  if (replace || existing.manifest === undefined || existing.manifest.source === source) return "updated";
  throw new Refusal(`a plugin named ${name} is already installed, from ${existing.manifest.source}`, {
    code: "name-clash",
    hint: "If this is a new version of it, add --replace.",
  });
}

/** Installs a plugin whose code is `text`, and returns what that changed. */
export function install(
  manifest: PluginManifest,
  text: string,
  shipped: ShippedNames,
  replace: boolean,
): Promise<InstallChange> {
  return updatePluginFolder(shipped, (folder) => {
    const change = planInstall(manifest, shipped, replace);
    // The copy is written even if nothing changed, which repairs a damaged one.
    replaceFile(copyPath(folder, manifest.hash), text);
    writeState(manifestPath(folder, manifest.name), manifest);
    return change;
  });
}

/** Removes an installed plugin. The records that it stored in projects stay where they are. */
export function uninstall(name: string, shipped: ShippedNames): Promise<void> {
  const names = installedPlugins(shipped).map((plugin) => plugin.name);
  if (!names.includes(name)) {
    throw new Refusal(
      shipped.plugins.has(name)
        ? `${name} is part of idd, and cannot be removed`
        : `no plugin named ${name} is installed${didYouMean(name, names)}`,
      { code: "unknown-plugin", hint: "`idd plugin list` shows the installed ones." },
    );
  }
  return updatePluginFolder(shipped, (folder) => host.remove(manifestPath(folder, name)));
}
