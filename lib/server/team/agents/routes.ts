// The routes that an agent's token opens. Each is behind the agents' gate, and reaches records only through its visit.
import { Hono } from "hono";
import type { Registry } from "../../../registry/types.ts";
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
  routes.get("/mcp", gate.admit(), (c) => mcp.resume(c));
  return routes;
}
