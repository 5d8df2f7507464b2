// Takes a server's requests through the entry point, and keeps track of those under way, so that it can stop cleanly.
import type { Permission } from "../../project/actor.ts";
import type { Frontend } from "../../registry/frontend.ts";
import { enter } from "../../registry/invoke.ts";
import type { Context } from "../../registry/types.ts";

/** What the server takes from the command that started it. */
export type ServerContext = Pick<Context, "registry" | "signal">;

/** Who makes a request, what they may do, and in which project. */
export type RequestScope = Pick<Frontend, "actor" | "permissions" | "cwd" | "project">;

/** Runs the part of each request that touches a questionnaire. */
export class RequestRunner {
  readonly #server: ServerContext;
  readonly #running = new Map<AbortController, Promise<unknown>>();

  constructor(server: ServerContext) {
    this.#server = server;
  }

  /** Calls `call` with the request's context, unless its actor lacks the permission. */
  async run<T>(
    scope: RequestScope,
    permission: Permission,
    call: (context: Context) => Promise<T>,
  ): Promise<T> {
    this.#server.signal.throwIfAborted();
    // Each call has a signal of its own, so that many visitors do not pile up listeners on the process's signal.
    const stop = new AbortController();
    const context = enter({
      ...scope,
      registry: this.#server.registry,
      via: "viewer",
      signal: stop.signal,
      keepsInSync: true,
      // Remarks are for a terminal. The page shows the same facts from the result.
      progress() {},
    }, permission);
    const result = call(context);
    this.#running.set(stop, result);
    try {
      return await result;
    } finally {
      this.#running.delete(stop);
    }
  }

  /** Interrupts the calls that are under way, and resolves when they have all ended. */
  async stop(): Promise<void> {
    for (const stop of this.#running.keys()) stop.abort();
    await Promise.allSettled(this.#running.values());
  }
}
