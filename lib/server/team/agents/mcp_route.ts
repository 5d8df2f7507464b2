// Serves MCP over Streamable HTTP to an agent that has a token. The SDK's handler speaks the protocol, in all its
// revisions. Nothing about a client is kept between its requests, so none is lost when the server restarts.
import { createMcpHandler } from "@modelcontextprotocol/server";
import type { Context } from "hono";
import * as v from "valibot";
import { REMOTE_INSTRUCTIONS } from "../../../../templates/agents.ts";
import { remoteToolset } from "../../../mcp/remote_tools.ts";
import { createMcpServer, type McpServerOptions, type RunningCall } from "../../../mcp/server.ts";
import { isObject } from "../../../model/format/json.ts";
import type { Registry } from "../../../registry/types.ts";
import { bodyOf } from "../../http/requests.ts";
import type { AgentEnv } from "./gate.ts";
import { callAsAgent } from "./mcp_call.ts";
import { CONNECTION_HEADER, connectionOf, newConnectionId } from "./mcp_connection.ts";

/** Proxies drop a connection that is silent for a minute. A client that asks for progress hears more often. */
const KEEP_ALIVE_MS = 25_000;

/** A batch would be many calls for the price of one request. The protocol dropped batches in 2025. */
const Message = v.custom<Record<string, unknown>>(isObject, "must be one JSON-RPC message");

export class McpRoute {
  readonly #registry: Registry;
  readonly #report: (bug: unknown) => void;
  /** The open calls of clients that cancel with a message of its own, by their session and the request's id. */
  readonly #cancellable = new Map<string, Set<RunningCall>>();

  constructor(registry: Registry, report: (bug: unknown) => void) {
    this.#registry = registry;
    this.#report = report;
  }

  async respond(c: Context<AgentEnv>): Promise<Response> {
    const { agent } = c.var;
    const message = await bodyOf(c, Message);
    const connection = connectionOf(c.req.raw);
    const keyOf = (requestId: unknown) => connection && `${agent.session(connection.session)} ${requestId}`;
    if (message.method === "notifications/cancelled" && isObject(message.params)) {
      for (const call of this.#cancellable.get(keyOf(message.params.requestId) ?? "") ?? []) call.abort();
    }

    const running = new Set<RunningCall>();
    const handleCall: McpServerOptions["handleCall"] = async (entry, sender, call) => {
      const key = keyOf(message.id);
      if (key !== undefined) this.#cancellable.set(key, running);
      try {
        return await callAsAgent(agent, {
          ...call,
          entry,
          sender: { ...sender, info: sender.info ?? connection?.info },
          connectionSession: connection?.session,
          registry: this.#registry,
          report: this.#report,
        });
      } finally {
        if (key !== undefined) this.#cancellable.delete(key);
      }
    };
    const options = {
      registry: this.#registry,
      instructions: REMOTE_INSTRUCTIONS,
      toolset: remoteToolset(connection === undefined),
      handleCall,
    };
    // Claude Code gives up on a call whose response has not begun within a minute, so each is a stream from the start.
    const handler = createMcpHandler(() => createMcpServer(options, running), {
      responseMode: "sse",
      keepAliveMs: KEEP_ALIVE_MS,
    });
    const response = await handler.fetch(c.req.raw, { parsedBody: message });
    if (message.method === "initialize") c.header(CONNECTION_HEADER, newConnectionId(message.params));
    return c.newResponse(response.body, response);
  }

  /** A client that has a connection says with `DELETE` that it is ending. */
  noteGoodbye(c: Context<AgentEnv>): Response {
    const { agent } = c.var;
    const connection = connectionOf(c.req.raw);
    if (connection !== undefined) {
      agent.clone.reportedAgents!.calling.noteEnd(agent.session(connection.session));
    }
    return c.body(null, 204);
  }
}
