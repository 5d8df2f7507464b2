// Reads the plugins that the user has installed. In the user's plugin folder, the manifest `<name>.json` says
// what a plugin offers, and `<hash>.js` is the copy of its code that the user agreed to run.
import * as v from "valibot";
import { Failure, toCommandError } from "../../errors.ts";
import { userDataFolder } from "../../host/data_folder.ts";
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import { IMPORT_BYTES } from "../../limits.ts";
import { Digest } from "../../model/records/fields.ts";
import { parseJson } from "../../model/format/json.ts";
import { problemsOf } from "../../model/format/problems.ts";
import { readingInput, readText } from "../../storage/files.ts";
import type { CatalogEntry, PluginHook, ShippedNames } from "../catalog_types.ts";
import { API_VERSION } from "../define.ts";
import { COMMAND_NAME, nameClash, PLUGIN_NAME } from "./names.ts";

/** What a plugin offers. idd finds this out by running the plugin once, when it is installed. */
export interface Offer {
  name: string;
  apiVersion: number;
  hooks: readonly PluginHook[];
  commands: readonly CatalogEntry[];
}

/** The content of a plugin's `<name>.json`. */
export interface PluginManifest extends Offer {
  /** The SHA-256 of the plugin's code. */
  hash: string;
  /** The path of the file that the plugin was installed from. */
  source: string;
  addedAt: string;
}

export interface Installed {
  name: string;
  /** This is undefined if the manifest's file is damaged. */
  manifest: PluginManifest | undefined;
  /** Why the plugin cannot be used, as far as that is known without reading its code. */
  problem: string | undefined;
}

const ManifestSchema = v.object({
  apiVersion: v.number(),
  hash: Digest,
  source: v.string(),
  hooks: v.array(v.string()),
  commands: v.array(v.object({
    name: v.pipe(v.string(), v.regex(COMMAND_NAME)),
    summary: v.string(),
    examples: v.array(v.unknown()),
    parameters: v.array(v.object({ member: v.string() })),
  })),
});

/** Returns the folder that holds installed plugins, or undefined if the user has no home folder. */
export function pluginFolder(): string | undefined {
  const data = userDataFolder();
  return data && join(data, "plugins");
}

export const manifestPath = (folder: string, name: string): string => join(folder, `${name}.json`);
export const copyPath = (folder: string, hash: string): string => join(folder, `${hash}.js`);

/** Explains why a plugin written for this version of the API cannot run, or returns undefined if it can. */
export function versionProblem(version: unknown): string | undefined {
  if (version === API_VERSION) return undefined;
  const written = JSON.stringify(version);
  return `it was written for plugin API version ${written}, and this idd has version ${API_VERSION}`;
}

/** Creates the error for an installed plugin that cannot be used. */
export function brokenPlugin(name: string, problem: string): Failure {
  return new Failure(`plugin ${name}: ${problem}`, {
    code: "plugin",
    hint: `Install a working copy with \`idd plugin add\`, or run \`idd plugin remove ${name}\`.`,
  });
}

function readInstalled(folder: string, name: string, shipped: ShippedNames): Installed {
  const path = manifestPath(folder, name);
  try {
    const json = readingInput(path, () => parseJson(readText(path, IMPORT_BYTES) ?? ""));
    const [problem] = problemsOf(ManifestSchema, json);
    if (problem !== undefined) throw new Failure(`${path} is damaged: ${problem}`);
    const manifest = { ...json as PluginManifest, name };
    return { name, manifest, problem: versionProblem(manifest.apiVersion) ?? nameClash(name, shipped) };
  } catch (error) {
    return { name, manifest: undefined, problem: toCommandError(error).message };
  }
}

/** Lists the installed plugins in order of name. A damaged manifest affects only its own plugin. */
export function installedPlugins(shipped: ShippedNames): Installed[] {
  const folder = pluginFolder();
  if (folder === undefined) return [];
  return host.listFolder(folder).sort()
    .filter((file) => file.endsWith(".json"))
    .map((file) => file.slice(0, -".json".length))
    .filter((name) => PLUGIN_NAME.test(name))
    .map((name) => readInstalled(folder, name, shipped));
}

export const hashOf = (source: string): Promise<string> => host.digest(new TextEncoder().encode(source));

/** Returns a plugin's code, after checking by its hash that it is still what the user agreed to run. */
export async function verifiedCopy({ name, hash }: PluginManifest): Promise<string> {
  const path = copyPath(pluginFolder()!, hash);
  let source: string | undefined;
  try {
    source = readText(path, IMPORT_BYTES);
  } catch (error) {
    throw brokenPlugin(name, `its copy ${toCommandError(error).message}`);
  }
  if (source === undefined) throw brokenPlugin(name, `its copy ${path} is missing`);
  if (await hashOf(source) === hash) return source;
  throw brokenPlugin(name, `its copy ${path} has changed since it was installed, so it was not run`);
}
