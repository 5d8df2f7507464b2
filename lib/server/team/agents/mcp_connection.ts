// Before its revision 2026-07-28, MCP has a handshake. The client introduces itself there, once, and then sends back
// whatever id the server gave it. The id holds all that the server needs, so it stays good after a restart.
import { host } from "../../../host/mod.ts";
import type { Sender } from "../../../mcp/clients.ts";
import { isObject } from "../../../model/format/json.ts";

export const CONNECTION_HEADER = "mcp-session-id";
const MAX_NAME_LENGTH = 40;

export interface Connection {
  session: string;
  info: Sender["info"];
}

/** Returns the id for the client that sends this `initialize` request's parameters. */
export function newConnectionId(parameters: unknown): string {
  const name = isObject(parameters) && isObject(parameters.clientInfo) ? parameters.clientInfo.name : "";
  const safeName = String(name).replace(/[^\w-]+/g, "-").slice(0, MAX_NAME_LENGTH);
  return `${host.randomHex(8)}.${safeName}`;
}

export function connectionOf({ headers }: Request): Connection | undefined {
  const [, session, name] = /^([0-9a-f]{16})\.([\w-]*)$/.exec(headers.get(CONNECTION_HEADER) ?? "") ?? [];
  return session === undefined ? undefined : { session, info: { name } };
}
