// What plugins add to search, the viewer and `check`. One that fails is reported, and the others go on.
import { toCommandError } from "../errors.ts";
import { join } from "../host/path.ts";
import type { Contributions, ContributionsWanted, Describe, Listing } from "../model/documents.ts";
import { findRepository } from "../storage/git/repository.ts";
import type { Hook } from "./catalog_types.ts";
import { pluginFolder } from "./outside/installed.ts";
import type { Context, Files, PluginDefinition } from "./types.ts";

function report(context: Context, { name }: PluginDefinition, error: unknown): void {
  const { code, message } = toCommandError(error);
  context.progress(`${code === "plugin" ? "" : `plugin ${name}: `}${message.split("\n")[0]}`);
}

/** Gives a plugin the context for its hooks. */
type ContextOf = (plugin: string) => Context;

async function fromEach<T>(
  context: Context,
  contextOf: ContextOf,
  hooks: readonly Hook[],
  hook: (plugin: PluginDefinition, context: Context) => readonly T[] | Promise<readonly T[]> | undefined,
): Promise<T[]> {
  const parts: (readonly T[])[] = [];
  for (const plugin of await context.registry.plugins(hooks)) {
    try {
      parts.push(await hook(plugin, contextOf(plugin.name)) ?? []);
    } catch (error) {
      report(context, plugin, error);
    }
  }
  return parts.flat();
}

/** A record that its plugin fails to describe can still be found, by what it holds. */
function describer(context: Context, plugin: PluginDefinition): Describe {
  let reported = false;
  return (...args) => {
    try {
      return plugin.describe!(...args);
    } catch (error) {
      if (!reported) report(context, plugin, error);
      reported = true;
      const [record] = args;
      return { kind: plugin.name, title: record.id, text: JSON.stringify(record) };
    }
  };
}

type OnRead = NonNullable<ContributionsWanted["onRead"]>;

function watchedFiles<T extends Files>(files: T, onRead: OnRead): T {
  const noted = (path: string) => (onRead(files.resolve(path)), path);
  return {
    ...files,
    kind: (path, options) => files.kind(noted(path), options),
    readText: (path, limit) => files.readText(noted(path), limit),
    readJson: (path, limit) => files.readJson(noted(path), limit),
    list: (path) => files.list(noted(path)),
  } satisfies Files;
}

function watchedContext(context: Context, onRead: OnRead): Context {
  return Object.create(context, {
    files: { value: watchedFiles(context.files, onRead) },
    checkout: { value: async () => watchedFiles(await context.checkout(), onRead) },
  });
}

export async function contributionsOf(
  context: Context,
  contextOf: ContextOf,
  { only, onRead }: ContributionsWanted = {},
): Promise<Contributions> {
  const describers = new Map<string, Describe>();
  if (onRead !== undefined) {
    const installed = pluginFolder();
    const repository = findRepository(context.cwd);
    if (installed !== undefined) onRead(installed);
    if (repository !== undefined && only !== "describe") onRead(join(repository.commonDir, "worktrees"));
  }
  const listings = await fromEach<Listing>(
    context,
    contextOf,
    only ? [only] : ["describe", "listings"],
    (plugin, own) => {
      if (plugin.describe !== undefined) describers.set(plugin.name, describer(context, plugin));
      return only === "describe" ? [] : plugin.listings?.(onRead ? watchedContext(own, onRead) : own);
    },
  );
  const run = async (command: string, input: object, branch?: string) =>
    (await context.invoke(command, input, { branch })).result;
  return { describers, listings, run };
}

export function pluginProblems(context: Context, contextOf: ContextOf): Promise<string[]> {
  return fromEach(context, contextOf, ["check"], (plugin, own) => plugin.check?.(own));
}
