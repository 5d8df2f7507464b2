// The registry's commands, described as MCP tools.
import type { Tool } from "@modelcontextprotocol/server";
import type { CatalogEntry, Registry } from "../registry/types.ts";
import { inputSchemaOf, type ToolInputSchema } from "./schema.ts";
import { MEMBER_DESCRIPTIONS, type Tailoring, TAILORINGS } from "./tailoring.ts";

const PLACE = {
  cwd: { type: "string", description: "The folder you work in, if you have moved to another worktree" },
  branch: { type: "string", description: "Another branch than the one checked out there" },
};

export type PlaceMember = keyof typeof PLACE;

export const isOffered = ({ mcp, effect }: Pick<CatalogEntry, "mcp" | "effect">): boolean =>
  mcp === true && effect !== "admin";

export const toolName = ({ name }: CatalogEntry): string => name.replace(" ", "_");

/** Built-in names win over plugins', so a name is enough to tell. */
export const tailoringOf = ({ name }: CatalogEntry): Tailoring => TAILORINGS.get(name) ?? {};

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
  }).replace(/, then exit 3$/, "").replace(/\bexits 3\b/g, 'says "not yet"');
}

/** Providers refuse a whole tool for a pattern that their own engine cannot compile. */
const UNPORTABLE_PATTERN = /\(\?[=!<]|\\[pP]\{/;

/** Each word of a schema costs a model context, so what every model assumes is left out. */
function forModels(schema: ToolInputSchema, entry: CatalogEntry): Tool["inputSchema"] {
  return JSON.parse(JSON.stringify(schema, (keyword, value) => {
    const isEmpty = value === false || (Array.isArray(value) && value.length === 0);
    if (isEmpty && (keyword === "default" || keyword === "required")) return undefined;
    if (typeof value !== "string") return value;
    if (keyword === "pattern" && (value === "\\S" || UNPORTABLE_PATTERN.test(value))) return undefined;
    return keyword === "description" ? inToolTerms(value, entry) : value;
  }));
}

function toolOf(entry: CatalogEntry, schema: ToolInputSchema): Tool {
  const { advice, hidden = [], required = schema.required, annotations } = tailoringOf(entry);
  const isBuiltIn = entry.plugin === undefined;
  const own = Object.entries(schema.properties).map(([member, property]) => {
    const description = (isBuiltIn ? MEMBER_DESCRIPTIONS.get(member) : undefined) ?? property.description;
    return [member, { ...property, description }] as const;
  });
  const members = [...own, ...placeMembersOf(entry).map((member) => [member, PLACE[member]] as const)];
  const properties = Object.fromEntries(members.filter(([member]) => !hidden.includes(member)));
  const description = [`${entry.summary}.`, entry.description, advice].filter(Boolean).join(" ");
  return {
    name: toolName(entry),
    description: inToolTerms(description, entry),
    inputSchema: forModels({ ...schema, properties, required }, entry),
    // Of a plugin only the effect is known, so its other hints keep the protocol's cautious defaults.
    annotations: {
      readOnlyHint: entry.effect === "read",
      ...isBuiltIn && { openWorldHint: false },
      ...annotations,
    },
  };
}

/** An outside plugin's schema was kept when it was installed, so listing runs none of its code. */
export function listTools(registry: Registry, entries: readonly CatalogEntry[]): Promise<Tool[]> {
  return Promise.all(entries.map(async (entry) => {
    const kept = entry.inputSchema as ToolInputSchema | undefined;
    return toolOf(entry, kept ?? inputSchemaOf((await registry.load(entry.name))!.definition));
  }));
}
