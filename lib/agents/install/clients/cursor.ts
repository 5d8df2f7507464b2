// Where Cursor keeps its MCP servers, skills and instructions. idd installs no hooks for it.
import { join } from "../../../host/path.ts";
import { workspaceCommand } from "../launch.ts";
import type { AgentClient } from "./client.ts";
import { instructionsIn, mcpServerIn, skillIn } from "./shared_entries.ts";

export const cursor: AgentClient = {
  approvalNote: "asks you to enable the idd server",
  entries(context) {
    // Cursor may start a server outside the project, so the entry passes the project's folder in a variable.
    const server = mcpServerIn(context, join(context.root, ".cursor", "mcp.json"), {
      idd: workspaceCommand(context.launch),
      members: { type: "stdio", env: { IDD_WORKSPACE: "${workspaceFolder}" } },
    });
    // Cursor keeps a user's own rules in its settings, not in a file that setup could edit.
    const instructions = context.isUserLevel
      ? []
      : [instructionsIn(context, join(context.root, "AGENTS.md"))];
    return [server, skillIn(context), ...instructions];
  },
};
