// Keeps one of a server's clones in sync with its remote, and knows why it is not.
import { toCommandError } from "../../errors.ts";
import { delay } from "../../host/shared.ts";
import { withSignal } from "../../host/signals.ts";
import type { Project } from "../../project/project.ts";
import { reasonOf } from "../../sync/publish.ts";
import { listenerFor } from "../../sync/server_listener.ts";
import { catchUpOnChores } from "../../sync/watch.ts";
import type { Store } from "../../storage/store.ts";
import type { Task } from "../../storage/task.ts";
import { keepInSync, type News } from "../../sync/watcher.ts";
import type { Pace } from "./pace.ts";

const RESTART_MS = 5000;

export interface SyncerOptions {
  /** A team server's copy listens to no other server. */
  isHosted: boolean;
  pace(): Pace;
  onRound(): void;
  report(bug: unknown): void;
}

export class Syncer {
  failure: { code: string; reason: string } | undefined;
  readonly #open: () => Promise<Project>;
  readonly #options: SyncerOptions;
  readonly #followers = new Set<() => void>();
  /** Not every change is heard of, so polling goes on. */
  readonly #heard = {
    isUp: false,
    changedAt: 0,
    follow: (onNews: () => void) => (this.#followers.add(onNews), () => void this.#followers.delete(onNews)),
  };

  /** Ends the fetch that is under way, if no news has prompted it. */
  #poll: AbortController | undefined;
  /** The next fetch is prompted, or makes up for a poll that was ended. */
  #isFetchOwed = false;

  constructor(open: () => Promise<Project>, options: SyncerOptions) {
    this.#open = open;
    this.#options = options;
  }

  /** Says that the remote may have moved. */
  hear(): void {
    this.#heard.changedAt = Date.now();
    this.#isFetchOwed = true;
    this.makeWay();
    this.wake();
  }

  /** The remote is used by one at a time. An answer or news should not wait for a poll, which seldom finds anything. */
  makeWay(): void {
    this.#poll?.abort();
  }

  async #fetch(refresh: (task: Task) => Promise<void>, task: Task): Promise<void> {
    const isPoll = this.#options.isHosted && this.failure === undefined && !this.#isFetchOwed;
    this.#isFetchOwed = false;
    if (!isPoll) return await refresh(task);
    const poll = this.#poll = new AbortController();
    try {
      await withSignal({ parents: [task.signal, poll.signal] }, (signal) => refresh({ ...task, signal }));
    } catch (error) {
      if (!poll.signal.aborted) throw error;
      this.#isFetchOwed = true;
    }
  }

  notePublication(unpublishedBecause: string | undefined): void {
    const hadFailed = this.failure !== undefined;
    this.failure = unpublishedBecause === undefined
      ? undefined
      : { code: "unpublished", reason: unpublishedBecause };
    if (hadFailed || this.failure !== undefined) this.wake();
  }

  /** Ends the pause between two rounds. A round fetches only if that is due. */
  wake(): void {
    for (const onNews of this.#followers) onNews();
  }

  #newsFor(store: Store): News {
    if (this.#options.isHosted || store.clone === undefined) return this.#heard;
    return listenerFor(store.clone) ?? this.#heard;
  }

  /** Until the signal aborts. */
  async run(signal: AbortSignal): Promise<void> {
    const { isHosted, pace, onRound, report } = this.#options;
    while (!signal.aborted) {
      let project: Project;
      await keepInSync(async () => (project = await this.#open()).store, signal, {
        pace,
        fetch: (refresh, task) => this.#fetch(refresh, task),
        prepare: () => catchUpOnChores(project, signal),
        newsFor: (store) => this.#newsFor(store),
        onRound: (failure) => {
          this.failure = failure &&
            { code: failure.code, reason: isHosted ? failure.message : reasonOf(failure) };
          onRound();
        },
      }).catch((error) => {
        if (signal.aborted) return;
        const { code, message, exitCode } = toCommandError(error);
        if (exitCode === 70) report(error);
        this.failure = { code, reason: exitCode === 70 ? "The server met a bug." : message };
      });
      await delay(RESTART_MS, signal).catch(() => {});
    }
  }
}
