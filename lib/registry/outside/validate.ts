// Validates what a plugin's module exports, and converts it to one form. An author may export a single
// command, an array of commands, or a whole plugin.
import * as v from "valibot";
import { Refusal } from "../../errors.ts";
import { Text } from "../../model/records/fields.ts";
import { problemsOf } from "../../model/format/problems.ts";
import { API_VERSION } from "../define.ts";
import { describeCommand } from "../describe.ts";
import { firstWord } from "../spelling.ts";
import type { CommandDefinition, PluginDefinition } from "../types.ts";
import { commonFlags, labelOf } from "../usage.ts";
import { versionProblem } from "./installed.ts";
import { COMMAND_NAME, PLUGIN_NAME, PLUGIN_NAME_RULE } from "./names.ts";

/** A plugin that the user has installed, after validation. */
export interface OutsidePlugin extends PluginDefinition {
  commands: readonly CommandDefinition[];
}

type UncheckedObject = Record<string, unknown>;

function isObjectOrArray(value: unknown): value is UncheckedObject {
  return typeof value === "object" && value !== null;
}

const Callable = v.custom((value) => typeof value === "function", "must be a function");
const StringList = v.array(v.string());

const ToolHintsSchema = v.partial(v.strictObject({
  description: Text,
  members: v.record(v.string(), v.string()),
  hidden: StringList,
  opaque: StringList,
  required: StringList,
  destructive: v.boolean(),
  idempotent: v.boolean(),
}));

const CommandSchema = v.strictObject({
  name: v.pipe(
    v.string(),
    v.regex(COMMAND_NAME, "must be one or two lowercase words, 48 characters at most"),
  ),
  summary: v.pipe(Text, v.check((text) => !text.includes("\n"), "must be one line")),
  description: v.optional(v.string()),
  section: v.optional(v.string()),
  effect: v.picklist(["read", "write", "admin"]),
  needs: v.picklist(["nothing", "repository", "project"]),
  mcp: v.optional(v.union([v.boolean(), ToolHintsSchema])),
  guide: v.optional(Text),
  examples: v.optional(v.array(v.object({ about: v.string(), argv: StringList }))),
  input: v.custom(
    (input) =>
      isObjectOrArray(input) && input.kind === "schema" && !input.async && isObjectOrArray(input.entries),
    "must be an object schema that is not async, such as v.strictObject({})",
  ),
  positionals: v.optional(StringList),
  flags: v.optional(v.record(v.string(), v.string())),
  stdin: v.optional(v.object({
    member: v.string(),
    format: v.optional(v.picklist(["json", "text"])),
    unless: v.optional(v.union([v.picklist(["always", "silent"]), StringList])),
    fileFlag: v.optional(v.string()),
  })),
  run: Callable,
  render: Callable,
  advise: v.optional(Callable),
});

const PluginSchema = v.strictObject({
  name: v.pipe(v.string(), v.regex(PLUGIN_NAME, PLUGIN_NAME_RULE)),
  apiVersion: v.unknown(),
  commands: v.array(v.unknown()),
  describe: v.optional(Callable),
  listings: v.optional(Callable),
  check: v.optional(Callable),
});

/**
 * Checks that each input member is a schema, and that `positionals`, `flags` and `stdin` name only such
 * members.
 */
function memberProblems(command: CommandDefinition): string[] {
  const { input: { entries }, positionals = [], flags = {}, stdin } = command;
  const problems: string[] = [];
  for (const [member, schema] of Object.entries(entries)) {
    if (schema?.kind !== "schema" || schema.async) {
      problems.push(`input.${member} must be a schema that is not async`);
    }
  }
  const namedMembers = [...positionals, ...Object.keys(flags)];
  if (stdin) namedMembers.push(stdin.member);
  for (const member of namedMembers) {
    if (!Object.hasOwn(entries, member)) problems.push(`${member} is not a member of input`);
  }
  return problems;
}

/** Checks that the command's parameters can be told apart on a command line. */
function parameterProblems(command: CommandDefinition): string[] {
  const entry = describeCommand(command, "outside");
  const lastPositional = (command.positionals ?? []).length - 1;
  const takenFlags = new Set(["h", ...commonFlags(entry).map(({ flag }) => flag)]);
  const problems: string[] = [];
  for (const [index, parameter] of entry.parameters.entries()) {
    const { flag, member, repeatable } = parameter;
    if (flag === undefined) {
      if (repeatable && index < lastPositional) problems.push(`${member} is an array, so it must come last`);
    } else if (!/^[A-Za-z][\w-]*$/.test(flag)) {
      problems.push(`${member} cannot be used as the name of a flag; give it another in flags`);
    } else if (takenFlags.has(flag)) {
      problems.push(`the flag ${labelOf(parameter)} is taken; give ${member} another in flags`);
    } else takenFlags.add(flag);
  }
  return problems;
}

/** Checks the plugin's command at `index`. `names` holds the names of all its commands. */
function commandProblems(given: unknown, index: number, names: readonly unknown[]): string[] {
  const command = given as CommandDefinition;
  const name = names[index];
  const problems = problemsOf(CommandSchema, given);
  if (problems.length === 0) {
    problems.push(...memberProblems(command));
    if (problems.length === 0) problems.push(...parameterProblems(command));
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

/**
 * Refuses a plugin that was written for another version of the API. One that names no version is accepted.
 */
export function refuseVersion(version: unknown): void {
  const problem = versionProblem(version ?? API_VERSION);
  if (problem !== undefined) throw new Refusal(problem);
}

/** Wraps a single command, or an array of commands, in the form of a whole plugin. */
function asWholePlugin(exported: UncheckedObject): UncheckedObject {
  if (Array.isArray(exported)) return { commands: exported };
  const { apiVersion: _, ...members } = exported;
  const isCommand = ["run", "input", "render"].some((member) => member in exported);
  return isCommand ? { commands: [members] } : members;
}

/**
 * Validates what a plugin exported. A plugin with no name takes the first word of its first command's name.
 */
export function validatePlugin(exported: unknown): OutsidePlugin {
  if (!isObjectOrArray(exported)) {
    throw new Refusal("its default export must return a command, an array of them, or a plugin");
  }
  const { apiVersion } = exported;
  refuseVersion(apiVersion);
  const plugin = asWholePlugin(exported);
  const commands = plugin.commands ?? [];
  const names = Array.isArray(commands) ? commands.map((command) => command?.name) : [];
  const name = plugin.name ?? (typeof names[0] === "string" ? firstWord(names[0]) : undefined);

  const inCommands = names.flatMap((_, index) =>
    commandProblems((commands as unknown[])[index], index, names)
  );
  if (inCommands.length > 0) throw new Refusal(inCommands);
  const hasHooks = Boolean(plugin.describe || plugin.listings || plugin.check);
  if (Array.isArray(commands) && commands.length === 0 && !hasHooks) {
    throw new Refusal(["it offers no commands and no hooks"]);
  }
  const inPlugin = problemsOf(PluginSchema, { ...plugin, name, apiVersion, commands });
  if (inPlugin.length > 0) throw new Refusal(inPlugin);

  return {
    ...plugin,
    name: name as string,
    commands: (commands as CommandDefinition[]).map((command) => ({
      ...command,
      examples: command.examples ?? [],
      // The sections on help's first screen are only for idd's own commands.
      section: undefined,
    })),
  };
}
