// One clone that a server shows. It subscribes to the clone's sync loop, reloads its contents at each tick and after
// each round of fetching and publishing, and remembers why the clone is out of sync, if it is.
import { toCommandError } from "../../errors.ts";
import { ReportedAgents } from "../../presence/reported_agents.ts";
import { Project } from "../../project/project.ts";
import { cleanUpAndNotify } from "../../questions/upkeep.ts";
import { unpublishedReason } from "../../sync/publish.ts";
import { type Subscriber, type SyncFailure, targetOf } from "../../sync/subscriber.ts";
import { type SyncLoop, syncLoopAt } from "../../sync/sync_loop.ts";
import { CloneContents, type OutOfSync } from "./clone_contents.ts";
import type { CloneSpec } from "./clone_spec.ts";
import { type ClonePace, paceFor } from "./pace.ts";

/** A request starts no reload of a hosted clone that was reloaded this recently. */
const FRESH_FOR_MS = 500;
/** A clone that has changed this recently is likely to change again. */
const BUSY_FOR_MS = 60_000;

/** A team server listens to no other server. Nobody else uses its copy, so a poll there can give way to an answer. */
const HOSTED_TARGET = { listeningClone: undefined, canCancelPolls: true };

/** What a clone needs from the server that shows it. */
export interface ServerHooks {
  cloneCount(): number;
  /** Whether anything would be told of a change. If not, the clone is reloaded less often. */
  hasListeners(): boolean;
  onChange(): void;
  reportBug(bug: unknown): void;
}

export class ServedClone {
  readonly key: string;
  readonly contents: CloneContents;
  /** What the clones of a hosted repository report of their agents. Only a hosted clone has this. */
  readonly reportedAgents: ReportedAgents | undefined;
  readonly #spec: CloneSpec;
  readonly #server: ServerHooks;
  readonly #loop: SyncLoop;
  readonly #pollOffset = Math.random();
  #outOfSync: OutOfSync | undefined;
  #lastBug: unknown;
  #reloadedAt = 0;
  /** Resolves when every reload that has been asked for has ended. */
  #reloadsEnded: Promise<void> = Promise.resolve();
  /** The reload that has been asked for, and has not started yet. */
  #nextReload: Promise<void> | undefined;

  constructor(spec: CloneSpec, server: ServerHooks) {
    this.key = spec.key;
    this.#spec = spec;
    this.#server = server;
    this.#loop = syncLoopAt(spec.key);
    this.reportedAgents = this.#isHosted ? new ReportedAgents(() => this.#onAgentsChanged()) : undefined;
    this.contents = new CloneContents(spec, this.reportedAgents);
  }

  /** The code of the failure that keeps the clone out of sync. Unlike a message, it quotes nothing, so it can be logged. */
  get failureCode(): string | undefined {
    return this.contents.withheld.length > 0 ? "purged" : this.#outOfSync?.code;
  }

