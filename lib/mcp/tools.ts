// Describes idd's commands as MCP tools. Every word of a description costs a model context in every session, so a tool
// lists fewer members than it accepts, and its schema leaves out what a model assumes anyway.
import type { Tool } from "@modelcontextprotocol/server";
import { isTool, type ToolHints, toolName } from "../registry/catalog_types.ts";
import type { CatalogEntry, Registry } from "../registry/types.ts";
import { inputSchemaOf, type ToolInputSchema } from "./schema.ts";

/** The members that stand for the command line's `-C` and `--branch`. */
const LOCATION_SCHEMAS = {
  cwd: { type: "string", description: "Worktree, if moved" },
  branch: { type: "string" },
};
export type LocationMember = keyof typeof LOCATION_SCHEMAS;

/** idd's own tools accept these without listing them. The client names the session, and the others are for scripts. */
const UNLISTED_MEMBERS = ["session", "branch", "acceptUnpublished"];

/** Model providers refuse a whole tool if their engine cannot compile one of its patterns, such as a lookahead. */
const UNPORTABLE_PATTERN = /\(\?[=!<]|\\[pP]\{/;

export function hintsOf({ mcp }: CatalogEntry): ToolHints {
  return typeof mcp === "object" ? mcp : {};
}

/** Whether the user installed the tool's plugin. Only such a tool has its schema saved in the catalog. */
export function isFromInstalledPlugin(entry: CatalogEntry): boolean {
  return entry.inputSchema !== undefined;
}

/** Whether models are told of one of the members that a tool accepts. */
export function isListed(entry: CatalogEntry, member: string): boolean {
  if (hintsOf(entry).hidden?.includes(member)) return false;
  return isFromInstalledPlugin(entry) || !UNLISTED_MEMBERS.includes(member);
}

/** Returns the commands that are offered as tools, by their tool names. */
export async function toolsByName(registry: Registry): Promise<Map<string, CatalogEntry>> {
  const tools = (await registry.catalog()).filter(isTool);
  return new Map(tools.map((entry) => [toolName(entry), entry]));
}

/** Returns the location members that a tool takes. A command that has its own member of such a name keeps it. */
export function locationMembersOf({ needs, plugin, parameters, stdin }: CatalogEntry): LocationMember[] {
  const mayUseProject = needs === "project" || plugin !== undefined;
  const members: LocationMember[] = mayUseProject ? ["cwd", "branch"] : ["cwd"];
  const ownMembers = [stdin?.member, ...parameters.map(({ member }) => member)];
  return members.filter((member) => !ownMembers.includes(member));
}

/** Rewrites the flags in a text as the members that the tool takes: `--take-over` becomes `takeOver`. */
export function inToolTerms(text: string, { parameters }: CatalogEntry): string {
  return text.replace(/`?--([a-z][a-z-]*)`?/g, (match, flagName) => {
    const member = parameters.find(({ flag }) => flag === flagName)?.member;
    // A flag with a backtick on one side only is part of a quoted command line, which must stay as it is.
    const standsAlone = match.startsWith("`") === match.endsWith("`");
    return member !== undefined && standsAlone ? `\`${member}\`` : match;
  });
}

/** Returns the schema of all that a call may hold, listed or not. No installed plugin's code is run for it. */
export async function acceptedSchema(registry: Registry, entry: CatalogEntry): Promise<ToolInputSchema> {
  const saved = entry.inputSchema as ToolInputSchema | undefined;
  const schema = saved ?? inputSchemaOf((await registry.load(entry.name))!.definition);
  const properties = { ...schema.properties };
  for (const member of locationMembersOf(entry)) properties[member] = LOCATION_SCHEMAS[member];
  return { ...schema, properties };
}

/** Whether a keyword of a tool's schema is worth a model's context. */
function isWorthListing(keyword: string, value: unknown, entry: CatalogEntry): boolean {
  if (["default", "required", "additionalProperties"].includes(keyword)) {
    const isEmptyList = Array.isArray(value) && value.length === 0;
    return value !== false && !isEmptyList;
  }
  if (keyword === "minLength") return value !== 1;
  if (keyword === "pattern" && typeof value === "string") {
    // The descriptions of idd's own tools already say what their patterns would, and `\S` says only "not blank".
    return isFromInstalledPlugin(entry) && value !== "\\S" && !UNPORTABLE_PATTERN.test(value);
  }
  return true;
}

function shortenSchema(schema: ToolInputSchema, entry: CatalogEntry): Tool["inputSchema"] {
  // The replacer of `JSON.stringify` visits every keyword at every depth.
  const json = JSON.stringify(schema, (keyword, value) => {
    if (!isWorthListing(keyword, value, entry)) return undefined;
    const isDescription = keyword === "description" && typeof value === "string";
    return isDescription ? inToolTerms(value, entry) || undefined : value;
  });
  return JSON.parse(json);
}

/** Applies a command's hints to the schema that its tool accepts, which gives the schema that the tool lists. */
function listedSchema(entry: CatalogEntry, accepted: ToolInputSchema): ToolInputSchema {
  const hints = hintsOf(entry);
  const listed = Object.entries(accepted.properties).filter(([member]) => isListed(entry, member));
  const properties = listed.map(([member, property]) => {
    const shape = hints.opaque?.includes(member) ? { type: property.type } : property;
    return [member, { ...shape, description: hints.members?.[member] ?? property.description }];
  });
  const required = hints.required ?? accepted.required ?? [];
  return { ...accepted, properties: Object.fromEntries(properties), required: [...required] };
}

async function describeTool(registry: Registry, entry: CatalogEntry): Promise<Tool> {
  const hints = hintsOf(entry);
  const description = hints.description ?? `${entry.summary}. ${entry.description ?? ""}`.trim();
  const schema = listedSchema(entry, await acceptedSchema(registry, entry));
  return {
    name: toolName(entry),
    description: inToolTerms(description, entry),
    inputSchema: shortenSchema(schema, entry),
    // An annotation that is left undefined keeps the protocol's cautious default.
    annotations: {
      readOnlyHint: entry.effect === "read",
      destructiveHint: hints.destructive,
      idempotentHint: hints.idempotent,
      openWorldHint: entry.plugin === undefined ? false : undefined,
    },
  };
}

/** Returns the tools as `tools/list` gives them. */
export function describeTools(registry: Registry, entries: readonly CatalogEntry[]): Promise<Tool[]> {
  return Promise.all(entries.map((entry) => describeTool(registry, entry)));
}
