// Installs the git hooks that guard merges, and checks that git would run them. idd adds a marked block of
// shell lines to each script in `.githooks` and points `core.hooksPath` there, unless that would switch off
// someone else's hooks. In a project that uses Concord (it has a concord.json), pre-commit also runs
// Concord's gate.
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
import { insideCheckout } from "../../storage/checkout/confinement.ts";
import { exists, isExecutable, readText, replaceFile } from "../../storage/files.ts";

export const HOOK_FOLDER = ".githooks";
const SHELL_SCRIPT = /^#!.*\b(ba|da|k|z)?sh\b/;

function requireCheckoutTop({ top, gitDir }: Repository): string {
  if (top !== undefined) return top;
  throw new Refusal(`${gitDir} is a bare repository, where nothing is merged`, {
    hint: "Run this in a checkout.",
  });
}

/**
 * Returns the user's `core.hooksPath`. idd overrides that setting whenever it runs git, so a value from the
 * command line is skipped.
 */
async function configuredHookFolder(repository: Repository): Promise<string | undefined> {
  const args = ["config", "--show-scope", "--type=path", "-z", "--get-all", "core.hooksPath"];
  // The output alternates between a scope and a value.
  const fields = (await tryGit(repository, args) ?? "").split("\0");
  return fields.findLast((_, index) => index % 2 === 1 && fields[index - 1] !== "command");
}

/**
 * Returns the folder of the scripts that the user edits. Husky has git run its wrappers in `.husky/_`, and
 * those run the scripts one folder up.
 */
function scriptFolder(folder: string): string {
  return basename(folder) === "_" && exists(join(folder, "h")) ? dirname(folder) : folder;
}

/**
 * Reads a hook, or returns "" if it is missing. A hook may be a binary, so bytes that are not UTF-8 are no
 * error.
 */
function readHook(path: string): string {
  const bytes = host.stat(path)?.kind === "file" ? host.readFile(path, INPUT_BYTES) : undefined;
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
}

function trimmedLines(script: string): string[] {
  return script.split("\n").map((line) => line.trim());
}

/** Returns the lines of a script that are neither blank nor comments. */
function commandLines(script: string): string[] {
  return trimmedLines(script).filter((line) => line !== "" && !line.startsWith("#"));
}

/**
 * Explains why a script would not run idd's hook, or returns undefined if it would. The script may hold idd's
 * own block, or lines that a person wrote to call idd.
 */
function scriptProblem(script: string, hook: Hook, top: string): string | undefined {
  if (host.os !== "windows" && (script.startsWith("\ufeff") || script.includes("\r\n"))) {
    return "has CRLF line endings or a byte order mark, which the shell cannot run";
  }
  if (script.includes(BLOCK_START)) {
    const isIntact = trimmedLines(script).join("\n").includes(trimmedLines(hookBlock(hook)).join("\n"));
    return isIntact ? undefined : "holds idd's lines, but changed or out of date";
  }
  const wanted = [`merge-hook ${hook}`];
  if (hook === "pre-commit" && exists(join(top, "concord.json"))) wanted.push(CONCORD_GATE);
  const missing = wanted.find((words) => !commandLines(script).some((line) => line.includes(words)));
  return missing && `does not run \`${missing.replace(/^merge/, "idd merge")}\``;
}

/**
 * Explains why one hook in `folder` would not run idd, or returns undefined if it would. `top` is the
 * checkout's top folder.
 */
function hookProblem(folder: string, hook: Hook, top: string): string | undefined {
  const path = join(folder, hook);
  const script = join(scriptFolder(folder), hook);
  const absent = [script, path].find((file) => !exists(file));
  if (absent !== undefined) return `${absent} is missing`;
  if (!isExecutable(path)) return `${path} is not executable`;
  const problem = scriptProblem(readHook(script), hook, top);
  return problem && `${script} ${problem}`;
}

export interface HookCheck {
  /** Where git looks for this checkout's hooks. */
  folder: string;
  problems: string[];
}

/**
 * Checks the hooks that git would run. If they are in another folder and none runs idd, the one problem
 * reported is `core.hooksPath`.
 */
export async function checkHooks(repository: Repository): Promise<HookCheck> {
  const top = requireCheckoutTop(repository);
  const configured = await configuredHookFolder(repository);
  const folder = resolve(top, configured ?? join(repository.commonDir, "hooks"));
  const problems = HOOKS.flatMap((hook) => hookProblem(folder, hook, top) ?? []);
  if (problems.length === 0 || folder === join(top, HOOK_FOLDER)) return { folder, problems };
  const setting = configured === undefined ? "is not set" : `is ${configured}, not ${HOOK_FOLDER}`;
  const someHookRunsIdd = problems.length < HOOKS.length;
  return {
    folder,
    problems: someHookRunsIdd ? problems : [`core.hooksPath ${setting}, and ${folder} lacks idd's hooks`],
  };
}

