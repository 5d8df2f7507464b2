// Handles a command line that names no command: it either asks for help, or is a mistake to explain.
import { Refusal } from "../errors.ts";
import { groupHelp, overview, topicHelp } from "./help.ts";
import { firstWord } from "./spelling.ts";
import { didYouMean } from "./suggest.ts";
import type { CatalogEntry } from "./types.ts";
import { FLAGS_BEFORE_COMMAND, labelOf, usageError } from "./usage.ts";

/** The error for a command line that has only flags. */
function missingCommandError(flags: readonly string[]): Refusal {
  const known = FLAGS_BEFORE_COMMAND.map(labelOf);
  const unknown = flags.find((word) => word.startsWith("-") && !known.includes(word.split("=")[0]!));
  if (unknown === undefined) return usageError("no command given");
  return usageError(`unknown option ${unknown}${didYouMean(unknown, known)}`);
}

/**
 * Returns the help that was asked for, or throws a usage error. `leadingFlags` are the arguments before the
 * place of the command's name, and `words` are the rest.
 */
export function explainNoCommand(
  catalog: readonly CatalogEntry[],
  leadingFlags: readonly string[],
  words: readonly string[],
): string {
  const [first, second] = words;
  const wantsHelp = [...leadingFlags, ...words].some((word) => word === "--help" || word === "-h");
  if (first === undefined) {
    if (wantsHelp) return overview(catalog);
    throw missingCommandError(leadingFlags);
  }

  const groupCommands = catalog.filter(({ name }) => name.startsWith(`${first} `));
  if (groupCommands.length === 0) {
    const help = wantsHelp ? topicHelp(first, catalog) : undefined;
    if (help !== undefined) return help;
    const known = catalog.map(({ name }) => firstWord(name));
    throw usageError(`unknown command ${first}${didYouMean(first, known)}`);
  }

  // The first word is a group such as `plugin`, so the second is missing or wrong.
  const lacksSubcommand = second === undefined || second.startsWith("-");
  if (lacksSubcommand && wantsHelp) return groupHelp(first, groupCommands);
  const subcommands = groupCommands.map(({ name }) => name.slice(first.length + 1));
  const problem = lacksSubcommand
    ? `${first} needs a command`
    : `unknown command ${first} ${second}${didYouMean(second, subcommands)}`;
  throw new Refusal(problem, {
    code: "usage",
    hint: `usage: idd ${first} <${subcommands.join("|")}> [arguments]`,
  });
}
