// Calls the plugins' hooks, and collects what they add to search, the viewer and `idd check`. If one plugin
// fails, its error is reported as a remark and the other plugins still run.
import { toCommandError } from "../errors.ts";
import { join } from "../host/path.ts";
import type { Contributions, ContributionsWanted, Describe, Listing } from "../model/records/documents.ts";
import { findRepository } from "../storage/git/repository.ts";
import type { PluginHook } from "./catalog_types.ts";
import { pluginFolder } from "./outside/installed.ts";
import type { Context, Files, PluginDefinition } from "./types.ts";

function reportFailure(context: Context, plugin: PluginDefinition, error: unknown): void {
  const { code, message } = toCommandError(error);
  // An error with the code "plugin" already names its plugin.
  const prefix = code === "plugin" ? "" : `plugin ${plugin.name}: `;
  context.progress(prefix + message.split("\n")[0]);
}

/** Creates the context that the named plugin's hooks run with. */
type ContextOf = (plugin: string) => Context;

/** Calls `hook` for each plugin that may have one of `hooks`, and joins the results. */
async function collectFromPlugins<T>(
  context: Context,
  contextOf: ContextOf,
  hooks: readonly PluginHook[],
  hook: (plugin: PluginDefinition, context: Context) => readonly T[] | Promise<readonly T[]> | undefined,
): Promise<T[]> {
  const parts: (readonly T[])[] = [];
  for (const plugin of await context.registry.plugins(hooks)) {
    try {
      parts.push(await hook(plugin, contextOf(plugin.name)) ?? []);
    } catch (error) {
      reportFailure(context, plugin, error);
    }
  }
  return parts.flat();
}

/**
 * Wraps a plugin's `describe`. If that throws, the record is described by its JSON, so that search still
 * finds it.
 */
function describeWithFallback(context: Context, plugin: PluginDefinition): Describe {
  let reported = false;
  return (...args) => {
    try {
      return plugin.describe!(...args);
    } catch (error) {
      if (!reported) reportFailure(context, plugin, error);
      reported = true;
      const [record] = args;
      return { kind: plugin.name, title: record.id, text: JSON.stringify(record) };
    }
  };
}

/**
 * Receives each path that the result depends on, so that the caller can tell when the result is out of date.
 */
type OnRead = NonNullable<ContributionsWanted["onRead"]>;

function trackFileReads<T extends Files>(files: T, onRead: OnRead): T {
  function track(path: string): string {
    onRead(files.resolve(path));
    return path;
  }
  return {
    ...files,
    kind: (path, options) => files.kind(track(path), options),
    readText: (path, limit) => files.readText(track(path), limit),
    readJson: (path, limit) => files.readJson(track(path), limit),
    list: (path) => files.list(track(path)),
  } satisfies Files;
}

/** Returns the same context, except that every file that a plugin reads through it is reported. */
function trackContextReads(context: Context, onRead: OnRead): Context {
  return Object.create(context, {
    files: { value: trackFileReads(context.files, onRead) },
    checkout: { value: async () => trackFileReads(await context.checkout(), onRead) },
  });
}

/** Collects each plugin's `describe` function and its listings. `only` limits this to one of the two. */
export async function contributionsOf(
  context: Context,
  contextOf: ContextOf,
  { only, onRead }: ContributionsWanted = {},
): Promise<Contributions> {
  const describers = new Map<string, Describe>();
  if (onRead !== undefined) {
    // The result also changes when a plugin is installed, or a worktree is added or removed.
    const pluginsFolder = pluginFolder();
    const repository = findRepository(context.cwd);
    if (pluginsFolder !== undefined) onRead(pluginsFolder);
    if (repository !== undefined && only !== "describe") onRead(join(repository.commonDir, "worktrees"));
  }
  const listings = await collectFromPlugins<Listing>(
    context,
    contextOf,
    only ? [only] : ["describe", "listings"],
    (plugin, pluginContext) => {
      if (plugin.describe !== undefined) describers.set(plugin.name, describeWithFallback(context, plugin));
      if (only === "describe") return [];
      return plugin.listings?.(onRead ? trackContextReads(pluginContext, onRead) : pluginContext);
    },
  );
  return { describers, listings };
}

/** Collects the problems that the plugins' `check` hooks find. */
export function pluginProblems(context: Context, contextOf: ContextOf): Promise<string[]> {
  return collectFromPlugins(
    context,
    contextOf,
    ["check"],
    (plugin, pluginContext) => plugin.check?.(pluginContext),
  );
}
