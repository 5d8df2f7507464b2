// What belongs at the end of a command line that is still being typed.
import type { CatalogEntry, Parameter } from "../catalog_types.ts";
import { allParameters, BEFORE_COMMAND, labelOf } from "../usage.ts";

export interface Candidate {
  value: string;
  about?: string;
}

export interface Position {
  /** What has been typed of the word, without `lead`. */
  typed: string;
  /** `--flag=`, when the value is joined to its flag. */
  lead: string;
  /** Commands or flags that may stand here. */
  names: Candidate[];
  /** The parameter whose value this is. */
  parameter?: Parameter;
  command?: CatalogEntry;
  /** What the line has given so far, by member. */
  given: Map<string, { parameter: Parameter; text: string }>;
}

function commandsAfter(path: readonly string[], catalog: readonly CatalogEntry[]): Candidate[] {
  const prefix = path.map((word) => `${word} `).join("");
  const found = new Map<string, string>();
  for (const { name, summary } of catalog.filter(({ name }) => name.startsWith(prefix))) {
    const [word, inner] = name.slice(prefix.length).split(" ") as [string, string?];
    found.set(word, inner === undefined ? summary : found.has(word) ? `${found.get(word)}, ${inner}` : inner);
  }
  return [...found].map(([value, about]) => ({ value, about }));
}

/** `words` follow the program's name; the last is the one at the cursor, and may be empty. */
export function positionIn(words: readonly string[], catalog: readonly CatalogEntry[]): Position {
  const given: Position["given"] = new Map();
  const path: string[] = [];
  let command: CatalogEntry | undefined;
  let awaited: Parameter | undefined;
  let count = 0;
  let flagsEnded = false;
  const flags = () => (command ? allParameters(command) : BEFORE_COMMAND).filter(({ flag }) => flag);
  const isFlag = (word: string) => !flagsEnded && /^-(\D|$)/.test(word);
  function split(word: string): [Parameter | undefined, string | undefined] {
    const [label, ...value] = word.split("=");
    return [flags().find((flag) => labelOf(flag) === label), value.length > 0 ? value.join("=") : undefined];
  }
  function nextPositional(): Parameter | undefined {
    const positionals = command!.parameters.filter(({ flag }) => flag === undefined);
    return positionals[count] ?? positionals.find(({ repeatable }) => repeatable);
  }
  const give = (parameter: Parameter | undefined, text: string) =>
    parameter && given.set(parameter.member, { parameter, text });

  for (const word of words.slice(0, -1)) {
    if (awaited !== undefined) {
      give(awaited, word);
      awaited = undefined;
    } else if (word === "--" && !flagsEnded) flagsEnded = true;
    else if (isFlag(word)) {
      const [flag, joined] = split(word);
      if (flag?.type === "boolean" || joined !== undefined) give(flag, joined ?? "");
      else awaited = flag;
    } else if (command !== undefined) {
      give(nextPositional(), word);
      count++;
    } else if (word !== "help" || path.length > 0) {
      path.push(word);
      command = catalog.find(({ name }) => name === path.join(" "));
    }
  }

  const typed = words.at(-1) ?? "";
  const position = { typed, lead: "", names: [], command, given };
  const unusedFlags = () =>
    flags().filter(({ member, repeatable }) => repeatable || !given.has(member))
      .map((flag) => ({ value: labelOf(flag), about: flag.description }));
  if (awaited !== undefined) return { ...position, parameter: awaited };
  if (isFlag(typed)) {
    const [parameter, joined] = split(typed);
    return joined === undefined
      ? { ...position, names: unusedFlags() }
      : { ...position, parameter, typed: joined, lead: typed.slice(0, typed.length - joined.length) };
  }
  if (command === undefined) return { ...position, names: commandsAfter(path, catalog) };
  const parameter = nextPositional();
  return { ...position, parameter, names: parameter || flagsEnded ? [] : unusedFlags() };
}
