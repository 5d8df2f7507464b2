// Puts together the one server behind `idd serve`, `idd serve --all` and `idd team serve`. They differ in the parts that
// they pass in: the hub, which holds the repositories, and the gate, which decides who is let in.
import type { Handler, Server } from "../host/mod.ts";
import { type App, type AppParts, createApp } from "./http/app.ts";
import { EventStreams } from "./http/events.ts";
import { RequestRunner, type ServerContext } from "./http/request_runner.ts";

export interface AssembledServer {
  app: App;
  /** Answers one HTTP request. It needs no socket, so tests can call it directly. */
  handler: Handler;
  /**
   * Keeps the repositories up to date until the caller's signal aborts, and then closes `listening`. A write that is
   * under way at that moment is either finished, or safe in its clone's queue.
   */
  serve(listening?: Server): Promise<void>;
}

/**
 * Builds the routes and the event streams around the parts. It opens no socket. `stopAddedRoutes` ends the calls that
 * the added routes have under way.
 */
export function assembleServer(
  parts: Omit<AppParts, "streams" | "runner">,
  caller: ServerContext,
  stopAddedRoutes?: () => Promise<void>,
): AssembledServer {
  const { hub, gate } = parts;
  const streams = new EventStreams(hub, gate);
  const runner = new RequestRunner(caller);
  const app = createApp({ ...parts, streams, runner });
  return {
    app,
    handler: (request, peer) => app.fetch(request, { peer }),
    serve: (listening) =>
      hub.run(caller.signal).finally(async () => {
        streams.close();
        await Promise.all([runner.stop(), stopAddedRoutes?.()]);
        await listening?.close();
      }),
  };
}
