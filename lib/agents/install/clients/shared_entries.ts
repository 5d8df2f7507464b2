// Building blocks for the clients' descriptions: the entries and paths that several clients have in common.
import { host } from "../../../host/mod.ts";
import { join, resolve } from "../../../host/path.ts";
import type { ConfigEntry } from "../entries/entry.ts";
import { jsonServerEntry } from "../entries/json_server.ts";
import {
  instructionsEntry,
  type InstructionsOptions,
  skillEntry,
  withoutInstructions,
} from "../entries/markdown.ts";
import { joinFlags } from "../launch.ts";
import type { InstallContext } from "./client.ts";

/** The files, from the root, in which clients list their servers under `mcpServers`. */
const MCP_SERVERS_FILES = [".mcp.json", ".claude.json", ".gemini/settings.json", ".cursor/mcp.json"];

/** A client's configuration folder. The environment variable can move the user's folder, but never a project's. */
export function configFolder(context: InstallContext, variable: string, defaultFolder: string): string {
  const override = context.isUserLevel ? host.env(variable) : undefined;
  return resolve(context.root, override || defaultFolder);
}

/** The command line that starts idd's MCP server. */
export function serverCommand(context: InstallContext, idd = context.launch.command): string[] {
  return [...idd, "mcp", ...joinFlags(context.isUserLevel)];
}

/** The text of an instruction file without idd's block, or "" if there is none. */
export function userInstructions(context: InstallContext, path: string): string {
  return context.inspectFile(path, withoutInstructions)?.trim() ?? "";
}

/** idd's block in an instruction file such as AGENTS.md. */
export function instructionsIn(
  context: InstallContext,
  path: string,
  options: Pick<InstructionsOptions, "pointer" | "maxBytes"> = {},
): ConfigEntry {
  const shellCommand = context.launch.shellCommand;
  return instructionsEntry(path, { shellCommand, isUserLevel: context.isUserLevel, ...options });
}

/** idd's skill. Every client except Claude Code looks for skills in `.agents`. */
export function skillIn(context: InstallContext, folder = join(context.root, ".agents")): ConfigEntry {
  return skillEntry(join(folder, "skills", "idd", "SKILL.md"), context.launch.shellCommand);
}

/** Parts of a server's entry that only one client understands. */
interface ClientSpecific {
  /** A command that starts idd, in place of the usual one. */
  idd?: readonly string[];
  /** More members of the entry. */
  members?: object;
}

/**
 * idd's server under `mcpServers` in a JSON file. If a symbolic link shares the file with another client, the
 * client-specific parts are left out, since the other client might reject them.
 */
export function mcpServerIn(
  context: InstallContext,
  path: string,
  specific: ClientSpecific = {},
): ConfigEntry {
  const isShared = MCP_SERVERS_FILES
    .map((name) => join(context.root, name))
    .some((other) => other !== path && context.isSameFile(other, path));
  const usable: ClientSpecific = isShared ? {} : specific;
  const [command, ...args] = serverCommand(context, usable.idd);
  return jsonServerEntry(path, {
    parentPaths: () => [["mcpServers"]],
    server: { command, args, ...usable.members },
    isUserLevel: context.isUserLevel,
  });
}
