// Works out what belongs at the cursor of a command line that is still being typed: a command's name, a flag,
// or the value of some parameter. Unlike the real parser, it accepts a line that is incomplete or wrong.
import type { CatalogEntry, Parameter } from "../catalog_types.ts";
import { allParameters, FLAGS_BEFORE_COMMAND, labelOf } from "../usage.ts";

/** A word that Tab can offer, with a description for shells that show one. */
export interface Candidate {
  value: string;
  about?: string;
}

export interface Position {
  /** What has been typed of the word, without `lead`. */
  typed: string;
  /** `--flag=`, when the value is joined to its flag. */
  lead: string;
  /** The commands or flags that may be written here. */
  names: Candidate[];
  /** The parameter whose value is being typed, if there is one. */
  parameter?: Parameter;
  command?: CatalogEntry;
  /** The values that the line already has, by input member. */
  given: Map<string, { parameter: Parameter; text: string }>;
}

/** Lists the words that can follow `commandWords`. A group is described by the names of its commands. */
function commandsAfter(commandWords: readonly string[], catalog: readonly CatalogEntry[]): Candidate[] {
  const prefix = commandWords.map((word) => `${word} `).join("");
  const descriptions = new Map<string, string>();
  for (const { name, summary } of catalog.filter(({ name }) => name.startsWith(prefix))) {
    const [word, subcommand] = name.slice(prefix.length).split(" ") as [string, string?];
    const earlier = descriptions.get(word);
    if (subcommand === undefined) descriptions.set(word, summary);
    else descriptions.set(word, earlier === undefined ? subcommand : `${earlier}, ${subcommand}`);
  }
  return [...descriptions].map(([value, about]) => ({ value, about }));
}

/** `words` follow the program's name; the last is the one at the cursor, and may be empty. */
export function positionIn(words: readonly string[], catalog: readonly CatalogEntry[]): Position {
  const given: Position["given"] = new Map();
  const commandWords: string[] = [];
  let command: CatalogEntry | undefined;
  let flagAwaitingValue: Parameter | undefined;
  let positionalCount = 0;
  let isAfterDoubleDash = false;
  const flags = () => (command ? allParameters(command) : FLAGS_BEFORE_COMMAND).filter(({ flag }) => flag);
  const isFlag = (word: string) => !isAfterDoubleDash && /^-(\D|$)/.test(word);

  /** Splits `--flag=value`. The flag is undefined if it is unknown, and the value if there is no `=`. */
  function parseFlag(word: string): { flag?: Parameter; attachedValue?: string } {
    const [label, ...rest] = word.split("=");
    const flag = flags().find((flag) => labelOf(flag) === label);
    return { flag, attachedValue: rest.length > 0 ? rest.join("=") : undefined };
  }
  function nextPositional(): Parameter | undefined {
    const positionals = command!.parameters.filter(({ flag }) => flag === undefined);
    return positionals[positionalCount] ?? positionals.find(({ repeatable }) => repeatable);
  }
  function recordValue(parameter: Parameter | undefined, text: string): void {
    if (parameter !== undefined) given.set(parameter.member, { parameter, text });
  }

  // The finished words tell which command this is, and which of its parameters have been given.
  for (const word of words.slice(0, -1)) {
    if (flagAwaitingValue !== undefined) {
      recordValue(flagAwaitingValue, word);
      flagAwaitingValue = undefined;
    } else if (word === "--" && !isAfterDoubleDash) isAfterDoubleDash = true;
    else if (isFlag(word)) {
      const { flag, attachedValue } = parseFlag(word);
      if (flag?.type === "boolean" || attachedValue !== undefined) recordValue(flag, attachedValue ?? "");
      else flagAwaitingValue = flag;
    } else if (command !== undefined) {
      recordValue(nextPositional(), word);
      positionalCount++;
    } else if (word !== "help" || commandWords.length > 0) {
      commandWords.push(word);
      command = catalog.find(({ name }) => name === commandWords.join(" "));
    }
  }

  // The last word is the one at the cursor.
  const typed = words.at(-1) ?? "";
  const position = { typed, lead: "", names: [], command, given };
  const unusedFlags = () =>
    flags().filter(({ member, repeatable }) => repeatable || !given.has(member))
      .map((flag) => ({ value: labelOf(flag), about: flag.description }));
  if (flagAwaitingValue !== undefined) return { ...position, parameter: flagAwaitingValue };
  if (isFlag(typed)) {
    const { flag: parameter, attachedValue } = parseFlag(typed);
    return attachedValue === undefined ? { ...position, names: unusedFlags() } : {
      ...position,
      parameter,
      typed: attachedValue,
      lead: typed.slice(0, typed.length - attachedValue.length),
    };
  }
  if (command === undefined) return { ...position, names: commandsAfter(commandWords, catalog) };
  const parameter = nextPositional();
  return { ...position, parameter, names: parameter || isAfterDoubleDash ? [] : unusedFlags() };
}
