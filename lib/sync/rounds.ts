// The rounds of one clone's sync loop. A round asks each subscriber for its target (the questionnaire that it wants
// synced), fetches and publishes each target once, tells the subscribers how that went, and pauses.
//
// A fetch is due when a poke has said that the remote may have changed, or when the last fetch by any process of the
// clone is older than the polling interval. A fetch of the second kind is called a poll.
import { delay, withSignal } from "../host/signals.ts";
import type { Task } from "../storage/task.ts";
import { Backoff, failureOf, toFailure } from "./backoff.ts";
import { ServerListener } from "./server_listener.ts";
import { paceOf, type Subscriber, type SyncFailure, type SyncTarget } from "./subscriber.ts";

/** Polling goes on at this interval while a team server reports changes, in case it misses one. */
const POLL_WHILE_LISTENING_MS = 15 * 60_000;
/** This applies when a round fails before it reaches the remote, as it does in a damaged clone. */
const PAUSE_AFTER_ERROR_MS = 5000;
const MIN_PAUSE_MS = 50;
/** A random addition to each pause keeps the processes of a clone from all starting a fetch at the same moment. */
const JITTER_MS = 20;

/** A target, with the subscribers that asked for it in this round. */
interface Job {
  target: SyncTarget;
  subscribers: Subscriber[];
}

interface Backoffs {
  fetching: Backoff;
  publishing: Backoff;
}

export class Rounds {
  /** Each subscriber, with the function that ends its subscription with an error. */
  readonly #subscribers = new Map<Subscriber, (error: unknown) => void>();
  readonly #backoffs = new Map<SyncTarget["key"], Backoffs>();
  readonly #listener = new ServerListener((hasChanged) => hasChanged ? this.poke() : this.wake());
  readonly #stop = new AbortController();
  #running: Promise<void> | undefined;
  /** Aborting this ends the pause that follows the current round. */
  #pause = new AbortController();
  /** Aborting this ends the poll that is under way. */
  #poll: AbortController | undefined;
  #pokedAt = 0;
  /** The next fetch answers a poke or makes up for a cancelled poll, so it must not be cancelled. */
  #isFetchOwed = false;

  get isEmpty(): boolean {
    return this.#subscribers.size === 0;
  }

  /** Adds a subscriber, and starts a round for it. `fail` is given any error that its `onRound` throws. */
  add(subscriber: Subscriber, fail: (error: unknown) => void): void {
    this.#subscribers.set(subscriber, fail);
    this.wake();
    this.#running ??= this.#run();
  }

  remove(subscriber: Subscriber): void {
    this.#subscribers.delete(subscriber);
  }

  /** Ends the rounds for good, and waits until the current one has stopped. */
  async stop(): Promise<void> {
    this.#stop.abort();
    this.wake();
    await this.#running;
  }

  poke(): void {
    this.#pokedAt = Date.now();
    this.#isFetchOwed = true;
    this.cancelPoll();
    this.wake();
  }

  wake(): void {
    this.#pause.abort();
  }

  cancelPoll(): void {
    this.#poll?.abort();
  }

