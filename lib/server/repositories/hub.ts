// The hub holds all the repositories that a server shows. It starts and stops their clones as repositories come and
// go, and tells its listeners, such as the event streams, of every change.
import { toCommandError } from "../../errors.ts";
import { delay } from "../../host/signals.ts";
import type { CloneSpec } from "./clone_spec.ts";
import { ServedClone } from "./served_clone.ts";
import { ServedRepository } from "./served_repository.ts";

const CHECK_LIST_EVERY_MS = 1000;

/** Says which repositories the server should show. */
export interface RepositoryList {
  /** Returns a value that differs whenever the list may have changed. It is cheap enough to poll. */
  version(): string;
  /** Returns the clones of each repository, by the repository's name. */
  list(): Promise<ReadonlyMap<string, readonly CloneSpec[]>>;
}

/** Called when a repository has changed, been added or been removed. */
export type RepositoryListener = (repository: ServedRepository) => void;

interface RunningClone {
  spec: CloneSpec;
  clone: ServedClone;
  stop: AbortController;
  ended: Promise<void>;
}

export class Hub {
  /** True in the viewer of one clone, where requests and responses name no repository. */
  readonly isSingle: boolean;
  readonly #list: RepositoryList;
  readonly #reportBug: (bug: unknown) => void;
  readonly #listeners = new Set<RepositoryListener>();
  /** The clones of all repositories, by their keys. */
  readonly #running = new Map<string, RunningClone>();
  #repositories: readonly ServedRepository[] = [];
  #listVersion: string | undefined;
  /** Resolves when every reload of the list that has been asked for has ended. They run one at a time. */
  #reloadsEnded: Promise<void> = Promise.resolve();
  #stopSignal: AbortSignal | undefined;

  constructor(list: RepositoryList, reportBug: (bug: unknown) => void, { isSingle = false } = {}) {
    this.#list = list;
    this.#reportBug = reportBug;
    this.isSingle = isSingle;
  }

  /** Returns all repositories, without regard to who may see them. A route must ask its `Visit` instead. */
  async repositories(): Promise<readonly ServedRepository[]> {
    const reload = this.#reloadsEnded.then(() => this.#reloadRepositories());
    this.#reloadsEnded = reload.catch(() => {});
    await reload;
    return this.#repositories;
  }

  /** Adds a listener, and returns a function that removes it. */
  listen(listener: RepositoryListener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Keeps every repository up to date until the signal aborts, and then stops all their clones. */
  async run(signal: AbortSignal): Promise<void> {
    this.#stopSignal = signal;
    while (!signal.aborted) {
      await this.repositories().catch((error) => {
        // A request meets any other failure again, and shows it.
        if (toCommandError(error).code === "bug") this.#reportBug(error);
      });
      await delay(CHECK_LIST_EVERY_MS, signal).catch(() => {});
    }
    await this.#reloadsEnded;
    const running = [...this.#running.values()];
    for (const { stop } of running) stop.abort();
    await Promise.all(running.map(({ ended }) => ended));
  }

  async #reloadRepositories(): Promise<void> {
    const version = this.#list.version();
    if (version === this.#listVersion || this.#stopSignal?.aborted) return;
    const specsByName = await this.#list.list();
    this.#listVersion = version;
    this.#stopClonesOtherThan([...specsByName.values()].flat());

    const before = this.#repositories;
    const names = [...specsByName.keys()].sort((a, b) => a.localeCompare(b));
    const after = names.map((name) => this.#repositoryOf(name, specsByName.get(name)!));
    this.#repositories = after;

    const removed = before.filter((repository) => !after.includes(repository));
    const added = after.filter((repository) => !before.includes(repository));
    for (const repository of [...removed, ...added]) this.#notifyListeners(repository);
  }

  #stopClonesOtherThan(wanted: readonly CloneSpec[]): void {
    const wantedKeys = new Set(wanted.map(({ key }) => key));
    for (const [key, { spec, stop, ended }] of this.#running) {
      if (wantedKeys.has(key)) continue;
      stop.abort();
      ended.then(() => spec.onDropped?.()).catch(this.#reportBug);
      this.#running.delete(key);
    }
  }

  /** A repository whose clones are unchanged stays the same object, and so keeps its caches. */
  #repositoryOf(name: string, specs: readonly CloneSpec[]): ServedRepository {
    const clones = specs.map((spec) => this.#running.get(spec.key)?.clone ?? this.#startClone(spec));
    const known = this.#repositories.find((repository) => repository.name === name);
    const isUnchanged = known?.clones.length === clones.length &&
      known.clones.every((clone, index) => clone === clones[index]);
    return isUnchanged ? known : new ServedRepository(name, clones);
  }

  #startClone(spec: CloneSpec): ServedClone {
    const clone: ServedClone = new ServedClone(spec, {
      cloneCount: () => this.#running.size,
      hasListeners: () => this.#listeners.size > 0,
      onChange: () => {
        const repository = this.#repositories.find(({ clones }) => clones.includes(clone));
        if (repository !== undefined) this.#notifyListeners(repository);
      },
      reportBug: this.#reportBug,
    });
    const stop = new AbortController();
    this.#running.set(spec.key, { spec, clone, stop, ended: clone.run(stop.signal) });
    return clone;
  }

  #notifyListeners(repository: ServedRepository): void {
    for (const listener of this.#listeners) listener(repository);
  }
}
