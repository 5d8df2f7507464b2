// Installing the hooks without switching off anyone else's, and telling whether they would run.
import {
  BLOCK_END,
  BLOCK_START,
  CONCORD_GATE,
  type Hook,
  hookBlock,
  HOOKS,
  LOCAL_BIN,
} from "../../../templates/hooks.ts";
import { Refusal } from "../../errors.ts";
import type { Repository } from "../../storage/git/repository.ts";
import { git, tryGit } from "../../storage/git/run.ts";
import { host } from "../../host/mod.ts";
import { basename, dirname, join, resolve } from "../../host/path.ts";
import { INPUT_BYTES } from "../../limits.ts";
import { insideCheckout } from "../../storage/checkout.ts";
import { exists, isExecutable, readText, replaceFile } from "../../storage/files.ts";

export const HOOK_FOLDER = ".githooks";
const SHELL_SCRIPT = /^#!.*\b(ba|da|k|z)?sh\b/;

function topOf({ top, gitDir }: Repository): string {
  if (top !== undefined) return top;
  throw new Refusal(`${gitDir} is a bare repository, where nothing is merged`, {
    hint: "Run this in a checkout.",
  });
}

/** The user's `core.hooksPath`. idd gives git another on every command line, which is left out. */
async function configuredHookFolder(repository: Repository): Promise<string | undefined> {
  const args = ["config", "--show-scope", "--type=path", "-z", "--get-all", "core.hooksPath"];
  const fields = (await tryGit(repository, args) ?? "").split("\0");
  return fields.findLast((_, index) => index % 2 === 1 && fields[index - 1] !== "command");
}

/** Husky has git run its wrappers in `.husky/_`, and those run the user's scripts one folder up. */
function scriptFolder(folder: string): string {
  return basename(folder) === "_" && exists(join(folder, "h")) ? dirname(folder) : folder;
}

/** A hook may be any program, so its bytes are not held to be text. */
function peek(path: string): string {
  const bytes = host.stat(path)?.kind === "file" ? host.readFile(path, INPUT_BYTES) : undefined;
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
}

