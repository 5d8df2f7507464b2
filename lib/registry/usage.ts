// Spells a command's parameters for usage lines, help and errors, and defines the flags that every command
// has.
import { Refusal } from "../errors.ts";
import { kebabCase } from "./spelling.ts";
import type { CatalogEntry, Parameter } from "./types.ts";

function optionalFlag(flag: string, type: Parameter["type"], description: string): Parameter {
  return { member: flag, flag, type, required: false, repeatable: false, description };
}

/** Lists the flags that idd itself handles for a command, such as `--json`. */
export function commonFlags(
  { needs, stdin, plugin }: Pick<CatalogEntry, "needs" | "stdin" | "plugin">,
): Parameter[] {
  const flags: Parameter[] = [];
  if (stdin !== undefined) {
    const description = "Read the document from this file; - is standard input";
    const names = stdin.fileFlag ? ["file", stdin.fileFlag] : ["file"];
    for (const name of names) flags.push({ ...optionalFlag(name, "string", description), takes: "path" });
  }
  if (needs === "project" || plugin) {
    flags.push(optionalFlag("branch", "string", "Use this branch's questionnaire"));
  }
  flags.push(
    optionalFlag("json", "boolean", "Print the result, or the error, as JSON"),
    optionalFlag("C", "string", "Run as if in this folder"),
    optionalFlag("help", "boolean", "Show this help"),
  );
  return flags;
}

/** The flags that may come before a command's name. */
export const FLAGS_BEFORE_COMMAND: readonly Parameter[] = [
  ...commonFlags({ needs: "project" }),
  optionalFlag("version", "boolean", "Print idd's version"),
];

/** For each kind of value, the parameter names that imply it. The last word of a longer name counts too. */
const NAMES_BY_VALUE_KIND = {
  dir: ["C", "dir", "folder"],
  path: ["file", "path", "out", "output", "page", "parse"],
  id: ["id", "session"],
  name: ["name", "branch", "agent", "status"],
  branch: ["asked-on", "into"],
  "name|url": ["remote"],
  url: ["url"],
  address: ["host"],
  port: ["port"],
  seconds: ["timeout", "seconds", "time-limit"],
  time: ["at"],
  command: ["command", "gate"],
};

/**
 * Returns the kind of value that a parameter takes: the one that it declares, or the one that its name
 * implies.
 */
export function valueKindOf({ takes, flag, member }: Parameter): string | undefined {
  if (takes !== undefined) return takes;
  const name = flag ?? kebabCase(member);
  const lastWord = name.split("-").at(-1)!;
  const match = Object.entries(NAMES_BY_VALUE_KIND).find(([, names]) =>
    names.includes(name) || names.includes(lastWord)
  );
  return match?.[0];
}

/** Returns the word that stands for a flag's value in help, such as `path` in `--file <path>`. */
function valueName(parameter: Parameter): string {
  if (parameter.choices !== undefined) return "choice";
  const takes = valueKindOf(parameter);
  if (parameter.idsFrom || takes === "question" || takes === "whole-question") return "id";
  return takes ?? (parameter.type === "string" ? "text" : parameter.type);
}

/** Lists a command's own parameters, and then the common flags that it does not define itself. */
export function allParameters(entry: CatalogEntry): Parameter[] {
  const { parameters } = entry;
  return [
    ...parameters,
    ...commonFlags(entry).filter(({ flag }) => !parameters.some((own) => own.flag === flag)),
  ];
}

/** Returns the name by which messages refer to a parameter: `<id>`, `-C` or `--note`. */
export function labelOf({ member, flag }: Parameter): string {
  if (flag === undefined) return `<${kebabCase(member)}>`;
  return flag.length === 1 ? `-${flag}` : `--${flag}`;
}

/** Longer lists of choices are left to the parameter's description. */
const MAX_CHOICES_LENGTH = 40;
/** A usage line shows `[options]` if a command has more optional flags than this. */
const MAX_LISTED_FLAGS = 3;

function syntaxOfOneUse(parameter: Parameter): string {
  const label = labelOf(parameter);
  const choices = parameter.choices?.join("|") ?? "";
  const showsChoices = choices !== "" && choices.length <= MAX_CHOICES_LENGTH;
  if (parameter.flag === undefined) return showsChoices ? `<${choices}>` : label;
  if (parameter.type === "boolean") return label;
  return `${label} <${showsChoices ? choices : valueName(parameter)}>`;
}

/** Shows how a parameter is written, such as `--note <text>` or `<path>...`. */
export function syntaxOf(parameter: Parameter): string {
  return syntaxOfOneUse(parameter) + (parameter.repeatable ? "..." : "");
}

/** Shows how a command is written, with its optional parameters in brackets. */
export function usageLine({ name, parameters, stdin }: CatalogEntry): string {
  const optionalFlags = parameters.filter(({ flag, required }) => flag !== undefined && !required);
  const hidesFlags = optionalFlags.length > MAX_LISTED_FLAGS;
  const words = ["idd", name];
  for (const parameter of parameters) {
    if (hidesFlags && optionalFlags.includes(parameter)) continue;
    words.push(parameter.required ? syntaxOf(parameter) : `[${syntaxOf(parameter)}]`);
  }
  if (hidesFlags) words.push("[options]");
  if (stdin) words.push("[--file <path>]");
  return words.join(" ");
}

/** Plumbing commands whose names a newcomer tries first, and the everyday command that was likely meant. */
const LIKELY_MEANT = new Map([
  ["add", "ask"],
  ["answer", "reply"],
  ["init", "setup"],
  ["status", "inbox"],
  ["wait", "show <id> --wait"],
]);

/**
 * Creates the error for a wrong command line. Its hint is the command's usage line, if the command is known.
 */
export function usageError(problem: string | readonly string[], entry?: CatalogEntry): Refusal {
  const usage = entry === undefined
    ? "idd <command> [arguments]; `idd --help` lists the commands"
    : usageLine(entry);
  const meant = entry && LIKELY_MEANT.get(entry.name);
  const advice = meant === undefined ? "" : `\nThis is a plumbing command; you may want \`idd ${meant}\`.`;
  return new Refusal(problem, { code: "usage", hint: `usage: ${usage}${advice}` });
}
