// Strict parsing of a command's arguments, by its catalog entry.
import { parseJson } from "../model/json.ts";
import { readingInput } from "../storage/files.ts";
import type { CatalogEntry, Parameter } from "./types.ts";
import { commonFlags, labelOf, usageError } from "./usage.ts";

export interface ParsedArguments {
  /** By member, converted but not yet validated. */
  input: Record<string, unknown>;
  common: { help: boolean; json: boolean; directory?: string; branch?: string; file?: string };
}

export class UnknownFlag extends Error {}

interface SortedWords {
  positionals: string[];
  /** By flag. One that takes no value has an empty text for each time that it was given. */
  values: Map<Parameter, string[]>;
}

/** A word that starts with a dash is a flag, unless it is a negative number, a flag's value or follows `--`. */
function sortWords(words: readonly string[], flags: readonly Parameter[], entry: CatalogEntry): SortedWords {
  const positionals: string[] = [];
  const values = new Map(flags.map((flag) => [flag, [] as string[]]));
  for (let at = 0; at < words.length; at++) {
    const word = words[at] === "-h" ? "--help" : words[at]!;
    if (word === "--") return { positionals: [...positionals, ...words.slice(at + 1)], values };
    const [, label, attached] = /^(--?[^=\d][^=]*)(?:=(.*))?$/s.exec(word) ?? [];
    if (label === undefined) {
      positionals.push(word);
      continue;
    }
    const flag = flags.find((flag) => labelOf(flag) === label || `--${flag.flag}` === label);
    if (flag === undefined) throw new UnknownFlag(label);
    let value = attached;
    if (flag.type === "boolean") {
      if (value !== undefined) throw usageError(`${label} takes no value`, entry);
    } else if (value === undefined) {
      value = words[++at];
      if (value === undefined || value === "--" || flags.some((other) => labelOf(other) === value)) {
        throw usageError(`${label} needs a value`, entry);
      }
    }
    values.get(flag)!.push(value ?? "");
  }
  return { positionals, values };
}

function convert(parameter: Parameter, texts: readonly string[], entry: CatalogEntry): unknown {
  const label = labelOf(parameter);
  if (texts.length > 1 && !parameter.repeatable) throw usageError(`${label} may be given only once`, entry);
  const values = texts.map((text) => {
    // The runtime has already put this character in the place of bytes that are not UTF-8.
    if (text.includes("\uFFFD")) throw usageError(`${label} is not UTF-8 text`, entry);
    if (parameter.type === "boolean") return true;
    if (parameter.type === "json") return readingInput(label, () => parseJson(text));
    if (parameter.type === "string") return text;
    if (!/^-?\d+(\.\d+)?$/.test(text)) throw usageError(`${label} must be a number`, entry);
    return Number(text);
  });
  return parameter.repeatable && values.length > 0 ? values : values[0];
}

export function parseArguments(words: readonly string[], entry: CatalogEntry): ParsedArguments {
  const own = entry.parameters.filter((parameter) => parameter.flag !== undefined);
  const shared = commonFlags(entry).filter(({ flag }) => !own.some((parameter) => parameter.flag === flag));
  const { positionals, values } = sortWords(words, [...own, ...shared], entry);
  const valueOf = <T>(flag: string | undefined) => {
    const parameter = shared.find((parameter) => parameter.flag === flag);
    return (parameter && convert(parameter, values.get(parameter)!, entry)) as T | undefined;
  };
  const common = {
    help: valueOf<boolean>("help") ?? false,
    json: valueOf<boolean>("json") ?? false,
    directory: valueOf<string>("C"),
    branch: valueOf<string>("branch"),
    file: valueOf<string>("file") ?? valueOf<string>(entry.stdin?.fileFlag),
  };
  const input: Record<string, unknown> = {};
  if (common.help) return { input, common };

  for (const parameter of entry.parameters) {
    const texts = values.get(parameter) ?? positionals.splice(0, parameter.repeatable ? Infinity : 1);
    if (texts.length > 0) input[parameter.member] = convert(parameter, texts, entry);
    else if (parameter.required) throw usageError(`${labelOf(parameter)} is missing`, entry);
  }
  if (positionals.length > 0) throw usageError(`too many arguments for ${entry.name}`, entry);
  return { input, common };
}
