// An MCP server whose tools are idd's commands. It answers `tools/list` and `tools/call` on any transport, and leaves
// running a call to `handleCall`.
import {
  type CallToolResult,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type Tool,
} from "@modelcontextprotocol/server";
import type { CatalogEntry, Registry } from "../registry/types.ts";
import { VERSION } from "../version.ts";
import type { ToolCall } from "./call.ts";
import type { Sender } from "./clients.ts";
import { describeTools, toolsByName } from "./tools.ts";

/** OpenCode ends a call that has been silent for a minute, and Claude Code after half an hour. */
const PROGRESS_EVERY_MS = 15_000;

/** Revision 2026-07-28 of the protocol has no handshake, so each request names its client under this key. */
const CLIENT_INFO_KEY = "io.modelcontextprotocol/clientInfo";

/** Narrows the tools that a server offers, and changes how it lists them. */
export interface Toolset {
  includes(entry: CatalogEntry): boolean;
  adapt(tool: Tool, entry: CatalogEntry): Tool;
}

const ALL_TOOLS: Toolset = { includes: () => true, adapt: (tool) => tool };

export interface McpServerOptions {
  registry: Registry;
  toolset?: Toolset;
  /** The text that a client puts in its model's context. Some clients cut it at 2 KB. */
  instructions: string;
  /** Runs one call of the tool that `entry` describes. */
  handleCall(
    entry: CatalogEntry,
    sender: Sender,
    call: Pick<ToolCall, "signal" | "progress">,
  ): Promise<CallToolResult>;
}

/** A tool call that has not returned yet. */
export interface RunningCall {
  /** Whether it waits for a person, and so may go on for a long time. */
  isWaiting: boolean;
  result: Promise<unknown>;
  abort(): void;
}

/** Creates a server. It keeps the calls that are in progress in `running`, so that its owner can end them. */
export function createMcpServer(options: McpServerOptions, running: Set<RunningCall>): Server {
  const { registry, instructions, handleCall, toolset = ALL_TOOLS } = options;
  const server = new Server({ name: "idd", version: VERSION }, { capabilities: { tools: {} }, instructions });
  let tools = new Map<string, CatalogEntry>();

  async function reloadTools(): Promise<void> {
    tools = new Map([...await toolsByName(registry)].filter(([, entry]) => toolset.includes(entry)));
  }

  async function findTool(name: string): Promise<CatalogEntry> {
    // A client may call without listing first, and a plugin may have been installed since it listed.
    if (!tools.has(name)) await reloadTools();
    const entry = tools.get(name);
    if (entry !== undefined) return entry;
    const message = `there is no tool ${name.slice(0, 60)}; there are ${[...tools.keys()].join(", ")}`;
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, message);
  }

  server.setRequestHandler("tools/list", async () => {
    await reloadTools();
    const entries = [...tools.values()];
    const described = await describeTools(registry, entries);
    return { tools: described.map((tool, index) => toolset.adapt(tool, entries[index]!)) };
  });

  server.setRequestHandler("tools/call", async ({ params }, { mcpReq: request }) => {
    const { name, arguments: args = {}, _meta: meta = {} } = params;
    const envelope = request.envelope as Record<string, Sender["info"]> | undefined;
    const sender = { info: envelope?.[CLIENT_INFO_KEY] ?? server.getClientVersion(), meta, args };

    const stop = new AbortController();
    const abort = () => stop.abort();
    if (request.signal.aborted) abort();
    request.signal.addEventListener("abort", abort);

    let progressCount = 0;
    function progress(message: string): void {
      if (meta.progressToken === undefined) return;
      progressCount += 1;
      const params = { progressToken: meta.progressToken, progress: progressCount, message };
      // A client that has gone needs no progress.
      request.notify({ method: "notifications/progress", params }).catch(() => {});
    }

    const keepAlive = setInterval(() => progress("waiting for an answer"), PROGRESS_EVERY_MS);
    const result = findTool(name).then((entry) =>
      handleCall(entry, sender, { signal: stop.signal, progress })
    );
    const call = { isWaiting: Boolean(args.wait || args.timeout), result, abort };
    running.add(call);
    try {
      return server.projectCallToolResult(await result, undefined);
    } finally {
      clearInterval(keepAlive);
      running.delete(call);
    }
  });
  return server;
}
