// The command line: from arguments to printed text and an exit code.
import { Refusal, toCommandError } from "../errors.ts";
import { host } from "../host/mod.ts";
import { resolve } from "../host/path.ts";
import { INPUT_BYTES } from "../limits.ts";
import { maskCredentials } from "../model/credentials.ts";
import { parseJson } from "../model/json.ts";
import { formatProblems, type Problem } from "../model/problems.ts";
import { readingInput, readText } from "../storage/files.ts";
import { VERSION } from "../version.ts";
import { parseArguments, type ParsedArguments, UnknownFlag } from "./argv.ts";
import { type Frontend, realFolder } from "./context.ts";
import { describeCommand } from "./describe.ts";
import { runCommand } from "./invoke.ts";
import { withSandboxAdvice } from "./sandbox_advice.ts";
import { print, promptLine, readStdinText, readStdinTextIfSent } from "./terminal.ts";
import type { CatalogEntry, Context, LoadedCommand, Registry } from "./types.ts";
import { commonFlags, labelOf, usageError } from "./usage.ts";

function printJson(value: unknown): void {
  print("stdout", JSON.stringify(value ?? null));
}

/** Runs idd and gives its exit code. */
export async function main(registry: Registry, args: readonly string[]): Promise<number> {
  const wantsJson = args.slice(0, args.includes("--") ? args.indexOf("--") : undefined).includes("--json");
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

async function dispatch(registry: Registry, args: readonly string[], wantsJson: boolean): Promise<number> {
  let start = 0;
  while (args[start]?.startsWith("-")) start += args[start] === "-C" || args[start] === "--branch" ? 2 : 1;
  const leading = args.slice(0, start);
  const [first, second, ...rest] = args.slice(start);
  if (first === "help") return dispatch(registry, [...args.slice(start + 1), "--help"], wantsJson);
  if (first === undefined && leading.some((word) => ["--version", "-V", "-v"].includes(word))) {
    wantsJson ? printJson({ version: VERSION }) : print("stdout", VERSION);
    return 0;
  }
  const single = first === undefined || first.includes(" ") ? undefined : await registry.load(first);
  // A name is a command or a group of commands, never both.
  const grouped = single !== undefined || second === undefined
    ? undefined
    : await registry.load(`${first} ${second}`);
  const command = grouped ?? single;
  if (command !== undefined) {
    return run(registry, command, [...leading, ...grouped ? rest : args.slice(start + 1)]);
  }
  const { explainNoCommand } = await import("./no_command.ts");
  print(
    "stdout",
    explainNoCommand(await registry.catalog(), leading, args.slice(start)),
  );
  return 0;
}

async function parse(words: readonly string[], entry: CatalogEntry): Promise<ParsedArguments> {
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

async function optionalStdin(): Promise<string | undefined> {
  if (host.isTerminal("stdin")) return undefined;
  const text = await readStdinTextIfSent();
  if (text === undefined) {
    print("stderr", "idd: nothing came on standard input; `--file -` would wait for it");
  }
  return text?.trim() ? text : undefined;
}

/** The document that a command takes from standard input or `--file`, as a member of its input. */
async function readDocument(
  { definition }: LoadedCommand,
  entry: CatalogEntry,
  { input, common: { file } }: ParsedArguments,
  cwd: string,
): Promise<object> {
  if (definition.stdin === undefined) return {};
  const { member, format, unless = [] } = definition.stdin;
  const document = (name: string, text: string | undefined) =>
    text === undefined
      ? {}
      : { [member]: format === "text" ? text : readingInput(name, () => parseJson(text)) };
  if (file === undefined) {
    if (unless === "silent") return document("stdin", await optionalStdin());
    if (unless === "always" || unless.some((other) => other in input)) return {};
    if (host.isTerminal("stdin")) {
      throw usageError("give the document on standard input, or with --file", entry);
    }
  }
  if (file === undefined || file === "-") {
    const text = readStdinText();
    if (format !== "text" && text.trim() === "") throw usageError("stdin is not JSON: it is empty", entry);
    return document("stdin", text);
  }
  const text = readText(resolve(cwd, file), INPUT_BYTES, file);
  if (text === undefined) throw new Refusal(`${file} does not exist`, { code: "unreadable" });
  return document(file, text);
}

/** Names each member as the user gave it: a flag, a position, or a member of the document. */
function refuseInput(problems: readonly Problem[], entry: CatalogEntry, documentName: string): Refusal {
  const lines = problems.flatMap(({ path: [member, ...inner], text }) => {
    const parameter = entry.parameters.find((parameter) => parameter.member === member);
    const label = parameter
      ? labelOf(parameter)
      : member !== undefined && inner.length === 0
      ? documentName
      : "";
    // A repeated flag's values have no numbers on the command line.
    const path = parameter?.repeatable && inner.length === 1 ? [] : inner;
    return formatProblems([{ path, text }]).map((line) =>
      `${label}${line.startsWith("[") ? "" : " "}${line}`.trimStart()
    );
  });
  const inArguments = problems.some(({ path }) => path[0] !== entry.stdin?.member);
  const distinct = [...new Set(lines)];
  return inArguments
    ? usageError(distinct.length === 1 ? distinct[0]! : distinct, entry)
    : new Refusal(distinct, { code: "invalid-input" });
}

/** Listening for signals takes time, so it starts when a command first asks. A second signal ends the process. */
function interruption(): () => AbortSignal {
  let controller: AbortController | undefined;
  return () => {
    if (controller === undefined) {
      const created = controller = new AbortController();
      host.onInterrupt(() => created.signal.aborted ? host.exit(130) : created.abort());
    }
    return controller.signal;
  };
}

async function run(registry: Registry, command: LoadedCommand, words: readonly string[]): Promise<number> {
  const entry = describeCommand(command.definition, command.plugin);
  const parsed = await parse(words, entry);
  const { help, json, directory = ".", branch, file } = parsed.common;
  if (help) {
    json ? printJson(entry) : print("stdout", (await import("./help.ts")).commandHelp(entry));
    return 0;
  }
  const cwd = realFolder(host.cwd(), directory);
  const signal = interruption();
  const background: Parameters<Context["keepRunning"]>[] = [];
  const frontend: Frontend = {
    registry,
    via: "cli",
    cwd,
    branch,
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
  await Promise.all(background.flatMap(([work, later]) => [
    work,
    later?.then((last) => last && (json ? printJson(last.result) : print("stdout", last.text))),
  ]));
  return completed.exitCode;
}
