// The registry's commands, described as MCP tools.
import type { Tool } from "@modelcontextprotocol/server";
import { isTool, type ToolHints, toolName } from "../registry/catalog_types.ts";
import type { CatalogEntry, Registry } from "../registry/types.ts";
import { inputSchemaOf, type ToolInputSchema } from "./schema.ts";

const PLACE = {
  cwd: { type: "string", description: "Worktree, if moved" },
  branch: { type: "string" },
};

export type PlaceMember = keyof typeof PLACE;

/** The client tells the session, and the other two are for scripts. All are still accepted. */
const UNLISTED = ["session", "branch", "acceptUnpublished"];

const hintsOf = ({ mcp }: CatalogEntry): ToolHints => typeof mcp === "object" ? mcp : {};

export const isListed = (entry: CatalogEntry, member: string): boolean =>
  !hintsOf(entry).hidden?.includes(member) && !(entry.inputSchema === undefined && UNLISTED.includes(member));

export async function offeredTools(registry: Registry): Promise<Map<string, CatalogEntry>> {
  return new Map((await registry.catalog()).filter(isTool).map((entry) => [toolName(entry), entry]));
}

/** The members that stand for `-C` and `--branch`. A command that has a member of such a name keeps it. */
export function placeMembersOf({ needs, plugin, parameters, stdin }: CatalogEntry): PlaceMember[] {
  const members: PlaceMember[] = needs === "project" || plugin !== undefined ? ["cwd", "branch"] : ["cwd"];
  return members.filter((name) =>
    name !== stdin?.member && !parameters.some(({ member }) => member === name)
  );
}

/** Spells a command's flags as the members that a tool takes: `--take-over` is `takeOver`. */
export function inToolTerms(text: string, { parameters }: CatalogEntry): string {
  return text.replace(/`?--([a-z][a-z-]*)`?/g, (whole, name) => {
    const member = parameters.find(({ flag }) => flag === name)?.member;
    const isBalanced = whole.startsWith("`") === whole.endsWith("`");
    return member !== undefined && isBalanced ? `\`${member}\`` : whole;
  });
}

/** All that a call may hold. An outside plugin's was kept when it was installed, so none of its code runs here. */
export async function acceptedSchema(registry: Registry, entry: CatalogEntry): Promise<ToolInputSchema> {
  const schema = entry.inputSchema as ToolInputSchema | undefined ??
    inputSchemaOf((await registry.load(entry.name))!.definition);
  const place = Object.fromEntries(placeMembersOf(entry).map((member) => [member, PLACE[member]]));
  return { ...schema, properties: { ...schema.properties, ...place } };
}

/** Providers refuse a whole tool for a pattern that their own engine cannot compile. */
const UNPORTABLE_PATTERN = /\(\?[=!<]|\\[pP]\{/;

/** Each word of a schema costs a model context, so what every model assumes is left out. */
function forModels(schema: ToolInputSchema, entry: CatalogEntry): Tool["inputSchema"] {
  const isOutside = entry.inputSchema !== undefined;
  return JSON.parse(JSON.stringify(schema, (keyword, value) => {
    const isEmpty = value === false || (Array.isArray(value) && value.length === 0);
    if (isEmpty && ["default", "required", "additionalProperties"].includes(keyword)) return undefined;
    if (keyword === "minLength" && value === 1) return undefined;
    if (typeof value !== "string") return value;
    if (keyword === "pattern" && (!isOutside || value === "\\S" || UNPORTABLE_PATTERN.test(value))) {
      return undefined;
    }
    return keyword === "description" ? inToolTerms(value, entry) || undefined : value;
  }));
}

function toolOf(entry: CatalogEntry, schema: ToolInputSchema): Tool {
  const { summary, effect, plugin } = entry;
  const hints = hintsOf(entry);
  const { description = [`${summary}.`, entry.description].join(" ").trim(), members = {} } = hints;
  const listed = Object.entries(schema.properties).filter(([member]) => isListed(entry, member))
    .map(([member, property]) => {
      const shape = hints.opaque?.includes(member) ? { type: property.type } : property;
      return [member, { ...shape, description: members[member] ?? property.description }];
    });
  const required = [...hints.required ?? schema.required ?? []];
  return {
    name: toolName(entry),
    description: inToolTerms(description, entry),
    inputSchema: forModels({ ...schema, properties: Object.fromEntries(listed), required }, entry),
    // What a command does not state keeps the protocol's cautious default.
    annotations: {
      readOnlyHint: effect === "read",
      destructiveHint: hints.destructive,
      idempotentHint: hints.idempotent,
      openWorldHint: plugin === undefined ? false : undefined,
    },
  };
}

export function listTools(registry: Registry, entries: readonly CatalogEntry[]): Promise<Tool[]> {
  return Promise.all(entries.map(async (entry) => toolOf(entry, await acceptedSchema(registry, entry))));
}
