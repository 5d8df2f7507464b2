import { defineCommand, flag, v } from "../../lib/api.ts";
import { host } from "../../lib/host/mod.ts";
import { runMcpService } from "../../lib/mcp/service.ts";
import { takeStdout } from "../../lib/registry/terminal.ts";
import { realFolder } from "../../lib/registry/files.ts";

export default defineCommand({
  name: "mcp",
  summary: "Offer idd's commands to an agent as MCP tools",
  description:
    "An agent starts this and speaks the Model Context Protocol on its standard input and output; " +
    "`idd setup --agent` writes the configuration. It also publishes the questions that sandboxed agents " +
    "leave in an outbox. It ends when its input does.",
  section: "upkeep",
  effect: "admin",
  needs: "nothing",
  input: v.strictObject({ noJoin: flag("In a fresh clone, do not join origin's questionnaire") }),
  examples: [{ about: "The command that an agent's configuration runs", argv: [] }],
  async run({ noJoin }, context) {
    const { registry, signal, branch, progress: report } = context;
    // Cursor may start a server in the home folder. Its configuration passes the workspace in this variable.
    const workspace = context.env("IDD_WORKSPACE");
    const isFolder = workspace && context.files.kind(workspace, { followLinks: true }) === "folder";
    const cwd = isFolder ? realFolder(context.cwd, workspace) : context.cwd;
    if (host.isTerminal("stdin")) {
      report("waiting for an MCP client; to connect one, run `idd setup --agent`");
    }
    takeStdout();
    await runMcpService({ registry, signal, report, start: { cwd, branch }, joins: !noJoin });
  },
  render: () => "",
});
