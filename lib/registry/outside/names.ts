// The rules for the names of an installed plugin and its commands. A plugin's name also names its files and
// settings, so it must not overlap with idd's own or with another plugin's.
import { isCoreFile } from "../../model/format/files.ts";
import type { ShippedNames } from "../catalog_types.ts";
import { firstWord } from "../spelling.ts";

const WORD = "[a-z][a-z0-9]*(?:-[a-z0-9]+)*";
export const PLUGIN_NAME = new RegExp(`^(?=.{1,30}$)${WORD}$`);
export const COMMAND_NAME = new RegExp(`^(?=.{1,48}$)${WORD}(?: ${WORD})?$`);
export const PLUGIN_NAME_RULE =
  "must be up to 30 lowercase letters, digits and single hyphens, starting with a letter";

/** `core` owns idd's own settings, and the others are idd's own collections. */
const RESERVED_NAMES = ["core", "displaced", "amendments"];
const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)$/;

/** The names that a plugin takes up. */
export interface PluginNames {
  name: string;
  commands: readonly { name: string }[];
}

/**
 * A plugin owns the collections `<name>` and `<name>-<part>`, so plugins `a` and `a-b` would both own `a-b`.
 */
function shareCollections(a: string, b: string): boolean {
  return `${a}-`.startsWith(`${b}-`) || `${b}-`.startsWith(`${a}-`);
}

/** Explains why a plugin of this name would write files or settings that are not its own, if it would. */
export function nameClash(name: string, shipped: ShippedNames): string | undefined {
  if (isCoreFile(name) || RESERVED_NAMES.includes(name)) {
    return `the name ${name} is reserved for idd's own records`;
  }
  if (WINDOWS_DEVICE.test(name)) return `the name ${name} cannot name a file on Windows`;
  const owner = [...shipped.plugins].find((plugin) => shareCollections(plugin, name));
  return owner && `the name ${name} clashes with idd's own plugin ${owner}`;
}

function commandWords({ commands }: PluginNames): Set<string> {
  return new Set(commands.map(({ name }) => firstWord(name)));
}

/**
 * Lists every way in which a plugin's names clash with idd's own, or with those of the other installed
 * plugins.
 */
export function findNameClashes(
  plugin: PluginNames,
  shipped: ShippedNames,
  others: readonly PluginNames[],
): string[] {
  const problems: string[] = [];
  const nameProblem = nameClash(plugin.name, shipped);
  if (nameProblem !== undefined) problems.push(nameProblem);

  const words = commandWords(plugin);
  for (const word of new Set([...words, plugin.name])) {
    if (shipped.words.has(word)) problems.push(`${word} is one of idd's own commands`);
  }
  for (const other of others) {
    if (shareCollections(other.name, plugin.name)) {
      problems.push(`the name ${plugin.name} clashes with the installed plugin ${other.name}`);
    }
    const otherWords = commandWords(other);
    for (const word of words) {
      if (otherWords.has(word)) problems.push(`${word} is a command of the installed plugin ${other.name}`);
    }
  }
  return problems;
}
