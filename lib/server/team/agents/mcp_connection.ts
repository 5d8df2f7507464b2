// Before its revision 2026-07-28, MCP has a handshake. The client introduces itself there, once, and then sends back
// whatever id the server gave it. The id holds all that the server needs, so it stays good after a restart.
import { host } from "../../../host/mod.ts";
import type { Sender } from "../../../mcp/clients.ts";
import { isObject } from "../../../model/format/json.ts";

export const CONNECTION_HEADER = "mcp-session-id";
const MAX_NAME_LENGTH = 40;
/** Clients of this revision hang until their own time-out if a response breaks off, unless they can resume it. */
const RESUMING_REVISION = "2025-11-25";
/** Such a client tries twice, each time after this pause. */
const RESUME_AFTER_MS = 3000;
const BROKEN_OFF = "The connection broke. Nothing is lost: make the same call again.";

export interface Connection {
  session: string;
  info: Sender["info"];
  /** Whether the client resumes a response that has broken off. */
  resumes: boolean;
}

/** Returns the id for the client that sends these parameters of `initialize`. */
export function newConnectionId(parameters: unknown): string {
  const { clientInfo, protocolVersion } = isObject(parameters) ? parameters : {} as Record<string, unknown>;
  const name = String(isObject(clientInfo) ? clientInfo.name : "").replace(/[^\w-]+/g, "-");
  // Gemini CLI does not repeat its revision in later requests.
  const manner = protocolVersion === RESUMING_REVISION ? "resumes" : "plain";
  return `${host.randomHex(8)}.${manner}.${name.slice(0, MAX_NAME_LENGTH)}`;
}

export function connectionOf({ headers }: Request): Connection | undefined {
  const id = headers.get(CONNECTION_HEADER) ?? "";
  const [, session, manner, name] = /^([0-9a-f]{16})\.(resumes|plain)\.([\w-]*)$/.exec(id) ?? [];
  return session === undefined ? undefined : { session, info: { name }, resumes: manner === "resumes" };
}

/** Starts a response with an event whose id is the request's, which the client sends back if the response breaks off. */
export function resumable(request: Request, requestId: unknown, response: Response): Response {
  const isStream = response.headers.get("content-type")?.startsWith("text/event-stream");
  if (!isStream || !connectionOf(request)?.resumes) return response;
  const event = `id: ${encodeURIComponent(JSON.stringify(requestId))}\nretry: ${RESUME_AFTER_MS}\ndata: \n\n`;
  const withEvent = new TransformStream({
    start: (stream) => stream.enqueue(new TextEncoder().encode(event)),
  });
  return new Response(response.body!.pipeThrough(withEvent), response);
}

/** Returns the id of the request whose response the client wants to resume, if it does. */
export function resumedRequestId({ headers }: Request): string | number | undefined {
  try {
    const id = JSON.parse(decodeURIComponent(headers.get("last-event-id") ?? ""));
    return typeof id === "string" || typeof id === "number" ? id : undefined;
  } catch {
    return undefined;
  }
}

/** Returns the event that ends a resumed response. The server has forgotten the call, so the agent must repeat it. */
export function brokenOffEvent(id: string | number): string {
  const result = { content: [{ type: "text", text: BROKEN_OFF }], isError: true };
  return `event: message\ndata: ${JSON.stringify({ jsonrpc: "2.0", id, result })}\n\n`;
}
