// The one server behind `idd serve`, `idd serve --all` and `idd team serve`.
import type { Handler, Server } from "../host/mod.ts";
import { type App, type AppParts, createApp } from "./http/app.ts";
import { EventStreams } from "./http/events.ts";
import { type ServerContext, Work } from "./http/work.ts";

export interface AssembledServer {
  app: App;
  handler: Handler;
  /** Until the caller's signal aborts. What is being written is then finished, or is safe in the queue. */
  serve(listening?: Server): Promise<void>;
}

export function assembleServer(
  parts: Omit<AppParts, "streams" | "work">,
  caller: ServerContext,
): AssembledServer {
  const { hub, gate } = parts;
  const streams = new EventStreams(hub, gate);
  const work = new Work(caller);
  const app = createApp({ ...parts, streams, work });
  return {
    app,
    handler: (request, peer) => app.fetch(request, { peer }),
    serve: (listening) =>
      hub.run(caller.signal).finally(async () => {
        streams.close();
        await work.stop();
        await listening?.close();
      }),
  };
}
