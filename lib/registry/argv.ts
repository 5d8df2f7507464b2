// Parses a command's arguments according to its catalog entry. Parsing is strict: an unknown flag, a missing
// value or an extra argument is a usage error. The command's schema validates the values afterwards.
import { parseJson } from "../model/format/json.ts";
import { readingInput } from "../storage/files.ts";
import type { CatalogEntry, Parameter } from "./types.ts";
import { commonFlags, labelOf, usageError } from "./usage.ts";

export interface ParsedArguments {
  /** The command's own arguments by input member, converted to their types but not yet validated. */
  input: Record<string, unknown>;
  /** The flags that idd handles for every command. */
  common: { help: boolean; json: boolean; directory?: string; branch?: string; file?: string };
}

/** Its message is the flag as it was typed. The caller catches it to suggest a flag that exists. */
export class UnknownFlag extends Error {}

interface SplitArguments {
  positionals: string[];
  /** The values given for each flag. A boolean flag has an empty string for each time that it was given. */
  values: Map<Parameter, string[]>;
}

/** Matches `--flag`, `-f` or `--flag=value`, but not a negative number. */
const FLAG_WORD = /^(--?[^=\d][^=]*)(?:=(.*))?$/s;

/** Separates flags and their values from positional arguments. Every word after `--` is positional. */
function splitArguments(
  words: readonly string[],
  flags: readonly Parameter[],
  entry: CatalogEntry,
): SplitArguments {
  const positionals: string[] = [];
  const values = new Map(flags.map((flag) => [flag, [] as string[]]));
  for (let index = 0; index < words.length; index++) {
    const word = words[index] === "-h" ? "--help" : words[index]!;
    if (word === "--") return { positionals: [...positionals, ...words.slice(index + 1)], values };
    const [, label, attachedValue] = FLAG_WORD.exec(word) ?? [];
    if (label === undefined) {
      positionals.push(word);
      continue;
    }
    const flag = flags.find((flag) => labelOf(flag) === label || `--${flag.flag}` === label);
    if (flag === undefined) throw new UnknownFlag(label);
    let value = attachedValue;
    if (flag.type === "boolean") {
      if (value !== undefined) throw usageError(`${label} takes no value`, entry);
    } else if (value === undefined) {
      index++;
      value = words[index];
      const isAnotherFlag = flags.some((other) => labelOf(other) === value);
      if (value === undefined || value === "--" || isAnotherFlag) {
        throw usageError(`${label} needs a value`, entry);
      }
    }
    values.get(flag)!.push(value ?? "");
  }
  return { positionals, values };
}

/** Converts what was typed for a parameter to its type. A repeatable parameter gives an array. */
function convertValues(parameter: Parameter, texts: readonly string[], entry: CatalogEntry): unknown {
  const label = labelOf(parameter);
  if (texts.length > 1 && !parameter.repeatable) throw usageError(`${label} may be given only once`, entry);
  const values = texts.map((text) => {
    // The runtime has already replaced any bytes that are not UTF-8 with this character.
    if (text.includes("\uFFFD")) throw usageError(`${label} is not UTF-8 text`, entry);
    if (parameter.type === "boolean") return true;
    if (parameter.type === "json") return readingInput(label, () => parseJson(text));
    if (parameter.type === "string") return text;
    if (!/^-?\d+(\.\d+)?$/.test(text)) throw usageError(`${label} must be a number`, entry);
    return Number(text);
  });
  return parameter.repeatable && values.length > 0 ? values : values[0];
}

/** Parses the words that follow a command's name. With `--help`, missing arguments are not an error. */
export function parseArguments(words: readonly string[], entry: CatalogEntry): ParsedArguments {
  const ownFlags = entry.parameters.filter((parameter) => parameter.flag !== undefined);
  const sharedFlags = commonFlags(entry).filter(({ flag }) =>
    !ownFlags.some((parameter) => parameter.flag === flag)
  );
  const { positionals, values } = splitArguments(words, [...ownFlags, ...sharedFlags], entry);
  function commonValue<T>(flag: string | undefined): T | undefined {
    const parameter = sharedFlags.find((parameter) => parameter.flag === flag);
    if (parameter === undefined) return undefined;
    return convertValues(parameter, values.get(parameter)!, entry) as T | undefined;
  }
  const common = {
    help: commonValue<boolean>("help") ?? false,
    json: commonValue<boolean>("json") ?? false,
    directory: commonValue<string>("C"),
    branch: commonValue<string>("branch"),
    file: commonValue<string>("file") ?? commonValue<string>(entry.stdin?.fileFlag),
  };
  const input: Record<string, unknown> = {};
  if (common.help) return { input, common };

  for (const parameter of entry.parameters) {
    // A positional parameter takes the next word, or all the remaining words if it is repeatable.
    const texts = values.get(parameter) ?? positionals.splice(0, parameter.repeatable ? Infinity : 1);
    if (texts.length > 0) input[parameter.member] = convertValues(parameter, texts, entry);
    else if (parameter.required) throw usageError(`${labelOf(parameter)} is missing`, entry);
  }
  if (positionals.length > 0) throw usageError(`too many arguments for ${entry.name}`, entry);
  return { input, common };
}
