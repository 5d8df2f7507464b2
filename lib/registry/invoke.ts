// The entry point that the command line, MCP and HTTP share. `enter` is the only way to a context, and so to the
// records: it checks the caller's permission, and the context checks again at each write. `runCommand` enters for a
// command, checks that what it needs exists, validates its input, and calls its `run`.
import { Refusal } from "../errors.ts";
import { forEachString } from "../model/format/json.ts";
import { formatProblems, type Problem, validate } from "../model/format/problems.ts";
import { type Permission, requirePermission } from "../project/actor.ts";
import { openProject, requireRepository } from "../project/project.ts";
import { type ContextOptions, createContext } from "./context.ts";
import type { Frontend } from "./frontend.ts";
import { permissionToRun } from "./permissions.ts";
import type { Context, LoadedCommand, Outcome } from "./types.ts";

/** Gives a front end's call its context, or refuses it if the caller lacks the permission. */
export function enter(
  frontend: Frontend,
  permission: Permission,
  options: Omit<ContextOptions, "invoke"> = {},
): Context {
  requirePermission(frontend, permission);
  return createContext(frontend, { ...options, invoke });
}

/** How a caller supplies a command's input. */
export interface Invocation {
  /** Called once the command's needs are met, so that a missing project is reported before input is read. */
  input(): object | Promise<object>;
  /** Turns problems with the input into a refusal in the caller's own terms. */
  refuse?(problems: readonly Problem[]): Refusal;
}

/** A command that has run, with its result and exit code. */
export interface Completed extends Outcome {
  /** The result as the command line prints it. */
  render(): string;
}

/**
 * Finds strings with half of a surrogate pair, which UTF-8 cannot store. A model's wrong `\u` escape leaves
 * one.
 */
function findLoneSurrogates(input: object): Problem[] {
  const problems: Problem[] = [];
  for (const [member, value] of Object.entries(input)) {
    forEachString(value, (text, path) => {
      if (text.isWellFormed()) return;
      const where = path === "" ? "" : `in ${path} `;
      problems.push({
        path: [member],
        text: `has ${where}half of a surrogate pair; write the character itself`,
      });
    });
  }
  return problems;
}

/** Runs a command that is already loaded. Invalid input is refused before any of `run` executes. */
export async function runCommand(
  command: LoadedCommand,
  invocation: Invocation,
  frontend: Frontend,
): Promise<Completed> {
  const { definition } = command;
  let exitCode: Outcome["exitCode"] = 0;
  const context = enter(frontend, permissionToRun(definition, frontend), {
    plugin: command.plugin,
    setExitCode(code) {
      exitCode = code;
    },
  });
  if (definition.needs === "project") await openProject(context);
  if (definition.needs === "repository") requireRepository(context);

  const given = await invocation.input();
  // A schema's checks and transformations are a plugin's code too, so its guard reports what they throw.
  const check = () => validate(definition.input, given);
  const { output: input, problems } = command.guard?.(check) ?? check();
  if (problems.length === 0) problems.push(...findLoneSurrogates(given));
  if (problems.length > 0) {
    throw invocation.refuse?.(problems) ?? new Refusal(formatProblems(problems), { code: "invalid-input" });
  }
  const result = await definition.run(input, context);
  return { result, exitCode, render: () => definition.render(result, input) };
}

/** Runs a command by name on input that is already a value. A failure is thrown. */
export async function invoke(name: string, input: object, frontend: Frontend): Promise<Completed> {
  const command = await frontend.registry.load(name);
  if (command === undefined) throw new Refusal(`unknown command ${name}`, { code: "usage" });
  return runCommand(command, { input: () => input }, frontend);
}
