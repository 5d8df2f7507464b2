// Where OpenCode keeps its MCP servers, plugins, skills and instructions. A plugin takes the place of hooks.
import { OPENCODE_PLUGIN_HEADER, openCodePlugin } from "../../../../templates/opencode_plugin.ts";
import { join } from "../../../host/path.ts";
import { isObject } from "../../../model/format/json.ts";
import { exists } from "../../../storage/files.ts";
import { SESSION_MEMBER } from "../../identity.ts";
import { valueAt } from "../editing/jsonc.ts";
import { type ConfigEntry, removeOnly } from "../entries/entry.ts";
import { jsonServerEntry } from "../entries/json_server.ts";
import { joinFlags } from "../launch.ts";
import type { AgentClient, InstallContext } from "./client.ts";
import { configFolder, instructionsIn, serverCommand, skillIn, userInstructions } from "./shared_entries.ts";

/**
 * OpenCode 1 reads servers only from `mcp`, and OpenCode 2 also from `mcp.servers`. The nested form is therefore used
 * only in a file that uses it already. A `mcp.servers` with a `type` or `enabled` is a server named "servers".
 */
function serverParentPaths(text: string): string[][] {
  const servers = valueAt(text, ["mcp", "servers"]);
  const isNested = isObject(servers) && typeof servers.type !== "string" &&
    typeof servers.enabled !== "boolean";
  return isNested ? [["mcp", "servers"], ["mcp"]] : [["mcp"]];
}

/** The server goes into the file that already has it, else the first that exists, else a new opencode.json. */
function serverEntries(context: InstallContext, folder: string): ConfigEntry[] {
  const { isUserLevel } = context;
  const server = { type: "local", command: serverCommand(context) };
  const candidates = ["opencode.jsonc", "opencode.json"]
    .flatMap((name) => isUserLevel ? [name] : [name, join(".opencode", name)])
    .map((name) =>
      jsonServerEntry(join(folder, name), { parentPaths: serverParentPaths, server, isUserLevel })
    );
  const isInstalled = (entry: ConfigEntry) =>
    context.inspectFile(entry.path, (text) => entry.remove(text) !== text);
  const target = candidates.find(isInstalled) ??
    candidates.find(({ path }) => exists(path)) ??
    candidates.find(({ path }) => path === join(folder, "opencode.json"));
  return candidates.map((entry) => entry === target ? entry : removeOnly(entry));
}

/** A formatter may change a plugin's spacing, quotes and commas, which is no reason to write it again. */
function withoutFormatting(source: string): string {
  return source.replace(/[\s"',;()]/g, "");
}

function pluginEntry(context: InstallContext, folder: string): ConfigEntry {
  const source = openCodePlugin(context.launch.command, joinFlags(context.isUserLevel), SESSION_MEMBER);
  const isWrittenBySetup = (text: string) => text.includes(OPENCODE_PLUGIN_HEADER);
  return {
    path: join(folder, context.isUserLevel ? "." : ".opencode", "plugins", "idd.js"),
    kind: "hooks",
    add(text, warn) {
      if (text.trim() !== "" && !isWrittenBySetup(text)) {
        warn("is a plugin of your own, so setup left it unchanged");
        return text;
      }
      return withoutFormatting(text) === withoutFormatting(source) ? text : source;
    },
    remove: (text) => isWrittenBySetup(text) ? "" : text,
  };
}

/** OpenCode 1 reads CLAUDE.md only while there is no AGENTS.md, so an AGENTS.md that setup creates points to it. */
function pointerToClaudeFile(context: InstallContext): string | undefined {
  const name = context.isUserLevel ? ".claude/CLAUDE.md" : "CLAUDE.md";
  if (userInstructions(context, join(context.root, name)) === "") return undefined;
  const displayName = context.isUserLevel ? `~/${name}` : name;
  return `Read \`${displayName}\` too, if you have not.`;
}

export const opencode: AgentClient = {
  entries(context) {
    const folder = context.isUserLevel
      ? join(configFolder(context, "XDG_CONFIG_HOME", ".config"), "opencode")
      : context.root;
    return [
      ...serverEntries(context, folder),
      pluginEntry(context, folder),
      skillIn(context),
      instructionsIn(context, join(folder, "AGENTS.md"), { pointer: pointerToClaudeFile(context) }),
    ];
  },
};
