// The command-line front end. It finds the command that the arguments name, parses the rest for it, reads its
// input document if it takes one, runs it, and prints its result or its error.
import { Refusal, toCommandError } from "../errors.ts";
import { host } from "../host/mod.ts";
import { resolve } from "../host/path.ts";
import { INPUT_BYTES } from "../limits.ts";
import { maskCredentials } from "../model/text/credentials.ts";
import { parseJson } from "../model/format/json.ts";
import { formatProblems, type Problem } from "../model/format/problems.ts";
import { readingInput, readText } from "../storage/files.ts";
import { VERSION } from "../version.ts";
import { parseArguments, type ParsedArguments, UnknownFlag } from "./argv.ts";
import { describeCommand } from "./describe.ts";
import { runCommand } from "./invoke.ts";
import { withSandboxAdvice } from "./sandbox_advice.ts";
import { print, promptLine, readStdinText, readStdinTextIfSent } from "./terminal.ts";
import type { CatalogEntry, Context, LoadedCommand, Registry } from "./types.ts";
import { commonFlags, labelOf, usageError } from "./usage.ts";
import type { Frontend } from "./frontend.ts";
import { readAttachmentFile, realFolder } from "./files.ts";
import { ALL_PERMISSIONS } from "../project/actor.ts";
import { actorOfShell, clientOfShell } from "../agents/identity.ts";

function printJson(value: unknown): void {
  print("stdout", JSON.stringify(value ?? null));
}

/** Runs idd and returns its exit code. Every error is caught and printed here. */
export async function main(registry: Registry, args: readonly string[]): Promise<number> {
  // An error must be printed as JSON even if the arguments cannot be parsed, so this looks ahead for the flag.
  const beforeDoubleDash = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  const wantsJson = beforeDoubleDash.includes("--json");
  try {
    return await Promise.race([dispatch(registry, args, wantsJson), failOnStall()]);
  } catch (thrown) {
    const error = toCommandError(thrown);
    const { code, hint, problems } = error;
    const message = maskCredentials(error.message);
    print("stderr", problems ? message : `idd: ${message}`);
    if (hint !== undefined) print("stderr", code === "usage" ? hint : `hint: ${hint}`);
    if (wantsJson) printJson({ error: { code, message, hint: hint ?? null } });
    return error.exitCode;
  }
}

/** A runtime exits with 0 when a command waits for something that can no longer happen. This reports it as a bug. */
function failOnStall(): Promise<never> {
  return new Promise((_, reject) => {
    host.onStall(() => reject(new Error("the command stopped before it had finished its work")));
  });
}

/** Counts the arguments before the command's name. Of the flags allowed there, two take a value. */
function countLeadingFlags(args: readonly string[]): number {
  let count = 0;
  while (args[count]?.startsWith("-")) count += args[count] === "-C" || args[count] === "--branch" ? 2 : 1;
  return count;
}

/**
 * Loads the command that the first word names, or the first two, and returns it with the words after its
 * name.
 */
async function findCommand(
  registry: Registry,
  words: readonly string[],
): Promise<{ command: LoadedCommand; rest: readonly string[] } | undefined> {
  const [first, second] = words;
  if (first === undefined) return undefined;
  const oneWord = first.includes(" ") ? undefined : await registry.load(first);
  // A name is a command or a group of commands, never both.
  if (oneWord !== undefined) return { command: oneWord, rest: words.slice(1) };
  const twoWords = second === undefined ? undefined : await registry.load(`${first} ${second}`);
  return twoWords && { command: twoWords, rest: words.slice(2) };
}

/** Runs the command that the arguments name, or prints help or the version. Returns the exit code. */
async function dispatch(registry: Registry, args: readonly string[], wantsJson: boolean): Promise<number> {
  const leadingFlags = args.slice(0, countLeadingFlags(args));
  const words = args.slice(leadingFlags.length);
  if (words[0] === "help") return dispatch(registry, [...words.slice(1), "--help"], wantsJson);
  if (words.length === 0 && leadingFlags.some((flag) => ["--version", "-V", "-v"].includes(flag))) {
    if (wantsJson) printJson({ version: VERSION });
    else print("stdout", VERSION);
    return 0;
  }
  const found = await findCommand(registry, words);
  if (found !== undefined) return run(registry, found.command, [...leadingFlags, ...found.rest]);
  // Help and spelling suggestions are loaded only when they are printed, here and below.
  const { explainNoCommand } = await import("./no_command.ts");
  print("stdout", explainNoCommand(await registry.catalog(), leadingFlags, words));
  return 0;
}

/** Parses a command's arguments. For an unknown flag, the error suggests the one that was probably meant. */
async function parseOrSuggest(words: readonly string[], entry: CatalogEntry): Promise<ParsedArguments> {
  try {
    return parseArguments(words, entry);
  } catch (error) {
    if (!(error instanceof UnknownFlag)) throw error;
    const labels = [...entry.parameters.filter(({ flag }) => flag), ...commonFlags(entry)].map(labelOf);
    const { didYouMean } = await import("./suggest.ts");
    const advice = didYouMean(error.message, labels) ||
      (error.message.includes(" ") ? "; put -- before text that starts with a dash" : "");
    throw usageError(`unknown option ${error.message.slice(0, 60)}${advice}`, entry);
  }
}

/** Reads a document that the caller may or may not send. Returns undefined if none came, or it is blank. */
async function readOptionalStdin(): Promise<string | undefined> {
  if (host.isTerminal("stdin")) return undefined;
  const text = await readStdinTextIfSent();
  if (text === undefined) {
    print("stderr", "idd: nothing came on standard input; `--file -` would wait for it");
  }
  return text?.trim() ? text : undefined;
}

