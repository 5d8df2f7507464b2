// The entry that makes an agent start `idd mcp`, in JSON.
import { isObject, Unreadable } from "../model/json.ts";
import { editingJson, valueAt, withoutValue, withValue } from "./jsonc.ts";
import { isGenerated } from "./launch.ts";
import type { Part } from "./part.ts";

export const SERVER = "MCP server";

const KEPT = "already starts `idd mcp` in a way of its own, which is kept";

export const commandLineOf = (entry: unknown): unknown[] =>
  isObject(entry) ? [entry.command, entry.args ?? []].flat() : [];

/** An entry that a person wrote is theirs: it is kept if it does the job, and otherwise stands in the way. */
export function keepTheirs(entry: unknown, remark: (text: string) => void): void {
  if (!commandLineOf(entry).some((word) => /\bmcp$/.test(String(word)))) {
    throw new Unreadable("has another MCP server named idd");
  }
  remark(KEPT);
}

interface JsonServer {
  /** The objects that may hold the entry. A new one goes into the first. */
  places(text: string): string[][];
  entry: { command: unknown; args?: unknown; [member: string]: unknown };
  isPersonal: boolean;
}

export function jsonServer(path: string, { places, entry, isPersonal }: JsonServer): Part {
  const entryPaths = (text: string) => places(text).map((place) => [...place, "idd"]);
  const isOurs = (found: unknown) => isGenerated(commandLineOf(found), isPersonal);
  return {
    path,
    what: SERVER,
    isIn: (text) => text.trim() !== "" && entryPaths(text).some((at) => valueAt(text, at) !== undefined),
    add: (text, remark) =>
      editingJson(text, (json) => {
        const candidates = entryPaths(json);
        const at = candidates.find((at) => valueAt(json, at) !== undefined);
        if (at === undefined) return withValue(json, candidates[0]!, entry);
        if (!isOurs(valueAt(json, at))) return keepTheirs(valueAt(json, at), remark), json;
        // What the user has added or changed beside the command line stays.
        return Object.entries(entry)
          .filter(([member]) =>
            member === "command" || member === "args" || valueAt(json, [...at, member]) === undefined
          )
          .reduce((json, [member, value]) => withValue(json, [...at, member], value), json);
      }),
    remove: (text) =>
      editingJson(
        text,
        (json) => entryPaths(json).filter((at) => isOurs(valueAt(json, at))).reduce(withoutValue, json),
      ),
  };
}
