// Chooses the MCP tools that `idd setup` lets agents call without their client asking for permission each time.
import type { AllowedTool } from "../agents/install/scope.ts";
import { isTool, toolName } from "../registry/catalog_types.ts";
import type { CatalogEntry, Registry } from "../registry/types.ts";

/** As in MCP itself, a tool that writes counts as destructive unless it says otherwise. */
function isDestructive({ effect, mcp }: CatalogEntry): boolean {
  const saysOtherwise = typeof mcp === "object" && mcp.destructive === false;
  return effect === "write" && !saysOtherwise;
}

/** Returns idd's own tools, and those tools of its shipped plugins that only read. */
export async function allowedTools(registry: Registry): Promise<AllowedTool[]> {
  const shippedPlugins = registry.shippedNames().plugins;
  const isAllowed = ({ plugin, effect }: CatalogEntry) =>
    plugin === undefined || (effect === "read" && shippedPlugins.has(plugin));
  const tools = (await registry.catalog()).filter(isTool).filter(isAllowed);
  return tools.map((tool) => ({ name: toolName(tool), isDestructive: isDestructive(tool) }));
}
