// Decides what to do with an MCP server named idd that a configuration file already has, in JSON or in TOML.
import { isObject, Unreadable } from "../../../model/format/json.ts";
import { isGeneratedCommand } from "../launch.ts";
import type { Warn } from "./entry.ts";

/** Clients store a command line either as `command` with `args`, or as one list in `command`. */
function commandLineOf(server: unknown): unknown[] {
  return isObject(server) ? [server.command, server.args ?? []].flat() : [];
}

/** Setup updates and removes only the servers that it wrote itself. */
export function isWrittenBySetup(server: unknown, isUserLevel: boolean): boolean {
  return isGeneratedCommand(commandLineOf(server), isUserLevel);
}

/** A server that the user wrote is kept, with a warning, if it runs `idd mcp`. Any other stops setup. */
export function checkUserServer(server: unknown, warn: Warn): void {
  const runsIddMcp = commandLineOf(server).some((word) => /\bmcp$/.test(String(word)));
  if (!runsIddMcp) throw new Unreadable("has another MCP server named idd");
  warn("already starts `idd mcp` with a command of your own, so setup left it unchanged");
}
