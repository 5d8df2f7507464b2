// Adds and removes the MCP server named idd in a client's JSON configuration.
import { editJson, valueAt, withoutValue, withValue } from "../editing/jsonc.ts";
import type { ConfigEntry, Warn } from "./entry.ts";
import { checkUserServer, isWrittenBySetup } from "./existing_server.ts";

interface JsonServerOptions {
  /** The paths of the objects in which this file may list servers. A new server goes into the first. */
  parentPaths(json: string): string[][];
  /** The server as setup writes it. */
  server: { command: unknown; args?: unknown; [member: string]: unknown };
  isUserLevel: boolean;
}

export function jsonServerEntry(
  path: string,
  { parentPaths, server, isUserLevel }: JsonServerOptions,
): ConfigEntry {
  function serverPaths(json: string): string[][] {
    return parentPaths(json).map((parent) => [...parent, "idd"]);
  }

  function findServer(json: string): string[] | undefined {
    return serverPaths(json).find((serverPath) => valueAt(json, serverPath) !== undefined);
  }

  function withServer(json: string, warn: Warn): string {
    const serverPath = findServer(json);
    if (serverPath === undefined) return withValue(json, serverPaths(json)[0]!, server);
    const existing = valueAt(json, serverPath);
    if (!isWrittenBySetup(existing, isUserLevel)) {
      checkUserServer(existing, warn);
      return json;
    }
    // The command line is updated and missing members are added. Other members stay as the user has set them.
    let edited = json;
    for (const [member, value] of Object.entries(server)) {
      const memberPath = [...serverPath, member];
      const isCommandLine = member === "command" || member === "args";
      if (isCommandLine || valueAt(json, memberPath) === undefined) {
        edited = withValue(edited, memberPath, value);
      }
    }
    return edited;
  }

  function withoutServer(json: string): string {
    return serverPaths(json)
      .filter((serverPath) => isWrittenBySetup(valueAt(json, serverPath), isUserLevel))
      .reduce(withoutValue, json);
  }

  return {
    path,
    kind: "MCP server",
    hasServer: (text) => text.trim() !== "" && findServer(text) !== undefined,
    add: (text, warn) => editJson(text, (json) => withServer(json, warn)),
    remove: (text) => editJson(text, withoutServer),
  };
}
