// What plugins add to search, the viewer and `check`. One that fails is reported, and the others go on.
import { toCommandError } from "../errors.ts";
import type { Describe, Listing } from "../records/documents.ts";
import type { Contributions } from "../workflow/search.ts";
import { createContext } from "./context.ts";
import type { Context, PluginDefinition } from "./types.ts";

async function fromEach<T>(
  context: Context,
  hook: (plugin: PluginDefinition, context: Context) => readonly T[] | Promise<readonly T[]> | undefined,
): Promise<T[]> {
  const parts: (readonly T[])[] = [];
  for (const plugin of await context.registry.plugins()) {
    try {
      parts.push(await hook(plugin, createContext(context, plugin.name, () => {})) ?? []);
    } catch (error) {
      context.progress(`plugin ${plugin.name}: ${toCommandError(error).message.split("\n")[0]}`);
    }
  }
  return parts.flat();
}

export async function contributionsOf(context: Context): Promise<Contributions> {
  const describers = new Map<string, Describe>();
  const listings = await fromEach<Listing>(context, (plugin, own) => {
    if (plugin.describe !== undefined) describers.set(plugin.name, plugin.describe);
    return plugin.listings?.(own);
  });
  return { describers, listings };
}

export function pluginProblems(context: Context): Promise<string[]> {
  return fromEach(context, (plugin, own) => plugin.check?.(own));
}