/**
 * Reads the document that a command takes from standard input or `--file`. Returns an object with that one
 * input member, or an empty object if there is no document.
 */
async function readDocument(
  { definition }: LoadedCommand,
  entry: CatalogEntry,
  { input, common: { file } }: ParsedArguments,
  cwd: string,
): Promise<object> {
  if (definition.stdin === undefined) return {};
  const { member, format, unless = [] } = definition.stdin;
  function asInput(sourceName: string, text: string | undefined): object {
    if (text === undefined) return {};
    return { [member]: format === "text" ? text : readingInput(sourceName, () => parseJson(text)) };
  }
  if (file === undefined) {
    if (unless === "silent") return asInput("stdin", await readOptionalStdin());
    if (unless === "always" || unless.some((other) => other in input)) return {};
    if (host.isTerminal("stdin")) {
      throw usageError("give the document on standard input, or with --file", entry);
    }
  }
  if (file === undefined || file === "-") {
    const text = readStdinText();
    if (format !== "text" && text.trim() === "") throw usageError("stdin is not JSON: it is empty", entry);
    return asInput("stdin", text);
  }
  const text = readText(resolve(cwd, file), INPUT_BYTES, file);
  if (text === undefined) throw new Refusal(`${file} does not exist`, { code: "unreadable" });
  return asInput(file, text);
}

/**
 * Words one problem with the input in the terms that the user gave it: as a flag, an argument or the
 * document.
 */
function describeProblem({ path, text }: Problem, entry: CatalogEntry, documentName: string): string[] {
  const [member, ...innerPath] = path;
  const parameter = entry.parameters.find((parameter) => parameter.member === member);
  let label = "";
  if (parameter !== undefined) label = labelOf(parameter);
  else if (member !== undefined && innerPath.length === 0) label = documentName;
  // A repeated flag's values have no indexes on the command line, so the index is left out.
  const shownPath = parameter?.repeatable && innerPath.length === 1 ? [] : innerPath;
  return formatProblems([{ path: shownPath, text }]).map((line) => {
    const separator = line.startsWith("[") ? "" : " ";
    return (label + separator + line).trimStart();
  });
}

/** Creates the error for invalid input. It is a usage error unless all the problems are in the document. */
function refuseInput(problems: readonly Problem[], entry: CatalogEntry, documentName: string): Refusal {
  const lines = [...new Set(problems.flatMap((problem) => describeProblem(problem, entry, documentName)))];
  const isOnlyInDocument = problems.every(({ path }) => path[0] === entry.stdin?.member);
  if (isOnlyInDocument) return new Refusal(lines, { code: "invalid-input" });
  return usageError(lines.length === 1 ? lines[0]! : lines, entry);
}

/**
 * Returns a function that gives the signal which Ctrl-C aborts. Listening for signals takes time, so it
 * starts only when a command first asks. A second Ctrl-C ends the process at once.
 */
function lazyInterruptSignal(): () => AbortSignal {
  let controller: AbortController | undefined;
  return () => {
    if (controller === undefined) {
      const created = new AbortController();
      controller = created;
      host.onInterrupt(() => created.signal.aborted ? host.exit(130) : created.abort());
    }
    return controller.signal;
  };
}

/** Runs one command on the words after its name, prints its result, and returns its exit code. */
async function run(registry: Registry, command: LoadedCommand, words: readonly string[]): Promise<number> {
  const entry = describeCommand(command.definition, command.plugin);
  const parsed = await parseOrSuggest(words, entry);
  const { help, json, directory = ".", branch, file } = parsed.common;
  if (help) {
    if (json) printJson(entry);
    else print("stdout", (await import("./help.ts")).commandHelp(entry));
    return 0;
  }
  const cwd = realFolder(host.cwd(), directory);
  const signal = lazyInterruptSignal();
  const background: Parameters<Context["keepRunning"]>[] = [];
  const frontend: Frontend = {
    registry,
    via: "cli",
    actor: actorOfShell(),
    // Whoever has a shell here can write to the clone anyway. An agent's answer is recorded as its report.
    permissions: ALL_PERMISSIONS,
    cwd,
    branch,
    get client() {
      return clientOfShell(cwd);
    },
    get session() {
      return host.env("IDD_SESSION") || frontend.client?.session;
    },
    readAttachment: readAttachmentFile,
    readStdin: readStdinText,
    get signal() {
      return signal();
    },
    get prompt() {
      return host.isTerminal("stdin") && host.isTerminal("stderr")
        ? (text: string) => promptLine(text, signal())
        : undefined;
    },
    progress: (text) => print("stderr", `idd: ${text}`),
    keepRunning: (...job) => void background.push(job),
  };
  const completed = await runCommand(command, {
    input: async () => ({ ...parsed.input, ...await readDocument(command, entry, parsed, cwd) }),
    refuse: (problems) => refuseInput(problems, entry, file === undefined || file === "-" ? "stdin" : file),
  }, frontend).catch((thrown) => Promise.reject(withSandboxAdvice(thrown, entry)));
  const text = json ? JSON.stringify(completed.result ?? null) : completed.render();
  if (text !== "") print("stdout", text);
  // A server prints its result at once and keeps running. It may have a second result to print later.
  function printLaterResult(later: { result: unknown; text: string } | undefined): void {
    if (later === undefined) return;
    if (json) printJson(later.result);
    else print("stdout", later.text);
  }
  await Promise.all(background.flatMap(([work, later]) => [work, later?.then(printLaterResult)]));
  return completed.exitCode;
}
