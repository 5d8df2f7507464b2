// Chooses the command line with which an agent's client starts idd. None of the choices can download anything.
import { FIND_IN_PROJECT, FIND_IN_WORKSPACE } from "../../../templates/agents.ts";
import { host } from "../../host/mod.ts";
import { basename, dirname, isAbsolute, join } from "../../host/path.ts";
import { sameJson } from "../../model/format/json.ts";
import { shellWord } from "../../model/text/text.ts";
import { exists, isExecutable } from "../../storage/files.ts";

export interface Launch {
  /** The program and arguments that start idd, for the MCP server and the hooks. */
  command: readonly string[];
  /** What the model should type in a shell to start idd, for the instructions. */
  shellCommand: string;
  /** Tells the user that the command will not work yet. */
  warning?: string;
}

const PACKAGE = "@debonet/idd";
const NO_JOIN = "--no-join";

const FROM_PATH: Launch = { command: ["idd"], shellCommand: "idd" };

/** A short script finds the package in the nearest node_modules, so the command works from any subfolder. */
const FROM_NODE_MODULES: Launch = {
  command: ["node", "-e", FIND_IN_PROJECT, "idd"],
  shellCommand: "node_modules/.bin/idd",
};

const FROM_WORKSPACE_NODE_MODULES = ["node", "-e", FIND_IN_WORKSPACE, "idd"];

/** The command for a client that may start servers outside the project, and passes its folder in IDD_WORKSPACE. */
export function workspaceCommand({ command }: Launch): readonly string[] {
  return command === FROM_NODE_MODULES.command ? FROM_WORKSPACE_NODE_MODULES : command;
}

/** Folders in node_modules do not count: a package manager adds them to PATH only while it runs idd. */
function isOnPath(): boolean {
  const isWindows = host.os === "windows";
  const programs = isWindows ? ["idd.exe", "idd.cmd"] : ["idd"];
  return (host.env("PATH") ?? "").split(isWindows ? ";" : ":")
    .filter((folder) => isAbsolute(folder) && basename(dirname(folder)) !== "node_modules")
    .some((folder) => programs.some((program) => isExecutable(join(folder, program))));
}

/** Whether the checkout has the package. A copy in a folder above it counts only if that copy is running now. */
function isInNodeModules(top: string): boolean {
  for (let folder = top;; folder = dirname(folder)) {
    const installed = join(folder, "node_modules", PACKAGE);
    if (exists(installed)) {
      if (folder === top) return true;
      const runningScript = host.selfCommand().at(-1)!;
      if (runningScript.startsWith(host.realPath(installed))) return true;
    }
    if (folder === dirname(folder)) return false;
  }
}

/** The command for a project's files. They are committed, so it contains no path of this machine. */
export function projectLaunch(top: string): Launch {
  if (isInNodeModules(top)) return FROM_NODE_MODULES;
  if (isOnPath()) return FROM_PATH;
  const warning = "Agents will start `idd`, which is not on your PATH. " +
    `Put it there, or install ${PACKAGE} in this project and run this again.`;
  return { ...FROM_PATH, warning };
}

/** The command for the user's own files. A bare name is preferred, because an upgrade may move the program. */
export function userLaunch(): Launch {
  if (isOnPath() && host.os !== "windows") return FROM_PATH;
  const command = host.selfCommand();
  return { command, shellCommand: isOnPath() ? "idd" : command.map(shellWord).join(" ") };
}

/** The user's own configuration also runs in strangers' repositories, so it must never join a questionnaire unasked. */
export function joinFlags(isUserLevel: boolean): string[] {
  return isUserLevel ? [NO_JOIN] : [];
}

/** Whether the line runs `mcp` on an absolute path to idd, as setup would have written before the program moved. */
function usesOldInstallPath(line: readonly unknown[]): boolean {
  const program = String(line.at(-2));
  return line.at(-1) === "mcp" && line.length <= 3 && isAbsolute(program) && /^idd\b/.test(basename(program));
}

/** Whether setup could have written this command line for the MCP server. If not, the user wrote it. */
export function isGeneratedCommand(commandLine: readonly unknown[], isUserLevel: boolean): boolean {
  const line = isUserLevel && commandLine.at(-1) === NO_JOIN ? commandLine.slice(0, -1) : commandLine;
  const knownCommands = [FROM_PATH.command, FROM_NODE_MODULES.command, FROM_WORKSPACE_NODE_MODULES];
  if (isUserLevel) knownCommands.push(host.selfCommand());
  if (knownCommands.some((command) => sameJson([...command, "mcp"], line))) return true;
  return isUserLevel && usesOldInstallPath(line);
}
