// The calls of the service that are under way, so that a server can stop cleanly.
import type { Caller } from "../../project/project.ts";
import type { Actor } from "../../project/actor.ts";

export class Work {
  readonly #server: Pick<Caller, "signal" | "now">;
  readonly #running = new Map<AbortController, Promise<unknown>>();

  constructor(server: Pick<Caller, "signal" | "now">) {
    this.#server = server;
  }

  /** Each call has a signal of its own, so that a crowd does not pile listeners on the process's. */
  run<T>(actor: Actor, call: (caller: Caller) => Promise<T>): Promise<T> {
    const { signal, now } = this.#server;
    const stop = new AbortController();
    signal.throwIfAborted();
    // What the service would remark on, the page shows from the result.
    const result = call({ actor, signal: stop.signal, now, progress() {}, keepsInSync: true });
    this.#running.set(stop, result);
    return result.finally(() => this.#running.delete(stop));
  }

  stop(): Promise<unknown> {
    for (const stop of this.#running.keys()) stop.abort();
    return Promise.allSettled(this.#running.values());
  }
}
