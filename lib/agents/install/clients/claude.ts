// Where Claude Code keeps its MCP servers, hooks, permissions, skills and instructions.
import { join } from "../../../host/path.ts";
import { exists } from "../../../storage/files.ts";
import { type ConfigEntry, removeOnly } from "../entries/entry.ts";
import { jsonHooksEntry } from "../entries/json_hooks.ts";
import { type AllowList, jsonPermissionsEntry } from "../entries/json_permissions.ts";
import type { AgentClient, InstallContext } from "./client.ts";
import { configFolder, instructionsIn, mcpServerIn, skillIn, userInstructions } from "./shared_entries.ts";

/** An `@AGENTS.md` import, or a symbolic link that git has checked out as a file holding the target's name. */
const REFERS_TO_AGENTS_MD = /(^|\s)@(\.\.?\/)?AGENTS\.md(?!\S)|^AGENTS\.md$/;

/** The instructions go into CLAUDE.md, or into AGENTS.md if CLAUDE.md already refers to that. */
function projectInstructions(context: InstallContext): ConfigEntry[] {
  const topLevelFile = join(context.root, "CLAUDE.md");
  const nestedFile = join(context.root, ".claude/CLAUDE.md");
  const agentsFile = join(context.root, "AGENTS.md");
  const claudeFile = [topLevelFile, nestedFile].find(exists) ?? topLevelFile;
  const target = REFERS_TO_AGENTS_MD.test(userInstructions(context, claudeFile)) ? agentsFile : claudeFile;
  // Claude Code reads AGENTS.md only while there is no CLAUDE.md, so a CLAUDE.md that setup creates imports it.
  const hasAgentsFile = context.inspectFile(agentsFile, (text) => text !== "");
  const pointer = target === topLevelFile && hasAgentsFile ? "@AGENTS.md" : undefined;
  return [topLevelFile, nestedFile, agentsFile].map((path) =>
    path === target ? instructionsIn(context, path, { pointer }) : removeOnly(instructionsIn(context, path))
  );
}

function allowLists({ tools, isUserLevel }: InstallContext): AllowList[] {
  const allowTools = { path: ["permissions", "allow"], values: tools.map(({ name }) => `mcp__idd__${name}`) };
  const enableServer = { path: ["enabledMcpjsonServers"], values: ["idd"] };
  // In the user's settings, enabling the server would approve any project's server that is named idd.
  return isUserLevel ? [allowTools] : [allowTools, enableServer];
}

export const claude: AgentClient = {
  approvalNote:
    "uses these files once you trust the folder, and only when it is started at the checkout's top",
  subfolderNote: "prompts for idd's server and each tool, and is not woken,",
  preapproves: "listed-tools",
  entries(context) {
    const folder = configFolder(context, "CLAUDE_CONFIG_DIR", ".claude");
    const settingsFile = join(folder, "settings.json");
    const serversFile = context.isUserLevel
      ? join(configFolder(context, "CLAUDE_CONFIG_DIR", "."), ".claude.json")
      : join(context.root, ".mcp.json");
    const instructions = context.isUserLevel
      ? [instructionsIn(context, join(folder, "CLAUDE.md"))]
      : projectInstructions(context);
    return [
      mcpServerIn(context, serversFile),
      jsonHooksEntry(settingsFile, "claude", context),
      jsonPermissionsEntry(settingsFile, allowLists(context)),
      skillIn(context, folder),
      ...instructions,
    ];
  },
};
