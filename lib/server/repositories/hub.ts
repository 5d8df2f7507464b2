// The repositories that a server shows. They come and go while it runs.
import { toCommandError } from "../../errors.ts";
import { delay } from "../../host/signals.ts";
import { type CloneSpec, ServedClone } from "./served_clone.ts";
import { ServedRepository } from "./served_repository.ts";

const CENSUS_EVERY_MS = 1000;

export interface RepositoryList {
  /** Differs when `list` would. Cheap enough to poll. */
  version(): string;
  /** The clones of each repository, by its name. */
  list(): Promise<ReadonlyMap<string, readonly CloneSpec[]>>;
}

/** Hears that a repository has changed, come or gone. */
export type Listener = (repository: ServedRepository) => void;

interface Running {
  origin: CloneSpec;
  live: ServedClone;
  stop: AbortController;
  ended: Promise<void>;
}

export class Hub {
  /** A clone's own viewer has one repository, which goes without saying. */
  readonly isSingle: boolean;
  readonly #members: RepositoryList;
  readonly #report: (bug: unknown) => void;
  readonly #listeners = new Set<Listener>();
  readonly #running = new Map<string, Running>();
  #repositories: readonly ServedRepository[] = [];
  #version: string | undefined;
  #counting: Promise<unknown> = Promise.resolve();
  #signal: AbortSignal | undefined;

  constructor(members: RepositoryList, report: (bug: unknown) => void, { isSingle = false } = {}) {
    this.#members = members;
    this.#report = report;
    this.isSingle = isSingle;
  }

  /** All of them, whoever asks. A route goes through its `Visit` instead. */
  async repositories(): Promise<readonly ServedRepository[]> {
    const counting = this.#counting.then(() => this.#takeCensus());
    this.#counting = counting.catch(() => {});
    await counting;
    return this.#repositories;
  }

  /** Gives the function that ends it. */
  listen(listener: Listener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Keeps every repository up to date, until the signal aborts. */
  async run(signal: AbortSignal): Promise<void> {
    this.#signal = signal;
    while (!signal.aborted) {
      // A request meets the same failure, and shows it.
      await this.repositories().catch((error) =>
        toCommandError(error).exitCode === 70 && this.#report(error)
      );
      await delay(CENSUS_EVERY_MS, signal).catch(() => {});
    }
    await this.#counting;
    for (const { stop } of this.#running.values()) stop.abort();
    await Promise.all([...this.#running.values()].map(({ ended }) => ended));
  }

  async #takeCensus(): Promise<void> {
    const version = this.#members.version();
    if (version === this.#version || this.#signal?.aborted) return;
    const members = await this.#members.list();
    const before = this.#repositories;
    this.#version = version;
    const wanted = new Set([...members.values()].flat().map(({ key }) => key));
    for (const [key, { origin, stop, ended }] of this.#running) {
      if (wanted.has(key)) continue;
      stop.abort();
      ended.then(() => origin.onDropped?.()).catch(this.#report);
      this.#running.delete(key);
    }
    const after = this.#repositories = [...members].sort(([a], [b]) => a.localeCompare(b)).map(
      ([name, origins]) => {
        const clones = origins.map((origin) => this.#started(origin));
        const isSame = (known: ServedRepository) =>
          known.name === name && known.clones.length === clones.length &&
          known.clones.every((clone, at) => clone === clones[at]);
        return before.find(isSame) ?? new ServedRepository(name, clones);
      },
    );
    for (const repository of new Set([...before, ...after])) {
      if (before.includes(repository) !== after.includes(repository)) this.#tell(repository);
    }
  }

  #started(origin: CloneSpec): ServedClone {
    if (!this.#running.has(origin.key)) {
      const live = new ServedClone(origin, {
        crowd: () => this.#running.size,
        isWatched: () => this.#listeners.size > 0,
        onChange: () => this.#tell(this.#repositories.find(({ clones }) => clones.includes(live))),
        report: this.#report,
      });
      const stop = new AbortController();
      this.#running.set(origin.key, { origin, live, stop, ended: live.run(stop.signal) });
    }
    return this.#running.get(origin.key)!.live;
  }

  #tell(repository: ServedRepository | undefined): void {
    if (repository === undefined) return;
    for (const listener of this.#listeners) listener(repository);
  }
}