/** Whether idd's lines were ever put in this checkout's own hook folder. */
export function hasHookFiles({ top }: Repository): boolean {
  return top !== undefined &&
    HOOKS.some((hook) => readHook(join(top, HOOK_FOLDER, hook)).includes(BLOCK_START));
}

/** Whether the hooks' shell lines will find an idd to run. */
export function hooksFindIdd(repository: Repository): boolean {
  const isWindows = host.os === "windows";
  const separator = isWindows ? ";" : ":";
  const names = isWindows ? ["idd", "idd.exe"] : ["idd"];
  const onPath = (host.env("PATH") ?? "").split(separator).flatMap((folder) =>
    names.map((name) => join(folder, name))
  );
  return [join(requireCheckoutTop(repository), LOCAL_BIN), ...onPath].some(isExecutable);
}

/**
 * Creates the error for hooks that idd will not change. Its hint has the lines for the user to add by hand.
 */
function manualInstallRefusal(reason: string, folder: string, top: string): Refusal {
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

/**
 * Lists the hooks that setting `core.hooksPath` would switch off. A pre-commit hook that only runs Concord's
 * gate is not counted, because idd's own runs that too.
 */
function hooksThatWouldStop(folder: string, top: string): string[] {
  const runsOnlyConcord = (name: string) =>
    name === "pre-commit" && exists(join(top, "concord.json")) &&
    commandLines(readHook(join(folder, name))).every((line) =>
      /^set -\w+$|^(exec )?(npx |npm exec -- )?concord spec-map --gate$/.test(line)
    );
  return host.listFolder(folder).sort().filter((name) =>
    !name.includes(".") && isExecutable(join(folder, name)) && !runsOnlyConcord(name)
  );
}

/**
 * Returns the script with idd's block added after its first line, or brought up to date. All the user's lines
 * are kept. Returns undefined if it is not a shell script, or if the block's end marker is missing.
 */
function withBlock(script: string, hook: Hook): string | undefined {
  const lines = (script.trim() === "" ? "#!/bin/sh\n" : script).split(/\r?\n/);
  if (!SHELL_SCRIPT.test(lines[0]!)) return undefined;
  const start = lines.findIndex((line) => line.trim() === BLOCK_START);
  const end = lines.findIndex((line) => line.trim() === BLOCK_END);
  if (start === -1) return lines.toSpliced(1, 0, hookBlock(hook)).join("\n");
  if (end < start) return undefined;
  return lines.toSpliced(start, end - start + 1, hookBlock(hook)).join("\n");
}

export interface InstalledHooks {
  folder: string;
  /** The hooks whose files were written. */
  written: Hook[];
}

/** Writes the hooks that are missing or out of date, and sets `core.hooksPath`. A refusal changes nothing. */
export async function installHooks(repository: Repository): Promise<InstalledHooks> {
  const top = requireCheckoutTop(repository);
  const folder = join(top, HOOK_FOLDER);
  const configured = await configuredHookFolder(repository);
  const active = resolve(top, configured ?? join(repository.commonDir, "hooks"));
  if (configured !== undefined && active !== folder) {
    throw manualInstallRefusal(`core.hooksPath is already ${configured}`, active, top);
  }
  // idd's hooks cannot simply call the existing ones: on a branch without `.githooks`, none would run.
  const wouldStop = configured === undefined ? hooksThatWouldStop(active, top) : [];
  if (wouldStop.length > 0) {
    throw manualInstallRefusal(
      `setting core.hooksPath would switch off ${wouldStop.join(", ")} in ${active}`,
      active,
      top,
    );
  }
  const existing = host.stat(insideCheckout(top, HOOK_FOLDER));
  if (existing !== undefined && existing.kind !== "folder") {
    throw new Refusal(`${folder} is not a folder`);
  }
  const scripts = HOOKS.filter((hook) => hookProblem(folder, hook, top) !== undefined).map((hook) => {
    const path = join(folder, hook);
    const existingHook = host.stat(path, { followLinks: false });
    const isAbsentOrFile = existingHook === undefined || existingHook.kind === "file";
    const script = isAbsentOrFile ? withBlock(readText(path, INPUT_BYTES) ?? "", hook) : undefined;
    if (script === undefined) throw manualInstallRefusal(`idd cannot add its lines to ${path}`, folder, top);
    return { hook, path, script };
  });
  for (const { path, script } of scripts) replaceFile(path, script, { durable: true, mode: 0o755 });
  await git(repository, ["config", "--local", "core.hooksPath", HOOK_FOLDER]);
  return { folder, written: scripts.map(({ hook }) => hook) };
}