const linesOf = (script: string): string[] => script.split("\n").map((line) => line.trim());
const commandsOf = (script: string): string[] => linesOf(script).filter((line) => /^[^#]/.test(line));

/** What a hook's script lacks, if anything. A person may also call idd in their own words. */
function lackOf(script: string, hook: Hook, top: string): string | undefined {
  if (host.os !== "windows" && (script.startsWith("\ufeff") || script.includes("\r\n"))) {
    return "has CRLF line endings or a byte order mark, which the shell cannot run";
  }
  if (script.includes(BLOCK_START)) {
    const isIntact = linesOf(script).join("\n").includes(linesOf(hookBlock(hook)).join("\n"));
    return isIntact ? undefined : "holds idd's lines, but changed or out of date";
  }
  const wanted = [`merge-hook ${hook}`];
  if (hook === "pre-commit" && exists(join(top, "concord.json"))) wanted.push(CONCORD_GATE);
  const missing = wanted.find((words) => !commandsOf(script).some((line) => line.includes(words)));
  return missing && `does not run \`${missing.replace(/^merge/, "idd merge")}\``;
}

function hookProblem(folder: string, hook: Hook, top: string): string | undefined {
  const path = join(folder, hook);
  const script = join(scriptFolder(folder), hook);
  const absent = [script, path].find((file) => !exists(file));
  if (absent !== undefined) return `${absent} is missing`;
  if (!isExecutable(path)) return `${path} is not executable`;
  const lack = lackOf(peek(script), hook, top);
  return lack && `${script} ${lack}`;
}

export interface HookCheck {
  /** Where git looks for this checkout's hooks. */
  folder: string;
  problems: string[];
}

export async function checkHooks(repository: Repository): Promise<HookCheck> {
  const top = topOf(repository);
  const configured = await configuredHookFolder(repository);
  const folder = resolve(top, configured ?? join(repository.commonDir, "hooks"));
  const problems = HOOKS.flatMap((hook) => hookProblem(folder, hook, top) ?? []);
  if (problems.length === 0 || folder === join(top, HOOK_FOLDER)) return { folder, problems };
  const setting = configured === undefined ? "is not set" : `is ${configured}, not ${HOOK_FOLDER}`;
  const isUsed = problems.length < HOOKS.length;
  return {
    folder,
    problems: isUsed ? problems : [`core.hooksPath ${setting}, and ${folder} lacks idd's hooks`],
  };
}

/** Whether idd's lines were ever put in this checkout's own hook folder. */
export function hasHookFiles({ top }: Repository): boolean {
  return top !== undefined && HOOKS.some((hook) => peek(join(top, HOOK_FOLDER, hook)).includes(BLOCK_START));
}

/** Whether the hooks' shell lines will find an idd to run. */
export function hooksFindIdd(repository: Repository): boolean {
  const [separator, names] = host.os === "windows" ? [";", ["idd", "idd.exe"]] : [":", ["idd"]];
  const onPath = (host.env("PATH") ?? "").split(separator).flatMap((folder) =>
    names.map((name) => join(folder, name))
  );
  return [join(topOf(repository), LOCAL_BIN), ...onPath].some(isExecutable);
}

function refusalWithLines(reason: string, folder: string, top: string): Refusal {
  const additions = HOOKS.filter((hook) => hookProblem(folder, hook, top) !== undefined).map((hook) =>
    `In ${join(scriptFolder(folder), hook)}:\n\n${hookBlock(hook)}`
  );
  const advice =
    "Add these lines near the top of each shell script (a new one starts with #!/bin/sh and is " +
    "executable), then run `idd merge-hook check`.";
  return new Refusal(`${reason}, so nothing was changed`, {
    code: "hooks-in-use",
    hint: additions.length === 0
      ? `The hooks in ${scriptFolder(folder)} already run idd.`
      : [advice, ...additions].join("\n\n"),
  });
}

/** The hooks that setting `core.hooksPath` would switch off. idd's own pre-commit stands in for Concord's. */
function hooksAtStake(folder: string, top: string): string[] {
  const isConcords = (name: string) =>
    name === "pre-commit" && exists(join(top, "concord.json")) &&
    commandsOf(peek(join(folder, name))).every((line) =>
      /^set -\w+$|^(exec )?(npx |npm exec -- )?concord spec-map --gate$/.test(line)
    );
  return host.listFolder(folder).sort().filter((name) =>
    !name.includes(".") && isExecutable(join(folder, name)) && !isConcords(name)
  );
}

/** Keeps every line of the user's. Undefined for a script that shell lines cannot be added to. */
function withBlock(script: string, hook: Hook): string | undefined {
  const lines = (script.trim() === "" ? "#!/bin/sh\n" : script).split(/\r?\n/);
  if (!SHELL_SCRIPT.test(lines[0]!)) return undefined;
  const [start, end] = [BLOCK_START, BLOCK_END].map((mark) =>
    lines.findIndex((line) => line.trim() === mark)
  );
  if (start === -1) return lines.toSpliced(1, 0, hookBlock(hook)).join("\n");
  return end! < start! ? undefined : lines.toSpliced(start!, end! - start! + 1, hookBlock(hook)).join("\n");
}

export interface Installed {
  folder: string;
  /** The hooks whose files were written. */
  written: Hook[];
}

export async function installHooks(repository: Repository): Promise<Installed> {
  const top = topOf(repository);
  const folder = join(top, HOOK_FOLDER);
  const configured = await configuredHookFolder(repository);
  const active = resolve(top, configured ?? join(repository.commonDir, "hooks"));
  if (configured !== undefined && active !== folder) {
    throw refusalWithLines(`core.hooksPath is already ${configured}`, active, top);
  }
  // Forwarding to them would not do: a branch or worktree that lacks the folder would run none of them.
  const atStake = configured === undefined ? hooksAtStake(active, top) : [];
  if (atStake.length > 0) {
    throw refusalWithLines(
      `setting core.hooksPath would switch off ${atStake.join(", ")} in ${active}`,
      active,
      top,
    );
  }
  if ((host.stat(insideCheckout(top, HOOK_FOLDER))?.kind ?? "folder") !== "folder") {
    throw new Refusal(`${folder} is not a folder`);
  }
  const scripts = HOOKS.filter((hook) => hookProblem(folder, hook, top) !== undefined).map((hook) => {
    const path = join(folder, hook);
    const isFile = (host.stat(path, { followLinks: false })?.kind ?? "file") === "file";
    const script = isFile ? withBlock(readText(path, INPUT_BYTES) ?? "", hook) : undefined;
    if (script === undefined) throw refusalWithLines(`idd cannot add its lines to ${path}`, folder, top);
    return { hook, path, script };
  });
  for (const { path, script } of scripts) replaceFile(path, script, { durable: true, mode: 0o755 });
  await git(repository, ["config", "--local", "core.hooksPath", HOOK_FOLDER]);
  return { folder, written: scripts.map(({ hook }) => hook) };
}