  async #run(): Promise<void> {
    while (!this.#stop.signal.aborted) {
      this.#pause = new AbortController();
      const pauseMs = await this.#runRound().catch(async (error) => {
        for (const subscriber of this.#subscribers.keys()) await this.#report(subscriber, toFailure(error));
        return PAUSE_AFTER_ERROR_MS;
      });
      // After a wake, two milliseconds must still pass, so that the clock shows the fetch as later than the poke.
      await delay(pauseMs + Math.random() * JITTER_MS, this.#pause.signal).catch(() => delay(2));
    }
    this.#listener.close();
  }

  /** Returns how long to pause before the next round. */
  async #runRound(): Promise<number> {
    const jobs = new Map<SyncTarget["key"], Job>();
    const pauses: number[] = [];
    for (const subscriber of [...this.#subscribers.keys()]) {
      pauses.push(await this.#addJobOf(subscriber, jobs));
    }
    for (const key of this.#backoffs.keys()) {
      if (!jobs.has(key)) this.#backoffs.delete(key);
    }
    const listeningJob = [...jobs.values()].find(({ target }) => target.listeningClone !== undefined);
    this.#listener.listenFor(listeningJob?.target.listeningClone);

    for (const job of jobs.values()) {
      if (!this.#stop.signal.aborted) pauses.push(await this.#runJob(job));
    }
    return Math.max(Math.min(...pauses), MIN_PAUSE_MS);
  }

  /** Asks the subscriber for its target, and adds that to `jobs`. Returns the longest pause that it allows. */
  async #addJobOf(subscriber: Subscriber, jobs: Map<SyncTarget["key"], Job>): Promise<number> {
    const failure = await failureOf(async () => {
      const target = await subscriber.target?.();
      if (target === undefined) return;
      const job = jobs.get(target.key) ?? { target, subscribers: [] };
      job.subscribers.push(subscriber);
      jobs.set(target.key, job);
    });
    if (failure === undefined) return paceOf(subscriber).roundMs;
    await this.#report(subscriber, failure);
    return PAUSE_AFTER_ERROR_MS;
  }

  /** Fetches and publishes one target. Returns the time until its next poll. */
  async #runJob({ target, subscribers }: Job): Promise<number> {
    const { fetching, publishing } = this.#backoffsOf(target);
    const isListening = target.listeningClone !== undefined && this.#listener.isUp;
    const state = target.remoteState();
    const pollMs = isListening && state.outage === undefined
      ? POLL_WHILE_LISTENING_MS
      : Math.min(...subscribers.map((subscriber) => paceOf(subscriber).pollMs));

    const pokedAt = this.#pokedAt;
    const wasInSync = fetching.failure === undefined && publishing.failure === undefined;
    const maxAgeMs = Math.min(pollMs, Math.max(Date.now() - pokedAt, 0));
    await fetching.runIfDue(state, () => this.#fetch(target, maxAgeMs, wasInSync), pokedAt);
    if (isListening) this.#listener.noteCaughtUp(fetching.failure === undefined && this.#pokedAt === pokedAt);

    if (fetching.failure === undefined && !this.#stop.signal.aborted) {
      await publishing.runIfDue(
        target.remoteState(),
        () => target.publish(backgroundTask(this.#stop.signal)),
      );
    }
    for (const subscriber of subscribers) {
      await this.#report(subscriber, fetching.failure ?? publishing.failure);
    }

    if (fetching.failure !== undefined) return pollMs;
    const dueInMs = (target.remoteState().fetchedAt ?? 0) + pollMs - Date.now();
    // A poll that is long overdue means that nothing is being fetched, as in a clone with no remote.
    return dueInMs > -pollMs ? Math.min(dueInMs, pollMs) : pollMs;
  }

  #backoffsOf(target: SyncTarget): Backoffs {
    let backoffs = this.#backoffs.get(target.key);
    if (backoffs === undefined) {
      const state = target.remoteState();
      backoffs = { fetching: new Backoff(state), publishing: new Backoff(state) };
      this.#backoffs.set(target.key, backoffs);
    }
    return backoffs;
  }

  /** Only one git process uses the remote at a time. A poll seldom finds anything, so it may have to give way. */
  async #fetch(target: SyncTarget, maxAgeMs: number, wasInSync: boolean): Promise<void> {
    const isCancellable = target.canCancelPolls && wasInSync && !this.#isFetchOwed;
    this.#isFetchOwed = false;
    if (!isCancellable) return await target.fetch(backgroundTask(this.#stop.signal), maxAgeMs);

    const poll = new AbortController();
    this.#poll = poll;
    try {
      const parents = [this.#stop.signal, poll.signal];
      await withSignal({ parents }, (signal) => target.fetch(backgroundTask(signal), maxAgeMs));
    } catch (error) {
      if (!poll.signal.aborted) throw error;
      this.#isFetchOwed = true;
    }
  }

  /** A subscriber that has left during the round is told nothing. */
  async #report(subscriber: Subscriber, failure: SyncFailure | undefined): Promise<void> {
    const fail = this.#subscribers.get(subscriber);
    if (fail === undefined) return;
    try {
      await subscriber.onRound?.(failure);
    } catch (error) {
      fail(error);
    }
  }
}

function backgroundTask(signal: AbortSignal): Task {
  return { signal, progress() {}, isBackground: true };
}
