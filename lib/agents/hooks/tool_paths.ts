// Finds the files that a client's tool reads or changes, from the tool's arguments.
import { systemCode } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { basename, resolve } from "../../host/path.ts";

type ToolInput = Record<string, unknown>;

/** The arguments in which the clients' tools name a file. */
const PATH_ARGUMENTS = ["file_path", "notebook_path", "filePath", "path"];
/** The arguments in which Codex and OpenCode pass a patch, which names its files in header lines. */
const PATCH_ARGUMENTS = ["command", "patchText"];
const PATCH_HEADER = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;
/** The arguments in which Gemini CLI and OpenCode name the folder that a shell command runs in. */
const FOLDER_ARGUMENTS = ["dir_path", "workdir"];

/** Programs that print the files that they are given. Codex has no other way to read one, and any model may use them. */
const READING_PROGRAM = /^(cat|bat|nl|head|tail|sed|awk|grep|rg|less|more|type|get-content)$/i;
/** Matches a word of a shell command with its quotes, or else captures a character that ends a command. */
const SHELL_TOKEN = /(?:'[^']*'|"[^"]*"|\\.|[^\s;&|()<>'"])+|([;&|()\n])/g;
/** What follows this much of a command is most likely a here-document. */
const MAX_COMMAND_LENGTH = 4000;

function textArguments(input: ToolInput, names: readonly string[]): string[] {
  return names.map((name) => input[name])
    .filter((value): value is string => typeof value === "string" && value !== "");
}

/** Returns the absolute paths of the files that an editing tool changes. */
export function editedPaths(input: ToolInput, cwd: string): string[] {
  const paths = textArguments(input, PATH_ARGUMENTS);
  for (const patch of textArguments(input, PATCH_ARGUMENTS)) {
    for (const [, path] of patch.matchAll(PATCH_HEADER)) paths.push(path!.trim());
  }
  return paths.map((path) => resolve(cwd, path));
}

/** Returns the absolute paths of the files that a reading tool or a shell command has read. */
export function readPaths(input: ToolInput, cwd: string): string[] {
  const paths = textArguments(input, PATH_ARGUMENTS).map((path) => resolve(cwd, path));
  if (typeof input.command === "string") {
    const folder = resolve(cwd, ...textArguments(input, FOLDER_ARGUMENTS));
    paths.push(...argumentsOfReaders(input.command, folder));
  }
  return paths.filter(isFile);
}

/** Returns every argument of the programs that print files, as a path. Variables and globs are not expanded. */
function argumentsOfReaders(commandLine: string, cwd: string): string[] {
  const paths: string[] = [];
  let folder = cwd;
  for (const [program = "", ...words] of simpleCommands(commandLine.slice(0, MAX_COMMAND_LENGTH))) {
    if (program === "cd") folder = resolve(folder, words.at(-1) ?? ".");
    if (!READING_PROGRAM.test(basename(program))) continue;
    for (const word of words) {
      // Claude Code reports the folder that its shell is in after the command, so there a `cd` must not count again.
      paths.push(resolve(folder, word), resolve(cwd, word));
    }
  }
  return [...new Set(paths)];
}

/** Splits a command line at its operators, and returns the words of each part without their quotes. */
function simpleCommands(commandLine: string): string[][] {
  const commands: string[][] = [[]];
  for (const [word, operator] of commandLine.matchAll(SHELL_TOKEN)) {
    if (operator !== undefined) commands.push([]);
    else commands.at(-1)!.push(word.replace(/'([^']*)'|"([^"]*)"|\\(\W)/g, "$1$2$3"));
  }
  return commands;
}

function isFile(path: string): boolean {
  try {
    return host.stat(path)?.kind === "file";
  } catch (error) {
    // An argument such as a pattern or a script can be too long for a file's name.
    if (systemCode(error) === undefined) throw error;
    return false;
  }
}
