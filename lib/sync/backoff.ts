// Decides when a failed fetch or push is tried again. The pause doubles after each failure, up to five minutes. Each
// process backs off by itself, because one may have credentials or network access that another lacks.
import { toCommandError } from "../errors.ts";
import type { RemoteState } from "../storage/remote/remote_state.ts";
import { nextLoginAt } from "../storage/remote/timeouts.ts";
import { attempt } from "../storage/task.ts";
import { defaultPollMs, type SyncFailure } from "./subscriber.ts";

const MAX_PAUSE_MS = 5 * 60_000;

/** Describes anything that was thrown as a failure. */
export function toFailure(error: unknown): SyncFailure {
  const failure = toCommandError(error);
  return failure.code === "bug" ? { code: failure.code, message: failure.message, bug: error } : failure;
}

/** Runs `work`, and returns whatever it throws as a failure. */
export function failureOf(work: () => Promise<unknown>): Promise<SyncFailure | undefined> {
  return attempt(work).catch(toFailure);
}

export class Backoff {
  /** Why the last try failed, if it did. */
  failure: SyncFailure | undefined;
  #failedAt = 0;
  /** When the tries began to fail with the current failure's code. */
  #failingSince = 0;
  #failureCount = 0;

  constructor({ outage }: RemoteState) {
    // The command that now waits may have failed to reach the remote a moment ago. That counts as the first try.
    if (outage !== undefined && Date.now() - outage.at < defaultPollMs()) this.#recordOutcome(outage);
  }

  /** Runs `work`, unless the pause after a failure is still going on. A poke since that failure ends the pause. */
  async runIfDue(state: RemoteState, work: () => Promise<unknown>, pokedAt = 0): Promise<void> {
    const hasCommandGotThrough = (state.reachedAt ?? 0) > this.#failedAt;
    const isPausing = this.failure !== undefined && Date.now() < this.#nextTryAt(state, pokedAt);
    if (isPausing && !hasCommandGotThrough) return;
    this.#recordOutcome(await failureOf(work));
  }

  #recordOutcome(failure: SyncFailure | undefined): void {
    if (failure?.code !== this.failure?.code) this.#failingSince = Date.now();
    this.failure = failure;
    this.#failedAt = Date.now();
    this.#failureCount = failure === undefined ? 0 : this.#failureCount + 1;
  }

  #nextTryAt({ outage }: RemoteState, pokedAt: number): number {
    if (this.failure?.code === "login-refused") {
      // Each try may count against the account, so all processes of the clone share one schedule and ignore pokes.
      const shared = outage?.code === "login-refused" ? outage : undefined;
      return nextLoginAt({
        since: Math.min(this.#failingSince, shared?.since ?? Infinity),
        at: Math.max(this.#failedAt, shared?.at ?? 0),
      });
    }
    if (pokedAt > this.#failedAt) return this.#failedAt;
    const pauseMs = defaultPollMs() * 2 ** (this.#failureCount - 1);
    return this.#failedAt + Math.min(pauseMs, MAX_PAUSE_MS);
  }
}
