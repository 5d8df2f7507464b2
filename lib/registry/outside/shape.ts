// From whatever a plugin's module gives to one checked form.
import * as v from "valibot";
import { Refusal } from "../../errors.ts";
import { Text } from "../../model/fields.ts";
import { problemsOf } from "../../model/problems.ts";
import { API_VERSION } from "../define.ts";
import { describeCommand } from "../describe.ts";
import { firstWord } from "../spelling.ts";
import type { CommandDefinition, PluginDefinition } from "../types.ts";
import { commonFlags, labelOf } from "../usage.ts";
import { versionProblem } from "./installed.ts";
import { COMMAND_NAME, PLUGIN_NAME, PLUGIN_NAME_RULE } from "./names.ts";

export interface OutsidePlugin extends PluginDefinition {
  commands: readonly CommandDefinition[];
}

type Loose = Record<string, unknown>;

const isLoose = (value: unknown): value is Loose => typeof value === "object" && value !== null;
const Callable = v.custom((value) => typeof value === "function", "must be a function");
const Members = v.array(v.string());

const ToolHints = v.partial(v.strictObject({
  description: Text,
  members: v.record(v.string(), v.string()),
  hidden: Members,
  opaque: Members,
  required: Members,
  destructive: v.boolean(),
  idempotent: v.boolean(),
}));

const Command = v.strictObject({
  name: v.pipe(
    v.string(),
    v.regex(COMMAND_NAME, "must be one or two lowercase words, 48 characters at most"),
  ),
  summary: v.pipe(Text, v.check((text) => !text.includes("\n"), "must be one line")),
  description: v.optional(v.string()),
  section: v.optional(v.string()),
  effect: v.picklist(["read", "write", "admin"]),
  needs: v.picklist(["nothing", "repository", "project"]),
  mcp: v.optional(v.union([v.boolean(), ToolHints])),
  guide: v.optional(Text),
  examples: v.optional(v.array(v.object({ about: v.string(), argv: Members }))),
  input: v.custom(
    (input) => isLoose(input) && input.kind === "schema" && !input.async && isLoose(input.entries),
    "must be an object schema that is not async, such as v.strictObject({})",
  ),
  positionals: v.optional(Members),
  flags: v.optional(v.record(v.string(), v.string())),
  stdin: v.optional(v.object({
    member: v.string(),
    format: v.optional(v.picklist(["json", "text"])),
    unless: v.optional(v.union([v.picklist(["always", "silent"]), Members])),
    fileFlag: v.optional(v.string()),
  })),
  run: Callable,
  render: Callable,
  advise: v.optional(Callable),
});

const Whole = v.strictObject({
  name: v.pipe(v.string(), v.regex(PLUGIN_NAME, PLUGIN_NAME_RULE)),
  apiVersion: v.unknown(),
  commands: v.array(v.unknown()),
  describe: v.optional(Callable),
  listings: v.optional(Callable),
  check: v.optional(Callable),
});

function inputProblems(command: CommandDefinition): string[] {
  const { input: { entries }, positionals = [], flags = {}, stdin } = command;
  const faults = [
    ...Object.keys(entries).filter((member) => entries[member]?.kind !== "schema" || entries[member].async)
      .map((member) => `input.${member} must be a schema that is not async`),
    ...[...positionals, ...Object.keys(flags), ...stdin ? [stdin.member] : []]
      .filter((member) => !Object.hasOwn(entries, member)).map((member) =>
        `${member} is not a member of input`
      ),
  ];
  if (faults.length > 0) return faults;
  const entry = describeCommand(command, "outside");
  const taken = new Set(["h", ...commonFlags(entry).map(({ flag }) => flag)]);
  return entry.parameters.flatMap((parameter, index) => {
    const { flag, member, repeatable } = parameter;
    if (flag === undefined) {
      return repeatable && index < positionals.length - 1
        ? [`${member} is an array, so it must come last`]
        : [];
    }
    if (!/^[A-Za-z][\w-]*$/.test(flag)) {
      return [`${member} does not make a flag's name; give it one in flags`];
    }
    if (taken.has(flag)) return [`the flag ${labelOf(parameter)} is taken; give ${member} another in flags`];
    taken.add(flag);
    return [];
  });
}

function commandProblems(given: unknown, index: number, names: readonly unknown[]): string[] {
  const command = given as CommandDefinition;
  const name = names[index];
  const problems = problemsOf(Command, given);
  if (problems.length === 0) {
    problems.push(...inputProblems(command));
    if (command.mcp && command.effect === "admin") {
      problems.push("an admin command cannot be offered over MCP");
    }
    if (names.indexOf(name) < index) problems.push("is defined twice");
    if (name !== firstWord(command.name) && names.includes(firstWord(command.name))) {
      problems.push(`${firstWord(command.name)} cannot be both a command and a group`);
    }
  }
  return problems.map((problem) => `command ${typeof name === "string" ? name : index + 1}: ${problem}`);
}

export function refuseVersion(version: unknown): void {
  const problem = versionProblem(version ?? API_VERSION);
  if (problem !== undefined) throw new Refusal(problem);
}

/** Takes a command, an array of commands, or a plugin. Without a name, the first command's first word is the name. */
export function pluginFrom(given: unknown): OutsidePlugin {
  if (!isLoose(given)) {
    throw new Refusal("its default export must return a command, an array of them, or a plugin");
  }
  const isCommand = ["run", "input", "render"].some((member) => member in given);
  const { apiVersion, ...rest } = given;
  refuseVersion(apiVersion);
  const whole: Loose = Array.isArray(given) ? { commands: given } : isCommand ? { commands: [rest] } : rest;
  const commands = whole.commands ?? [];
  const names = Array.isArray(commands) ? commands.map((command) => command?.name) : [];
  const name = whole.name ?? (typeof names[0] === "string" ? firstWord(names[0]) : undefined);
  let problems = names.flatMap((_, index) => commandProblems((commands as unknown[])[index], index, names));
  if (problems.length === 0) {
    problems =
      Array.isArray(commands) && commands.length === 0 && !(whole.describe || whole.listings || whole.check)
        ? ["it offers no commands and no hooks"]
        : problemsOf(Whole, { ...whole, name, apiVersion, commands });
  }
  if (problems.length > 0) throw new Refusal(problems);
  return {
    ...whole,
    name: name as string,
    // Help's first screen is for idd's own commands.
    commands: (commands as CommandDefinition[]).map((command) => ({
      ...command,
      examples: command.examples ?? [],
      section: undefined,
    })),
  };
}
