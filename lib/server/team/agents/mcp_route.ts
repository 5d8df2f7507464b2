// Serves MCP over Streamable HTTP to an agent that has a token. The SDK's handler speaks the protocol, in all its
// revisions. Nothing about a client is kept between its requests, so none is lost when the server restarts.
import { createMcpHandler } from "@modelcontextprotocol/server";
import type { Context } from "hono";
import * as v from "valibot";
import { REMOTE_INSTRUCTIONS } from "../../../../templates/agents.ts";
import { remoteToolset } from "../../../mcp/remote_tools.ts";
import { createMcpServer, type McpServerOptions } from "../../../mcp/server.ts";
import { isObject } from "../../../model/format/json.ts";
import type { Registry } from "../../../registry/types.ts";
import { bodyOf, refuse } from "../../http/requests.ts";
import type { AgentEnv } from "./gate.ts";
import { callAsAgent } from "./mcp_call.ts";
import {
  brokenOffEvent,
  CONNECTION_HEADER,
  connectionOf,
  newConnectionId,
  resumable,
  resumedRequestId,
} from "./mcp_connection.ts";

/** Proxies drop a connection that is silent for a minute. A client that asks for progress hears more often. */
const KEEP_ALIVE_MS = 25_000;

/** A batch would be many calls for the price of one request. The protocol dropped batches in 2025. */
const Message = v.custom<Record<string, unknown>>(isObject, "must be one JSON-RPC message");

/** Names a request among all tokens' requests. It is undefined for a client that has no connection. */
function requestKey(c: Context<AgentEnv>, requestId: unknown): string | undefined {
  const connection = connectionOf(c.req.raw);
  return connection && `${c.var.agent.session(connection.session)} ${JSON.stringify(requestId)}`;
}

export class McpRoute {
  readonly #registry: Registry;
  readonly #report: (bug: unknown) => void;
  /** The open calls of the clients that have a connection, which cancel a call with a request of its own. */
  readonly #cancellations = new Map<string | undefined, AbortController>();

  constructor(registry: Registry, report: (bug: unknown) => void) {
    this.#registry = registry;
    this.#report = report;
  }

  /** Answers `POST`, which carries every message. */
  async respond(c: Context<AgentEnv>): Promise<Response> {
    const message = await bodyOf(c, Message);
    if (message.method === "notifications/cancelled" && isObject(message.params)) {
      this.#cancellations.get(requestKey(c, message.params.requestId))?.abort();
    }
    const options = {
      registry: this.#registry,
      instructions: REMOTE_INSTRUCTIONS,
      toolset: remoteToolset(connectionOf(c.req.raw) === undefined),
      handleCall: this.#callHandler(c, message.id),
    };
    // Claude Code gives up on a call whose response has not begun within a minute, so each is a stream from the start.
    const handler = createMcpHandler(() => createMcpServer(options, new Set()), {
      responseMode: "sse",
      keepAliveMs: KEEP_ALIVE_MS,
    });
    let response = await handler.fetch(c.req.raw, { parsedBody: message });
    if (message.method === "tools/call") response = resumable(c.req.raw, message.id, response);
    if (message.method === "initialize") c.header(CONNECTION_HEADER, newConnectionId(message.params));
    return c.newResponse(response.body, response);
  }

  /** Answers `GET`, by which a client resumes a response, or asks for the server's own messages. There are none. */
  resume(c: Context<AgentEnv>): Response {
    const requestId = resumedRequestId(c.req.raw);
    if (requestId === undefined) {
      c.header("allow", "POST, DELETE");
      return refuse(c, 405, "not-allowed", "This address takes MCP requests by POST");
    }
    // The server's end of a broken connection may still be open.
    this.#cancellations.get(requestKey(c, requestId))?.abort();
    return c.body(brokenOffEvent(requestId), 200, { "content-type": "text/event-stream" });
  }

  /** Answers `DELETE`, by which a client that has a connection says that it is ending. */
  noteGoodbye(c: Context<AgentEnv>): Response {
    const { agent } = c.var;
    const connection = connectionOf(c.req.raw);
    if (connection !== undefined) {
      agent.clone.reportedAgents!.calling.noteEnd(agent.session(connection.session));
    }
    return c.body(null, 204);
  }

  #callHandler(c: Context<AgentEnv>, requestId: unknown): McpServerOptions["handleCall"] {
    const connection = connectionOf(c.req.raw);
    const key = requestKey(c, requestId);
    return async (entry, sender, call) => {
      const cancellation = new AbortController();
      if (key !== undefined) this.#cancellations.set(key, cancellation);
      try {
        return await callAsAgent(c.var.agent, {
          ...call,
          entry,
          sender: { ...sender, info: sender.info ?? connection?.info },
          connectionSession: connection?.session,
          cancelled: cancellation.signal,
          registry: this.#registry,
          report: this.#report,
        });
      } finally {
        this.#cancellations.delete(key);
      }
    };
  }
}
