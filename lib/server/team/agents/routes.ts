// The routes that an agent's token opens. Each is behind the agents' gate, and reaches records only through its visit.
import { Hono } from "hono";
import type { Registry } from "../../../registry/types.ts";
import { refuse } from "../../http/requests.ts";
import type { AgentEnv, AgentGate } from "./gate.ts";
import { McpRoute } from "./mcp_route.ts";

export interface AgentRouteParts {
  gate: AgentGate;
  registry: Registry;
  /** Called with a bug's error, whose details are not sent over the network. */
  report(bug: unknown): void;
}

export function agentRoutes({ gate, registry, report }: AgentRouteParts): Hono<AgentEnv> {
  const routes = new Hono<AgentEnv>();
  routes.get("/agent/token", gate.admit(), (c) => {
    const { token, repository } = c.var.agent;
    const expiresAt = new Date(token.expiresAt).toISOString();
    return c.json({ name: token.name, repository: repository.name, expiresAt });
  });

  const mcp = new McpRoute(registry, report);
  routes.post("/mcp", gate.admit(), (c) => mcp.respond(c));
  routes.delete("/mcp", gate.admit(), (c) => mcp.noteGoodbye(c));
  // Clients ask for a stream of the server's own messages, of which there are none.
  routes.get("/mcp", gate.admit(), (c) => {
    c.header("allow", "POST, DELETE");
    return refuse(c, 405, "not-allowed", "This address takes MCP requests by POST");
  });
  return routes;
}
