// Noticing changes: in this clone by looking at a few files' versions, on the remote by fetching when there is
// news of a change, or else now and then.
import { host } from "../host/mod.ts";
import { delay } from "../host/shared.ts";
import { withSignal } from "../host/signals.ts";
import { readRemoteState, type RemoteProblem, type RemoteState } from "../storage/clone.ts";
import { cloneFolder } from "../storage/git/repository.ts";
import { nextLoginAt } from "../storage/remote/timeouts.ts";
import type { Store } from "../storage/store.ts";
import { attempt, type Task } from "../storage/task.ts";
import { noteListening } from "../storage/remote/team_server.ts";

/** Unlike inotify, looking has no limit on waiters, and works on every file system. */
export const LOOK_EVERY_MS = 25;
const ROUND_EVERY_MS = 1000;
const LONGEST_PAUSE_MS = 5 * 60_000;
/** In case a server says that it reports every change, and does not. */
const POLL_WITH_NEWS_MS = 15 * 60_000;

export function pollEveryMs(): number {
  return Math.max(Number(host.env("IDD_POLL_SECONDS")) || 5, 0.1) * 1000;
}

/** One kind of work that waits longer after each failure. Each process has its own, as each has its own access. */
class Retries {
  failure: Omit<RemoteProblem, "at"> | undefined;
  #failedAt = 0;
  /** When it first failed in the way that it last did. */
  #failingSince = 0;
  #count = 0;

  constructor({ outage }: RemoteState) {
    // The command that started this process's wait may just have failed.
    if (outage !== undefined && Date.now() - outage.at < pollEveryMs()) this.#note(outage);
  }

  #note(failure: Retries["failure"]): void {
    if (failure?.code !== this.failure?.code) this.#failingSince = Date.now();
    this.failure = failure;
    this.#failedAt = Date.now();
    this.#count = failure === undefined ? 0 : this.#count + 1;
  }

  #nextTryAt({ outage }: RemoteState, newsAt: number): number {
    if (this.failure?.code === "login-refused") {
      // Each try may count against the account, so the clone's processes share one schedule, and news does not hurry it.
      const shared = outage?.code === "login-refused" ? outage : undefined;
      return nextLoginAt({
        since: Math.min(this.#failingSince, shared?.since ?? Infinity),
        at: Math.max(this.#failedAt, shared?.at ?? 0),
      });
    }
    const backoffMs = newsAt > this.#failedAt ? 0 : pollEveryMs() * 2 ** (this.#count - 1);
    return this.#failedAt + Math.min(backoffMs, LONGEST_PAUSE_MS);
  }

  async run(state: RemoteState, work: () => Promise<unknown>, newsAt = 0): Promise<void> {
    const wasReachedSince = (state.reachedAt ?? 0) > this.#failedAt;
    const isDue = this.#count === 0 || wasReachedSince || Date.now() >= this.#nextTryAt(state, newsAt);
    if (isDue) this.#note(await attempt(work));
  }
}

/** Word of the remote's changes, which makes polling needless. */
export interface News {
  /** Whether every change is being reported. */
  readonly isUp: boolean;
  /** When the last was reported, in milliseconds since 1970. */
  readonly changedAt: number;
  /** Calls `onNews` whenever either changes, until the function that it gives is called. */
  follow(onNews: () => void): () => void;
}

export interface Syncing {
  /** Hears after each round why the clone is not in step, if it is not. */
  onRound?(failure: Retries["failure"]): void;
  /** Runs each round's `refresh`, which fetches only if that is due. */
  fetch?(refresh: (task: Task) => Promise<void>, task: Task): Promise<void>;
  /** Runs before each publishing. */
  prepare?(store: Store): Promise<void>;
  /** Asked each round, as a clone may gain or lose its source of news. */
  newsFor?(store: Store): News | undefined;
  /** For a server with many clones: how long it may go without fetching, and without looking at the queue. */
  pace?(): { pollMs: number; roundMs: number };
}

