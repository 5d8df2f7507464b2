// Makes sure that every repository of a running team server names the server's URL and has a recent key. It decides
// when to write them, and retries in the background; server_url.ts does the writing.
import { delay, withSignal } from "../../host/signals.ts";
import { openClone } from "../../storage/clone.ts";
import { attempt, type Task } from "../../storage/task.ts";
import type { Hub } from "../repositories/hub.ts";
import { dataBranchTipsOf } from "./bare_copy.ts";
import type { HostedRepository } from "./repositories.ts";
import { isKeyDue, renewKey, writeServerUrl } from "./server_url.ts";
import type { Team } from "./team.ts";

/** A slow remote delays the server's start by no more than this. */
const START_TIMEOUT_MS = 5000;
const FIRST_RETRY_MS = 1000;
const MAX_RETRY_MS = 5 * 60_000;

export interface ServerUrlKeeperOptions {
  team: Team;
  hub: Hub;
  /** The server's own URL. */
  url: string;
  /** Write the URL even where a page names another server. */
  takeOver: boolean;
  /** Aborts when the server stops. */
  signal: AbortSignal;
  log(line: string): void;
  report(bug: unknown): void;
}

export class ServerUrlKeeper {
  readonly #options: ServerUrlKeeperOptions;
  /** The tips of each repository's data branches when it was last looked at, as JSON, by its id. */
  readonly #lastTips = new Map<string, string>();
  /** The write that is in progress for each repository, by its id. */
  readonly #writes = new Map<string, Promise<void>>();

  constructor(options: ServerUrlKeeperOptions) {
    this.#options = options;
  }

  /** Starts following the repositories. Resolves when they all name the server, or after a few seconds. */
  async start(): Promise<void> {
    const { team, hub, signal } = this.#options;
    for (const repository of team.repositories.list()) this.#ensureServerUrl(repository);
    hub.listen((served) => {
      const repository = team.repositories.list().find(({ name }) => name === served.name);
      if (repository !== undefined) this.#ensureServerUrl(repository);
    });
    await withSignal({ parents: [signal], limitMs: START_TIMEOUT_MS }, (timeout) => {
      const timedOut = new Promise((resolve) => timeout.addEventListener("abort", resolve));
      return Promise.race([this.finishWrites(), timedOut]);
    });
  }

  async finishWrites(): Promise<void> {
    await Promise.all(this.#writes.values());
  }

  /**
   * The URL is written only when a repository is first seen, so that it stays cleared once `idd team remove` has
   * cleared it. After that, a change to the repository renews its key if that is due.
   */
  #ensureServerUrl(repository: HostedRepository): void {
    const { team, url, takeOver, signal, log } = this.#options;
    const openCopy = () => openClone(team.repositories.copyOf(repository));
    const tips = JSON.stringify([...dataBranchTipsOf(openCopy())]);
    const lastTips = this.#lastTips.get(repository.id);
    this.#lastTips.set(repository.id, tips);
    if (signal.aborted || this.#writes.has(repository.id)) return;

    if (lastTips === undefined) {
      this.#startWrite(repository, async (task) => {
        if (await writeServerUrl(openCopy(), url, takeOver, task) === url) return;
        log(
          `${repository.name} names another server, which sends its notifications and events; see --take-over`,
        );
      });
    } else if (lastTips !== tips && isKeyDue(openCopy(), url)) {
      this.#startWrite(repository, (task) => renewKey(openCopy(), task));
    }
  }

  #startWrite(repository: HostedRepository, write: (task: Task) => Promise<void>): void {
    const { team: { repositories }, signal, report } = this.#options;
    const writing = this.#writeWithRetries(repository, write)
      .finally(() => repositories.deleteLeftovers(repository))
      .catch((error) => {
        // Any error is to be expected if `idd team remove` has deleted the copy meanwhile.
        if (!signal.aborted && repositories.hasCopy(repository)) report(error);
      })
      .finally(() => this.#writes.delete(repository.id));
    this.#writes.set(repository.id, writing);
  }

  /** Keeps trying for as long as the repository is hosted. */
  async #writeWithRetries(repository: HostedRepository, write: (task: Task) => Promise<void>): Promise<void> {
    const { team: { repositories }, hub, signal, log } = this.#options;
    const writeAndReload = async (attemptSignal: AbortSignal) => {
      await write({ signal: attemptSignal, progress() {}, isBackground: true });
      const served = (await hub.repositories()).find(({ name }) => name === repository.name);
      await served?.clones[0]?.reload();
    };
    for (let failures = 0; repositories.list().some(({ id }) => id === repository.id); failures++) {
      const failure = await attempt(() => withSignal({ parents: [signal] }, writeAndReload));
      if (failure === undefined || !repositories.hasCopy(repository)) return;
      if (failures === 0) {
        log(`cannot write this server's address or key to ${repository.name} (${failure.code})`);
      }
      // Repeating a refused login could lock the account.
      if (failure.code === "login-refused") return;
      await delay(Math.min(FIRST_RETRY_MS * 2 ** failures, MAX_RETRY_MS), signal);
    }
  }
}
