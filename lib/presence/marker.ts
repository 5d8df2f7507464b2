// The "blocked" marks that one waiter keeps. They are published by whatever publishes next.
import { host } from "../host/mod.ts";
import { withSignal } from "../host/signals.ts";
import { epochMs } from "../model/records/fields.ts";
import { States } from "../model/records/states.ts";
import { isWaitingFor } from "../model/operations/waiting.ts";
import { newOperation } from "../storage/branch/queue.ts";
import type { Store } from "../storage/store.ts";
import { attempt } from "../storage/task.ts";
import type { Found } from "../project/find.ts";
import { recordStop, RENEW_MARK_MS, startHeartbeat } from "./presence.ts";
import type { Project } from "../project/project.ts";

/** Taking the marks down must not hold up the end of the wait. */
const LAST_PUSH_MS = 3000;

export class Marker {
  readonly #session: string;
  readonly #heartbeat: ReturnType<typeof startHeartbeat>;
  /** By question, where it was marked. */
  readonly #marked = new Map<string, Store>();

  constructor({ store }: Project, session: string = `waiter-${host.randomHex(4)}`) {
    this.#session = session;
    this.#heartbeat = startHeartbeat(store, () => ({ session, ids: [...this.#marked.keys()] }));
  }

  /** Marks those that are open and not marked, and renews the lease on the others. */
  async keepOn(questions: readonly Found[]): Promise<void> {
    const session = this.#session;
    const open = questions.filter(({ records, id }) => States.of(records).state(id) === "open");
    const isFresh = ({ records, id }: Found) =>
      isWaitingFor(records, session, id) &&
      Date.now() - epochMs(records.activity.get(id)!.waiting![session]!) < RENEW_MARK_MS;
    const isNew = open.some(({ id }) => !this.#marked.has(id));
    const due = open.filter((found) => !isFresh(found));
    for (const { id, store } of open) this.#marked.set(id, store);
    if (isNew) this.#heartbeat.beat();
    for (const name of new Set(due.map(({ name }) => name))) {
      const there = due.filter((found) => found.name === name);
      const ids = there.map(({ id }) => id);
      await attempt(() =>
        there[0]!.store.record([newOperation({ kind: "wait", session, ids, stopped: [] })])
      );
    }
  }

  /** An interrupted waiter still says that it has stopped. An answer has usually done so already. */
  async end(): Promise<void> {
    this.#heartbeat.stop();
    const mark = { session: this.#session, ids: [...this.#marked.keys()] };
    const stores = new Map([...this.#marked.values()].map((store) => [store.name, store]));
    this.#marked.clear();
    await withSignal({ parents: [], limitMs: LAST_PUSH_MS }, async (signal) => {
      for (const store of stores.values()) {
        await attempt(async () => await recordStop(store, mark) && store.publish({ signal, progress() {} }))
          .catch((error) => signal.aborted || Promise.reject(error));
      }
    });
  }
}
