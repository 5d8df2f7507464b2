// Adds and removes the MCP server named idd in Codex's config.toml. Codex and other tools move or drop comments when
// they save that file, so the server is recognised by its tables and its command. The markers are only for people.
import { parse, stringify, TomlError } from "smol-toml";
import { isObject, sameJson, Unreadable } from "../../../model/format/json.ts";
import {
  blockBody,
  findBlock,
  TOML_MARKERS,
  withBlock,
  withoutBlock,
  withoutMarkers,
} from "../editing/marked_block.ts";
import type { ConfigEntry } from "./entry.ts";
import { checkUserServer, isWrittenBySetup } from "./existing_server.ts";

type Table = Record<string, unknown>;

interface TomlServerOptions {
  commandLine: readonly string[];
  /** The tools that Codex may call without the prompt that it would otherwise show. */
  approvedTools: readonly string[];
  isUserLevel: boolean;
}

/** Codex passes few variables to a server. idd needs these to push over SSH, to wake Codex and to find plugins. */
const PASSED_VARIABLES = ["SSH_AUTH_SOCK", "CODEX_HOME", "IDD_SESSION", "XDG_DATA_HOME", "XDG_STATE_HOME"];

/** How long one call may wait for an answer. Codex's own time limit is set a minute higher. */
const WAIT_SECONDS = 3600;

/** Matches the header of `[mcp_servers.idd]` and of its sub-tables, with any quoting and spacing. */
const IDD_TABLE_HEADER = /^[ \t]*\[\s*["']?mcp_servers["']?\s*\.\s*["']?idd["']?\s*[.\]]/;

/** Parses the file into idd's server and everything else. `problem` replaces the parser's message. */
function parseConfig(text: string, problem?: string): { server: unknown; otherSettings: unknown } {
  try {
    const { mcp_servers: servers = {}, ...settings } = parse(text, { integersAsBigInt: "asNeeded" });
    if (!isObject(servers)) throw new Unreadable("has an mcp_servers that is not a table");
    const { idd: server, ...otherServers } = servers as Table;
    // Dates and big integers become strings, so that two versions of the file can be compared as JSON.
    const bigIntToString = (_key: string, value: unknown) =>
      typeof value === "bigint" ? String(value) : value;
    return { server, otherSettings: JSON.parse(JSON.stringify([settings, otherServers], bigIntToString)) };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The rest of the message quotes the file, which may hold a credential.
    const cause = error.message.split("\n")[0]!.replace(/^Invalid TOML document: /, "");
    throw new Unreadable(problem ?? `is not TOML: ${cause} on line ${error.line}`);
  }
}

/** Edits work on lines of text, so the result is parsed to make sure that only idd's server has changed. */
function verifyEdit(before: string, after: string, expected: { hasServer: boolean }): void {
  const problem = "has an mcp_servers that idd cannot edit; write it as [mcp_servers.<name>] tables";
  const { server, otherSettings } = parseConfig(after, problem);
  const keepsOtherSettings = sameJson(otherSettings, parseConfig(before).otherSettings);
  const hasServer = server !== undefined;
  if (!keepsOtherSettings || hasServer !== expected.hasServer) throw new Unreadable(problem);
}

/** The comments at the end of a table. They describe what follows, so they stay when the table is removed. */
function trailingComments(table: string): string {
  const lines = table.split(/(?<=\n)/);
  const lastSetting = lines.findLastIndex((line) => !/^\s*(#|$)/.test(line));
  return lines.slice(lastSetting + 1).join("").trimStart();
}

function withoutIddTables(text: string): string {
  const tables = text.split(/^(?=[ \t]*\[)/m);
  return tables.map((table) => IDD_TABLE_HEADER.test(table) ? trailingComments(table) : table).join("");
}

/** Whether the marked block can be cut out whole: it holds only idd's tables, and they end where it ends. */
function isBlockRemovable(text: string): boolean {
  const block = findBlock(text, TOML_MARKERS);
  if (block === undefined) return false;
  const holdsOnlyIdd = withoutIddTables(blockBody(text, TOML_MARKERS)!).trim() === "";
  // In TOML, settings that follow the block with no header of their own still belong to its last table.
  const followingText = text.slice(block.end).replace(/^[ \t]*#.*/gm, "");
  return holdsOnlyIdd && /^\s*(\[|$)/.test(followingText);
}

function withoutServer(text: string): string {
  const unmarked = isBlockRemovable(text)
    ? withoutBlock(text, TOML_MARKERS)
    : withoutMarkers(text, TOML_MARKERS);
  return withoutIddTables(unmarked);
}

/** Updates the command line and adds missing settings. Whatever else the user has set is kept. */
function updatedServer(existing: Table, { commandLine, approvedTools }: TomlServerOptions): Table {
  const subTable = (name: string) => isObject(existing[name]) ? existing[name] as Table : {};
  const [command, ...args] = commandLine;
  const variables = new Set([existing.env_vars ?? [], PASSED_VARIABLES].flat());
  const server: Table = { ...existing, command, args, env_vars: [...variables] };
  if (existing.tool_timeout_sec === undefined) {
    server.tool_timeout_sec = WAIT_SECONDS + 60;
    server.env = { IDD_MCP_WAIT_SECONDS: String(WAIT_SECONDS), ...subTable("env") };
  }
  const approvals = Object.fromEntries(approvedTools.map((tool) => [tool, { approval_mode: "approve" }]));
  server.tools = { ...approvals, ...subTable("tools") };
  return server;
}

export function tomlServerEntry(path: string, options: TomlServerOptions): ConfigEntry {
  const isUserWritten = (server: unknown) =>
    server !== undefined && !isWrittenBySetup(server, options.isUserLevel);
  return {
    path,
    kind: "MCP server",
    hasServer: (text) => parseConfig(text).server !== undefined,
    add(text, warn) {
      const existing = parseConfig(text).server;
      if (isUserWritten(existing)) {
        checkUserServer(existing, warn);
        return text;
      }
      const updated = updatedServer(existing as Table ?? {}, options);
      if (sameJson(existing, updated)) return text;
      const body = stringify({ mcp_servers: { idd: updated } }).trim();
      const edited = withBlock(withoutServer(text), TOML_MARKERS, body);
      verifyEdit(text, edited, { hasServer: true });
      return edited;
    },
    remove(text) {
      if (isUserWritten(parseConfig(text).server)) return text;
      const edited = withoutServer(text);
      verifyEdit(text, edited, { hasServer: false });
      return edited;
    },
  };
}
