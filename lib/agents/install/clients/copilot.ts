// Where GitHub Copilot CLI keeps its MCP servers, hooks, skills and instructions.
import { join } from "../../../host/path.ts";
import { sameJson } from "../../../model/format/json.ts";
import { editJson, valueAt, withoutValue, withValue } from "../editing/jsonc.ts";
import type { ConfigEntry } from "../entries/entry.ts";
import { jsonHooksEntry } from "../entries/json_hooks.ts";
import type { AgentClient, InstallContext } from "./client.ts";
import { configFolder, instructionsIn, mcpServerIn, skillIn } from "./shared_entries.ts";

const VERSION_PATH = ["version"];
const HOOKS_FORMAT_VERSION = 1;

function withVersion(json: string): string {
  const hasVersion = valueAt(json, VERSION_PATH) !== undefined;
  return hasVersion ? json : withValue(json, VERSION_PATH, HOOKS_FORMAT_VERSION);
}

/** The version stays if the user has added anything to the file. */
function withoutLoneVersion(json: string): string {
  const isAlone = sameJson(valueAt(json, []), { version: HOOKS_FORMAT_VERSION });
  return isAlone ? withoutValue(json, VERSION_PATH) : json;
}

/** Copilot CLI reads every file in its hooks folder, so idd has its own. The file must name its format's version. */
function hooksIn(context: InstallContext, folder: string): ConfigEntry {
  const hooks = jsonHooksEntry(join(folder, "hooks", "idd.json"), "copilot", context);
  return {
    ...hooks,
    add: (text, warn) => hooks.add(editJson(text, withVersion), warn),
    remove: (text) => editJson(hooks.remove(text), withoutLoneVersion),
  };
}

export const copilot: AgentClient = {
  // Of a project's files, only a hook could allow the tools, and its approval would override the user's `--deny-tool`.
  approvalNote: "uses these files once you trust the folder. Start it with `--allow-tool idd`, " +
    "or it prompts for idd's tools",
  entries(context) {
    if (context.isUserLevel) {
      const folder = configFolder(context, "COPILOT_HOME", ".copilot");
      return [
        mcpServerIn(context, join(folder, "mcp-config.json")),
        hooksIn(context, folder),
        skillIn(context),
        instructionsIn(context, join(folder, "copilot-instructions.md")),
      ];
    }
    return [
      // Claude Code reads this file too. Copilot CLI has `.github/mcp.json`, but ignores it if this one exists.
      mcpServerIn(context, join(context.root, ".mcp.json")),
      hooksIn(context, join(context.root, ".github")),
      skillIn(context),
      instructionsIn(context, join(context.root, "AGENTS.md")),
    ];
  },
};
