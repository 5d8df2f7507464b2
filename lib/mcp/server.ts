// The registry as an MCP server on standard input and output.
import { type CallToolResult, ProtocolError, ProtocolErrorCode, Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { delay } from "../host/signals.ts";
import type { CatalogEntry, Registry } from "../registry/types.ts";
import { VERSION } from "../version.ts";
import type { Call } from "./call.ts";
import type { Sender } from "./callers.ts";
import { listTools, offeredTools } from "./tools.ts";
import { LineTransport } from "./transport.ts";

export interface ServerOptions {
  registry: Registry;
  handleCall(
    entry: CatalogEntry,
    sender: Sender,
    call: Pick<Call, "signal" | "progress">,
  ): Promise<CallToolResult>;
  /** What a client puts in its model's context. Some cut it at 2 KB. */
  instructions: string;
  signal: AbortSignal;
  /** For the client's log. */
  report(text: string): void;
}

/** After the input's end: how long a call may take to finish, and how long one that waits for a person. */
const FINISH_MS = 10_000;
const FINISH_WAIT_MS = 500;

/** OpenCode ends a call that has been silent for a minute, and Claude Code after half an hour. */
const PROGRESS_EVERY_MS = 15_000;

/** Revision 2026-07-28 has no handshake, so each request names its client. */
const CLIENT_INFO = "io.modelcontextprotocol/clientInfo";

/** The calls in progress, each with the time that it is given once the client has gone. */
type Calls = Map<Promise<unknown>, { stop: AbortController; graceMs: number }>;

function createServer({ registry, handleCall, instructions }: ServerOptions, calls: Calls): Server {
  const server = new Server({ name: "idd", version: VERSION }, { capabilities: { tools: {} }, instructions });
  let offered = new Map<string, CatalogEntry>();
  const readCatalog = async () => offered = await offeredTools(registry);

  server.setRequestHandler("tools/list", async () => ({
    tools: await listTools(registry, [...(await readCatalog()).values()]),
  }));

  server.setRequestHandler(
    "tools/call",
    ({ params: { name, arguments: args = {}, _meta = {} } }, { mcpReq }) => {
      const stop = new AbortController();
      const { progressToken } = _meta;
      if (mcpReq.signal.aborted) stop.abort();
      mcpReq.signal.addEventListener("abort", () => stop.abort());
      let steps = 0;
      const progress = (message: string) => {
        if (progressToken === undefined) return;
        const params = { progressToken, progress: ++steps, message };
        mcpReq.notify({ method: "notifications/progress", params }).catch(() => {});
      };
      const ticking = setInterval(() => progress("waiting for an answer"), PROGRESS_EVERY_MS);
      const call = (async () => {
        const entry = offered.get(name) ?? (await readCatalog()).get(name);
        if (entry === undefined) {
          const message = `there is no tool ${name.slice(0, 60)}; there are ${
            [...offered.keys()].join(", ")
          }`;
          throw new ProtocolError(ProtocolErrorCode.InvalidParams, message);
        }
        const envelope = mcpReq.envelope as Record<string, Sender["info"]> | undefined;
        const sender = { info: envelope?.[CLIENT_INFO] ?? server.getClientVersion(), meta: _meta, args };
        const result = await handleCall(entry, sender, { signal: stop.signal, progress });
        return server.projectCallToolResult(result, undefined);
      })().finally(() => {
        clearInterval(ticking);
        calls.delete(call);
      });
      calls.set(call, { stop, graceMs: args.wait || args.timeout ? FINISH_WAIT_MS : FINISH_MS });
      return call;
    },
  );
  return server;
}

/** Serves until the input ends or `signal`, then lets the calls in progress clear up after themselves. */
export async function serve(options: ServerOptions): Promise<void> {
  const calls: Calls = new Map();
  const transport = new LineTransport();
  const connection = serveStdio(() => createServer(options, calls), {
    transport,
    onerror: (error) => options.report(error.message),
  });
  const interrupted = new Promise((resolve) => options.signal.addEventListener("abort", resolve));
  await Promise.race([transport.ended, interrupted]);

  // Messages that came just before the end are still on their way to a handler, and results to the transport.
  await delay(0);
  await Promise.allSettled([...calls].map(([call, { stop, graceMs }]) => {
    const abort = () => stop.abort();
    const timer = setTimeout(abort, graceMs);
    interrupted.then(abort);
    return call.finally(() => clearTimeout(timer));
  }));
  await delay(0);
  await connection.close();
}
