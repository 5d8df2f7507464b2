import { Refusal } from "../errors.ts";
import { kebabCase } from "./spelling.ts";
import type { CatalogEntry, Parameter } from "./types.ts";

const own = (flag: string, type: Parameter["type"], description: string): Parameter => (
  { member: flag, flag, type, required: false, repeatable: false, description }
);

/** The flags that idd itself handles for a command. */
export function commonFlags(
  { needs, stdin, plugin }: Pick<CatalogEntry, "needs" | "stdin" | "plugin">,
): Parameter[] {
  const fileFlags = stdin === undefined ? [] : ["file", ...stdin.fileFlag ? [stdin.fileFlag] : []];
  return [
    ...fileFlags.map((flag) => ({
      ...own(flag, "string", "Read the document from this file; - is standard input"),
      takes: "path",
    })),
    ...needs === "project" || plugin ? [own("branch", "string", "Use this branch's questionnaire")] : [],
    own("json", "boolean", "Print the result, or the error, as JSON"),
    own("C", "string", "Run as if in this folder"),
    own("help", "boolean", "Show this help"),
  ];
}

/** The flags that may come before a command's name. */
export const BEFORE_COMMAND: readonly Parameter[] = [
  ...commonFlags({ needs: "project" }),
  own("version", "boolean", "Print idd's version"),
];

/** What a value is when its schema does not say: each kind, with the names or last words that mean it. */
const KINDS = {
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

export function takenBy({ takes, flag, member }: Parameter): string | undefined {
  const name = flag ?? kebabCase(member);
  const names = [name, name.split("-").at(-1)];
  return takes ?? Object.entries(KINDS).find(([, words]) => words.some((word) => names.includes(word)))?.[0];
}

function valueName(parameter: Parameter): string {
  if (parameter.choices !== undefined) return "choice";
  const takes = takenBy(parameter);
  if (parameter.idsFrom || takes === "question" || takes === "whole-question") return "id";
  return takes ?? (parameter.type === "string" ? "text" : parameter.type);
}

/** A command's own parameters, then those of idd's flags that it does not define itself. */
export function allParameters(entry: CatalogEntry): Parameter[] {
  const { parameters } = entry;
  return [
    ...parameters,
    ...commonFlags(entry).filter(({ flag }) => !parameters.some((own) => own.flag === flag)),
  ];
}

export function labelOf({ member, flag }: Parameter): string {
  return flag === undefined ? `<${kebabCase(member)}>` : flag.length === 1 ? `-${flag}` : `--${flag}`;
}

export function syntaxOf(parameter: Parameter): string {
  const { flag, type, choices, repeatable } = parameter;
  const listed = choices?.join("|") ?? "";
  const value = listed !== "" && listed.length <= 40 ? `<${listed}>` : undefined;
  const words = flag === undefined
    ? value ?? labelOf(parameter)
    : type === "boolean"
    ? labelOf(parameter)
    : `${labelOf(parameter)} ${value ?? `<${valueName(parameter)}>`}`;
  return repeatable ? `${words}...` : words;
}

export function usageLine({ name, parameters, stdin }: CatalogEntry): string {
  const optionalFlags = parameters.filter(({ flag, required }) => flag !== undefined && !required);
  const shown = optionalFlags.length > 3
    ? parameters.filter((parameter) => !optionalFlags.includes(parameter))
    : parameters;
  const words = shown.map((parameter) =>
    parameter.required ? syntaxOf(parameter) : `[${syntaxOf(parameter)}]`
  );
  return [
    "idd",
    name,
    ...words,
    ...shown === parameters ? [] : ["[options]"],
    ...stdin ? ["[--file <path>]"] : [],
  ].join(" ");
}

/** Plumbing commands whose names a newcomer tries first, and the everyday command that was likely meant. */
const LIKELY_MEANT = new Map([
  ["add", "ask"],
  ["answer", "reply"],
  ["init", "setup"],
  ["status", "inbox"],
  ["wait", "show <id> --wait"],
]);

export function usageError(problem: string | readonly string[], entry?: CatalogEntry): Refusal {
  const usage = entry === undefined
    ? "idd <command> [arguments]; `idd --help` lists the commands"
    : usageLine(entry);
  const meant = entry && LIKELY_MEANT.get(entry.name);
  const advice = meant === undefined ? "" : `\nThis is a plumbing command; you may want \`idd ${meant}\`.`;
  return new Refusal(problem, { code: "usage", hint: `usage: ${usage}${advice}` });
}