/** A pause between rounds that news cuts short. */
class Pause {
  news: News | undefined;
  #unfollow: (() => void) | undefined;
  #cut = new AbortController();

  endOn(news: News | undefined): void {
    if (news === this.news) return;
    this.#unfollow?.();
    this.news = news;
    this.#unfollow = news?.follow(() => this.#cut.abort());
  }

  async take(ms: number, signal: AbortSignal): Promise<void> {
    await withSignal({ parents: [signal, this.#cut.signal] }, (either) => delay(ms, either)).catch(() => {});
    signal.throwIfAborted();
    if (!this.#cut.signal.aborted) return;
    this.#cut = new AbortController();
    // The clock counts in milliseconds, and a fetch must be seen to have started after the news.
    await delay(2, signal);
  }
}

/** Until the signal aborts: takes in what the remote has, and publishes what this clone has. */
export async function keepInSync(
  reopen: () => Promise<Store>,
  signal: AbortSignal,
  syncing: Syncing = {},
): Promise<void> {
  const { repository } = await reopen();
  if (repository === undefined) return;
  const task: Task = { signal, progress() {}, isBackground: true };
  const folder = cloneFolder(repository);
  const state = () => readRemoteState({ folder });
  const fetching = new Retries(state());
  const publishing = new Retries(state());
  const pause = new Pause();
  try {
    while (true) {
      const store = await reopen();
      pause.endOn(syncing.newsFor?.(store));
      const { isUp = false, changedAt = 0 } = pause.news ?? {};
      const { pollMs = pollEveryMs(), roundMs = ROUND_EVERY_MS } = syncing.pace?.() ?? {};
      const everyMs = isUp && state().outage === undefined ? POLL_WITH_NEWS_MS : pollMs;
      // A fetch by any process of the clone serves them all.
      const refresh = (task: Task) =>
        store.refresh(task, Math.min(everyMs, Math.max(Date.now() - changedAt, 0)));
      await fetching.run(state(), () => syncing.fetch?.(refresh, task) ?? refresh(task), changedAt);
      if (isUp && pause.news!.isUp) {
        noteListening({ folder }, !fetching.failure && pause.news!.changedAt === changedAt);
      }
      if (fetching.failure === undefined) {
        await publishing.run(state(), async () => (await syncing.prepare?.(store), store.publish(task)));
      }
      syncing.onRound?.(fetching.failure ?? publishing.failure);
      const dueInMs = fetching.failure ? Infinity : (state().fetchedAt ?? 0) + everyMs - Date.now();
      const pauseMs = Math.min(dueInMs > -everyMs ? dueInMs : Infinity, everyMs, roundMs);
      await pause.take(Math.max(pauseMs, 50) + Math.random() * 20, signal);
    }
  } finally {
    pause.endOn(undefined);
  }
}

export interface Watching {
  /** Differs whenever there may be something new to see. */
  version(): string;
  /** When to give up, in milliseconds since 1970. */
  deadline: number;
  /** Runs beside the watch until the signal aborts. */
  background?(signal: AbortSignal): Promise<void>;
}

/** Calls `look` after every change, and once a second, until it finds something. Undefined at the deadline. */
export async function watch<T>(
  { version, deadline, background }: Watching,
  signal: AbortSignal,
  look: () => Promise<T | undefined>,
): Promise<T | undefined> {
  const stop = new AbortController();
  let running: Promise<void> | undefined;
  let broken: { error: unknown } | undefined;
  try {
    for (let last = { version: "", at: 0 };;) {
      const now = { version: version(), at: Date.now() };
      const isLate = now.at >= deadline;
      if (now.version !== last.version || isLate || Math.abs(now.at - last.at) > 1000) {
        last = now;
        const found = await look();
        if (found !== undefined || isLate) return found;
      }
      // Not before the first look, so that what is there already costs no git process.
      running ??= background?.(stop.signal).catch((error) => void (broken = { error }));
      await delay(LOOK_EVERY_MS, signal);
      if (broken !== undefined) throw broken.error;
    }
  } finally {
    stop.abort();
    await running;
  }
}
