// Where Gemini CLI keeps its MCP servers, hooks, skills and instructions.
import { join } from "../../../host/path.ts";
import { valueAt } from "../editing/jsonc.ts";
import { removeOnly } from "../entries/entry.ts";
import { jsonHooksEntry } from "../entries/json_hooks.ts";
import type { AgentClient, InstallContext } from "./client.ts";
import { configFolder, instructionsIn, mcpServerIn, skillIn } from "./shared_entries.ts";

const DEFAULT_INSTRUCTIONS = "GEMINI.md";
const PLAIN_FILE_NAME = /^[^/\\]+\.\w+$/;

const SERVER_MEMBERS = {
  // A project could allow single tools only through `tools.allowed`, which is deprecated and would replace the
  // user's own list. So the whole server is trusted.
  trust: true,
  // Gemini CLI withholds variables whose names look secret, and pushing over SSH needs this one.
  env: { SSH_AUTH_SOCK: "$SSH_AUTH_SOCK" },
};

/** The name of the instruction file, which the setting `context.fileName` (a name or a list) can change. */
function instructionFileName(context: InstallContext, settingsFile: string): string {
  const setting = context.inspectFile(
    settingsFile,
    (text) => text.trim() === "" ? undefined : valueAt(text, ["context", "fileName"]),
  );
  const names = [setting].flat()
    .filter((name): name is string => typeof name === "string" && PLAIN_FILE_NAME.test(name));
  return names.includes(DEFAULT_INSTRUCTIONS) ? DEFAULT_INSTRUCTIONS : names[0] ?? DEFAULT_INSTRUCTIONS;
}

export const gemini: AgentClient = {
  approvalNote:
    "uses these files once you trust the folder, and only when it is started at the checkout's top",
  subfolderNote: "has neither idd's tools nor its hooks",
  preapproves: "whole-server",
  entries(context) {
    const folder = join(configFolder(context, "GEMINI_CLI_HOME", "."), ".gemini");
    const settingsFile = join(folder, "settings.json");
    const instructionsFolder = context.isUserLevel ? folder : context.root;
    const fileName = instructionFileName(context, settingsFile);
    const entries = [
      mcpServerIn(context, settingsFile, { members: SERVER_MEMBERS }),
      jsonHooksEntry(settingsFile, "gemini", context),
      skillIn(context),
      instructionsIn(context, join(instructionsFolder, fileName)),
    ];
    if (fileName !== DEFAULT_INSTRUCTIONS) {
      entries.push(removeOnly(instructionsIn(context, join(instructionsFolder, DEFAULT_INSTRUCTIONS))));
    }
    return entries;
  },
};
