import type { AllowedTool } from "../agents/install/scope.ts";
import { isTool, toolName } from "../registry/catalog_types.ts";
import type { Registry } from "../registry/types.ts";

/** The tools that setup lets agents call without a prompt: idd's own, and shipped plugins' that only read. */
export async function allowedTools(registry: Registry): Promise<AllowedTool[]> {
  const shipped = registry.shippedNames().plugins;
  return (await registry.catalog()).filter(isTool)
    .filter(({ plugin, effect }) => plugin === undefined || (effect === "read" && shipped.has(plugin)))
    .map((entry) => ({
      name: toolName(entry),
      isDestructive: entry.effect === "write" &&
        (typeof entry.mcp !== "object" || entry.mcp.destructive !== false),
    }));
}