  get #isHosted(): boolean {
    return this.#spec.hostedUrl !== undefined;
  }

  /** Keeps the clone in sync and its contents loaded, until the signal aborts. */
  async run(signal: AbortSignal): Promise<void> {
    this.#reloadInBackground();
    await this.#loop.subscribe(this.#subscriber(signal), signal);
    await this.#reloadsEnded;
  }

  /** Says that the remote may have changed, so that it is fetched at once. */
  poke(): void {
    this.#loop.poke();
  }

  /** Ends a routine fetch that is under way, so that a request that is about to write need not wait for it. */
  cancelPoll(): void {
    this.#loop.cancelPoll();
  }

  /** Opens the questionnaire of the named data branch, or else the project's own. */
  async open(branch?: string): Promise<Project> {
    const project = await this.#spec.open();
    const store = this.contents.branches.stores.find(({ name }) => name === branch);
    if (store === undefined || branch === project.store.name) return project;
    return new Project(store.reopen(), project.checkout);
  }

  /** Records how a request's attempt to publish went, and reloads so that the page shows its change. */
  notePublication(unpublishedBecause: string | undefined): Promise<void> {
    // A clone that is out of sync has shorter pauses, so the one that is under way may no longer apply.
    if (this.#outOfSync !== undefined || unpublishedBecause !== undefined) this.#loop.wake();
    this.#outOfSync = unpublishedBecause === undefined
      ? undefined
      : { code: "unpublished", reason: unpublishedBecause };
    this.contents.branches.expire();
    return this.reload();
  }

  /** Says that an agent's request has changed the clone, so that pages and waiting agents are told. */
  noteChange(): void {
    this.#reloadInBackground();
  }

  /** Makes the contents fit to answer a request from. */
  async prepareForRequest(): Promise<void> {
    if (!this.#isHosted || this.contents.revision === 0) return await this.reload();
    // A team server reloads its copy whenever it changes it, so a request need not wait for a reload.
    if (Math.abs(Date.now() - this.#reloadedAt) >= FRESH_FOR_MS) this.#reloadInBackground();
  }

  /** Reads whatever has changed in the clone. Callers that ask while a reload is under way share the next one. */
  reload(): Promise<void> {
    if (this.#nextReload === undefined) {
      this.#nextReload = this.#reloadsEnded.then(() => this.#reloadNow());
      this.#reloadsEnded = this.#nextReload.catch(() => {});
    }
    return this.#nextReload;
  }

  async #reloadNow(): Promise<void> {
    this.#nextReload = undefined;
    this.#reloadedAt = Date.now();
    const { recordsChangedAt } = this.contents;
    const hasChanged = await this.contents.update(this.#pace(), this.#outOfSync);
    // The clone is busy now, but its loop may have begun the long pause of a quiet clone among many.
    if (this.contents.recordsChangedAt !== recordsChangedAt && this.#server.cloneCount() > 1) {
      this.#loop.wake();
    }
    if (hasChanged) this.#server.onChange();
  }

  /** Only a bug is reported here. A request meets any other failure again, and shows it. */
  #reloadInBackground(): Promise<void> {
    return this.reload().catch((error) => {
      if (toCommandError(error).code === "bug") this.#server.reportBug(error);
    });
  }

  /** The agents are read with each scan of the branches. */
  #onAgentsChanged(): void {
    this.contents.branches.expire();
    this.#reloadInBackground();
  }

  #subscriber(signal: AbortSignal): Subscriber {
    // This is the project of the current round. It stays undefined if the project cannot be opened.
    let project: Project | undefined;
    return {
      target: async () => {
        project = undefined;
        project = await this.#spec.open();
        return targetOf(project.store, this.#isHosted ? HOSTED_TARGET : {});
      },
      pace: () => this.#pace(),
      onTick: () => this.#reloadInBackground(),
      onRound: async (failure) => {
        this.#recordRound(failure);
        this.#reloadInBackground();
        if (project === undefined) return;
        await cleanUpAndNotify(project, signal).catch((error) => {
          if (!signal.aborted) this.#server.reportBug(error);
        });
      },
    };
  }

  #recordRound(failure: SyncFailure | undefined): void {
    // The loop repeats a failure after each round until it tries again.
    if (failure?.bug !== undefined && failure.bug !== this.#lastBug) this.#server.reportBug(failure.bug);
    this.#lastBug = failure?.bug;
    this.#outOfSync = failure && { code: failure.code, reason: this.#reasonToShow(failure) };
  }

  #reasonToShow(failure: SyncFailure): string {
    if (failure.bug !== undefined) return "The server met a bug.";
    // A hint names a command to run, and a team server's visitors have no terminal there.
    return this.#isHosted ? failure.message : unpublishedReason(failure);
  }

  #pace(): ClonePace {
    return paceFor({
      isHosted: this.#isHosted,
      cloneCount: this.#server.cloneCount(),
      hasListeners: this.#server.hasListeners(),
      isBusy: this.#outOfSync !== undefined || Date.now() - this.contents.recordsChangedAt < BUSY_FOR_MS,
      pollOffset: this.#pollOffset,
    });
  }
}
