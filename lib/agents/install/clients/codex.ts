// Where Codex keeps its MCP servers, hooks, skills and instructions.
import { join } from "../../../host/path.ts";
import { removeOnly } from "../entries/entry.ts";
import { jsonHooksEntry } from "../entries/json_hooks.ts";
import { tomlServerEntry } from "../entries/toml_server.ts";
import type { AgentClient } from "./client.ts";
import { configFolder, instructionsIn, serverCommand, skillIn, userInstructions } from "./shared_entries.ts";

/** Codex reads only this much of an instruction file. */
const INSTRUCTION_LIMIT = { maxBytes: 32 * 1024 };

export const codex: AgentClient = {
  approvalNote: "uses these files once you trust the folder, and the hooks once you have reviewed them",
  preapproves: "listed-tools",
  entries(context) {
    const folder = configFolder(context, "CODEX_HOME", ".codex");
    const instructionsFolder = context.isUserLevel ? folder : context.root;
    // Codex reads AGENTS.override.md in place of AGENTS.md, so a user who has one needs the block there too.
    const override = instructionsIn(
      context,
      join(instructionsFolder, "AGENTS.override.md"),
      INSTRUCTION_LIMIT,
    );
    const usesOverride = userInstructions(context, override.path) !== "";
    return [
      tomlServerEntry(join(folder, "config.toml"), {
        commandLine: serverCommand(context),
        // Codex prompts only for destructive tools.
        approvedTools: context.tools.filter((tool) => tool.isDestructive).map((tool) => tool.name),
        isUserLevel: context.isUserLevel,
      }),
      jsonHooksEntry(join(folder, "hooks.json"), "codex", context),
      skillIn(context),
      instructionsIn(context, join(instructionsFolder, "AGENTS.md"), INSTRUCTION_LIMIT),
      usesOverride ? override : removeOnly(override),
    ];
  },
};
