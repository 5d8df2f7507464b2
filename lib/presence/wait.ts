// Makes known that a command is waiting for answers, in three places:
// - Other clones see a mark on each question, which names the waiting session. Marks are stored with the questions,
//   and are published by whatever publishes next.
// - This clone sees the wait's heartbeat.
// - The team server, if the clone has one, gets reports.
import { host } from "../host/mod.ts";
import { withSignal } from "../host/signals.ts";
import { isWaitingFor } from "../model/operations/waiting.ts";
import { epochMs } from "../model/records/fields.ts";
import { States } from "../model/records/states.ts";
import type { Found } from "../project/find.ts";
import type { Hosting } from "../project/hosting.ts";
import type { Project } from "../project/project.ts";
import { newOperation } from "../storage/branch/queue.ts";
import type { Heartbeat } from "../storage/heartbeat.ts";
import type { Store } from "../storage/store.ts";
import { attempt } from "../storage/task.ts";
import { agentsBeside } from "./agents.ts";
import { removeMarks, RENEW_MARK_MS } from "./blocked.ts";
import { startReporting } from "./reporter.ts";
import { type WaitDetails, waitHeartbeats } from "./wait_heartbeats.ts";

/** Publishing the removal of the marks may delay the end of a wait by at most this long. */
const LAST_PUSH_MS = 3000;

/** One command's wait. It leaves no trace until it is given questions, and must be ended with `end`. */
export class Wait {
  readonly #store: Store;
  readonly #session: string;
  /** Set if this wait runs inside a team server, on behalf of a remote agent. */
  readonly #hosting: Hosting | undefined;
  /** A wait that runs inside a team server needs no heartbeat, because that server knows of it directly. */
  readonly #heartbeat: Heartbeat<WaitDetails> | undefined;
  /** Maps the id of each marked question to the store that holds it. */
  readonly #marked = new Map<string, Store>();
  #recipient: WaitDetails["recipient"];
  #stopReporting: (() => void) | undefined;

  /** A caller that names no session gets a made-up one. */
  constructor({ store, hosting }: Project, session: string = `waiter-${host.randomHex(4)}`) {
    this.#store = store;
    this.#session = session;
    this.#hosting = hosting;
    this.#heartbeat = hosting ? undefined : waitHeartbeats(store.scratch).add();
  }

  /** Says that this wait will give these questions' answers to an agent, so that no hook wakes it for them too. */
  deliverTo(clientSession: string, ids: readonly string[]): void {
    this.#recipient = { session: clientSession, ids };
    this.#updateHeartbeat();
  }

  /** Marks the open ones among the questions, and renews the marks that are due. Call it whenever they are read again. */
  async mark(questions: readonly Found[]): Promise<void> {
    const open = questions.filter(({ records, id }) => States.of(records).state(id) === "open");
    const hasNewQuestion = open.some(({ id }) => !this.#marked.has(id));
    let due = open.filter((question) => !this.#hasFreshMark(question));
    // Renewing a mark after the client has ended would make the agent look alive to other clones.
    if (due.length > 0 && !hasNewQuestion && this.#hasClientEnded()) due = [];

    for (const { id, store } of open) this.#marked.set(id, store);
    if (hasNewQuestion) {
      this.#updateHeartbeat();
      this.#stopReporting ??= this.#hosting?.noteWait(this.#session) ?? startReporting(
        this.#store,
        this.#session,
        () => this.#hasClientEnded() ? "gone" : "waiting",
      );
    }
    // A question's `name` is that of its data branch. Each branch gets one operation.
    for (const branch of new Set(due.map(({ name }) => name))) {
      const onBranch = due.filter(({ name }) => name === branch);
      const ids = onBranch.map(({ id }) => id);
      const operation = newOperation({ kind: "wait", session: this.#session, ids, stopped: [] });
      await attempt(() => onBranch[0]!.store.record([operation]));
    }
  }

  /** Removes the marks, and publishes that. An answer has usually removed them already, and then nothing is pushed. */
  async unmark(): Promise<void> {
    if (this.#marked.size === 0) return;
    const ids = [...this.#marked.keys()];
    const storesByName = new Map([...this.#marked.values()].map((store) => [store.name, store]));
    this.#marked.clear();
    this.#updateHeartbeat();
    this.#stopReporting?.();
    this.#stopReporting = undefined;
    // The caller's signal is not used, because an interrupted wait should still say that it has stopped.
    await withSignal({ parents: [], limitMs: LAST_PUSH_MS }, async (signal) => {
      for (const store of storesByName.values()) {
        try {
          await attempt(async () => {
            if (await removeMarks(store, this.#session, ids)) await store.publish({ signal, progress() {} });
          });
        } catch (error) {
          if (!signal.aborted) throw error;
        }
      }
    });
  }

  /** Removes any marks that are left, and stops the heartbeat. It is safe to call this twice. */
  async end(): Promise<void> {
    try {
      await this.unmark();
    } finally {
      this.#heartbeat?.stop();
    }
  }

  #updateHeartbeat(): void {
    const marked = [...this.#marked.keys()];
    this.#heartbeat?.start({ session: this.#session, marked, recipient: this.#recipient });
  }

  #hasFreshMark({ records, id }: Found): boolean {
    if (!isWaitingFor(records, this.#session, id)) return false;
    const markedAt = epochMs(records.activity.get(id)!.waiting![this.#session]!);
    return Date.now() - markedAt < RENEW_MARK_MS;
  }

  /** Whether the agent's client, such as Claude Code, has ended the session that this wait is for. */
  #hasClientEnded(): boolean {
    const clientSession = this.#recipient?.session ?? this.#session;
    return agentsBeside(this.#store, () => new Date()).get(clientSession)?.hasEnded ?? false;
  }
}
