// Between calls, the MCP server syncs on behalf of agents whose sandbox keeps them from git and the network, so that
// their questions go out and the answers come in. While there is nothing to sync, it leaves the remote alone.
import { toCommandError } from "../errors.ts";
import { States } from "../model/records/states.ts";
import { openProject, type Project, type ProjectLocation } from "../project/project.ts";
import { cleanUpAndNotify } from "../questions/upkeep.ts";
import { exists } from "../storage/files.ts";
import { type Subscriber, targetOf } from "../sync/subscriber.ts";
import { syncLoopAt, syncLoopOf } from "../sync/sync_loop.ts";

const OPEN_EVERY_MS = 1000;

/** Whether something waits to be published, or an open question's answer may arrive from the remote. */
async function needsSync({ store }: Project): Promise<boolean> {
  const { live } = await store.read();
  if (store.hasQueued()) return true;
  if (await store.remote() === undefined) return false;
  return live.questions.some(({ id }) => States.of(live).state(id) === "open");
}

interface Subscription {
  stop: AbortController;
  ended: Promise<void>;
}

export class BackgroundSync {
  /** The locations that calls have named, and that have yet to be opened. Opening them must not slow the calls. */
  readonly #unopened = new Map<string, ProjectLocation>();
  /** There is one for each questionnaire, however many locations lead to it. */
  readonly #subscriptions = new Map<string, Subscription>();
  readonly #report: (text: string) => void;
  #lastReported: string | undefined;

  constructor(report: (text: string) => void) {
    this.#report = report;
  }

  /** Syncs the questionnaire at this location too. */
  include({ cwd, branch }: ProjectLocation): void {
    this.#unopened.set(JSON.stringify([cwd, branch]), { cwd, branch });
  }

  /** Syncs the questionnaire at `start`, and those that are included later, until the signal aborts. */
  async run(start: ProjectLocation, signal: AbortSignal): Promise<void> {
    const openLocations = async () => {
      // `idd setup` may be run in the server's own folder at any time.
      if (this.#subscriptions.size === 0) this.include(start);
      await this.#subscribeToUnopened();
    };
    await openLocations();
    const opener = { pace: () => ({ tickMs: OPEN_EVERY_MS }), onTick: openLocations };
    await syncLoopAt(start.cwd).subscribe(opener, signal);

    const subscriptions = [...this.#subscriptions.values()];
    for (const { stop } of subscriptions) stop.abort();
    await Promise.all(subscriptions.map(({ ended }) => ended));
  }

  async #subscribeToUnopened(): Promise<void> {
    for (const [locationKey, location] of this.#unopened) {
      this.#unopened.delete(locationKey);
      // A call at that location says why it cannot be opened.
      const project = await openProject(location).catch(() => undefined);
      if (project?.store.name === undefined) continue;
      const key = `${project.store.scratch} ${project.store.name}`;
      if (this.#subscriptions.has(key)) continue;

      const stop = new AbortController();
      const ended = syncLoopOf(project.store).subscribe(this.#subscriberFor(project, stop), stop.signal)
        .catch((error) => this.#reportOnce(error))
        .finally(() => this.#subscriptions.delete(key));
      this.#subscriptions.set(key, { stop, ended });
    }
  }

  #subscriberFor(project: Project, stop: AbortController): Subscriber {
    const currentTarget = async () => {
      if (!exists(project.store.repository!.gitDir)) {
        // The worktree or the clone has been deleted, and syncing would bring its folders back.
        stop.abort();
        return undefined;
      }
      await project.reopen();
      return await needsSync(project) ? targetOf(project.store) : undefined;
    };
    return {
      target: () => currentTarget().catch((error) => this.#reportOnce(error)),
      onRound: async (failure) => {
        if (failure?.bug !== undefined) this.#reportOnce(failure.bug);
        await cleanUpAndNotify(project, stop.signal).catch((error) => {
          if (!stop.signal.aborted) this.#reportOnce(error);
        });
      },
    };
  }

  /** Reports an error, unless it is the same as the last one. */
  #reportOnce(error: unknown): undefined {
    const { message } = toCommandError(error);
    if (message !== this.#lastReported) this.#report(`cannot sync between calls: ${message}`);
    this.#lastReported = message;
  }
}
