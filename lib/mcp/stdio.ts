// Serves MCP on standard input and output, and ends the calls in progress cleanly when the client goes.
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { delay } from "../host/signals.ts";
import { createMcpServer, type McpServerOptions, type RunningCall } from "./server.ts";
import { LineTransport } from "./transport.ts";

/** Once the input has ended, a call gets this long to finish, so that a question that is being asked is not lost. */
const FINISH_MS = 10_000;
/** A call that waits for a person gets less, because nobody is left to receive the answer. */
const FINISH_WAITING_MS = 500;

export interface StdioOptions extends McpServerOptions {
  /** Stops the server at once. */
  signal: AbortSignal;
  /** Writes a line to the client's log. */
  report(text: string): void;
}

/** Waits for a call to end, and aborts it when its time is up or the process is interrupted. */
async function letFinish(call: RunningCall, interrupted: Promise<unknown>): Promise<void> {
  const timer = setTimeout(call.abort, call.isWaiting ? FINISH_WAITING_MS : FINISH_MS);
  interrupted.then(call.abort);
  try {
    await call.result;
  } finally {
    clearTimeout(timer);
  }
}

/** Serves until the input ends or the signal is aborted, and resolves when every call has cleaned up after itself. */
export async function serveOnStdio(options: StdioOptions): Promise<void> {
  const running = new Set<RunningCall>();
  const transport = new LineTransport();
  const connection = serveStdio(() => createMcpServer(options, running), {
    transport,
    onerror: (error) => options.report(error.message),
  });
  const interrupted = new Promise((resolve) => options.signal.addEventListener("abort", resolve));
  await Promise.race([transport.ended, interrupted]);

  // Messages that came just before the end are still on their way to a handler.
  await delay(0);
  await Promise.allSettled([...running].map((call) => letFinish(call, interrupted)));
  // The last results are still on their way to the transport.
  await delay(0);
  await connection.close();
}
