// Keeps up with what one clone holds. It takes no lock to do so.
import { toCommandError } from "../../errors.ts";
import { maskCredentials } from "../../model/text/credentials.ts";
import type { Contributions, ContributionsWanted } from "../../model/records/documents.ts";
import { Project } from "../../project/project.ts";
import { ReportedAgents } from "../../presence/reported_agents.ts";
import { observeClone, Roster } from "../../presence/roster.ts";
import { readRemoteState, remoteStateVersion } from "../../storage/clone.ts";
import { parseRemoteUrl, remoteUrlOf } from "../../storage/git/remote_config.ts";
import type { Store } from "../../storage/store.ts";
import { attempt } from "../../storage/task.ts";
import { agentsVersion } from "../views/agent_entries.ts";
import type { Source } from "../views/entries.ts";
import type { Heading } from "../views/overview.ts";
import { type Pace, paceOf } from "./pace.ts";
import { SealedKeyCache } from "../views/sealed_keys.ts";
import { cleanUpAndNotify } from "../../questions/upkeep.ts";
import { unpublishedReason } from "../../sync/publish.ts";
import { type SyncFailure, targetOf } from "../../sync/subscriber.ts";
import { type SyncLoop, syncLoopAt } from "../../sync/sync_loop.ts";

const RECENT_MS = 500;
/** A clone that has changed this recently is likely to change again. */
const BUSY_FOR_MS = 60_000;

type StoreSource = Omit<Source, "presence" | "agents"> & { store: Store; shelf: SealedKeyCache };

export interface CloneSpec {
  /** Tells the clone from the server's others. */
  key: string;
  /** The remote's address, if this is a team server's bare copy of it. */
  hostedUrl?: string;
  /** Opens the project afresh, which follows the code branch. */
  open(): Promise<Project>;
  contributions(wanted?: ContributionsWanted): Promise<Contributions>;
  /** Hears that the server no longer shows it, and has stopped working on it. */
  onDropped?(): void;
}

/** The server, as one of its clones knows it. */
export interface Surroundings {
  /** How many clones it has. */
  crowd(): number;
  /** Whether anybody would hear of a change. */
  isWatched(): boolean;
  onChange(): void;
  report(bug: unknown): void;
}

/** Only a remote on the network has an owner and a name that all its clones agree on. */
function repositoryName(url: string | undefined): string | undefined {
  const { host, name } = parseRemoteUrl(url ?? "");
  return host && name;
}

export class ServedClone {
  readonly key: string;
  /** The project's own questionnaire first. */
  sources: readonly Source[] = [];
  contributions: Contributions = { describers: new Map(), listings: [] };
  heading: Heading = { title: "Questions", problems: [] };
  /** Why a team server does not show some branch. */
  withheld: readonly string[] = [];
  /** Counts the changes of those four. */
  revision = 0;
  /** What the clones of a team server's repository report of their agents. Other servers have none. */
  readonly reportedAgents: ReportedAgents | undefined;
  readonly #origin: CloneSpec;
  readonly #around: Surroundings;
  readonly #loop: SyncLoop;
  #failure: { code: string; reason: string; bug?: unknown } | undefined;
  readonly #offset = Math.random();
  #stores: Store[] = [];
  #rewritten: string[] = [];
  #addedAt = 0;
  #addedVersion = "";
  #surveyProblem: string | undefined;
  #surveyedAt = 0;
  #contactVersion: string | undefined;
  #recordsVersion: string | undefined;
  #extrasVersion = "";
  #changedAt = 0;
  #read: StoreSource[] = [];
  #looking: Promise<unknown> = Promise.resolve();
  #lookedAt = 0;
  #nextLook: Promise<void> | undefined;

  constructor(origin: CloneSpec, around: Surroundings) {
    this.key = origin.key;
    this.#origin = origin;
    this.#around = around;
    this.reportedAgents = origin.hostedUrl === undefined ? undefined : new ReportedAgents(() => {
      this.#surveyedAt = 0;
      this.#lookInBackground();
    });
    this.#loop = syncLoopAt(origin.key);
  }

  /** The code of the failure that keeps it out of sync. Unlike the message, it quotes nothing. */
  get failureCode(): string | undefined {
    return this.withheld.length > 0 ? "purged" : this.#failure?.code;
  }

  /** Says that the remote may have moved, so that it is fetched at once. */
  poke(): void {
    this.#loop.poke();
  }

  /** Says that somebody is about to write. */
  cancelPoll(): void {
    this.#loop.cancelPoll();
  }

  /** The questionnaire of a data branch, or else the viewer's own. */
  async open(name?: string): Promise<Project> {
    const project = await this.#origin.open();
    const store = this.#stores.find((each) => each.name === name);
    if (store === undefined || name === project.store.name) return project;
    return new Project(store.reopen(), project.checkout);
  }

  /** How a request's attempt to publish went. */
  notePublication(unpublishedBecause: string | undefined): Promise<void> {
    this.#surveyedAt = 0;
    if (this.#failure !== undefined || unpublishedBecause !== undefined) this.#loop.wake();
    this.#failure = unpublishedBecause === undefined
      ? undefined
      : { code: "unpublished", reason: unpublishedBecause };
    return this.reload();
  }

  /** Until the signal aborts. */
  async run(signal: AbortSignal): Promise<void> {
    const hostedOptions = { listeningClone: undefined, canCancelPolls: true };
    let project: Project | undefined;
    this.#lookInBackground();
    await this.#loop.subscribe({
      target: async () => {
        project = undefined;
        project = await this.#origin.open();
        return targetOf(project.store, this.#origin.hostedUrl === undefined ? {} : hostedOptions);
      },
      pace: () => {
        const pace = this.#pace();
        return { ...pace, tickMs: this.#around.isWatched() ? pace.lookMs : pace.surveyMs };
      },
      onTick: () => this.#lookInBackground(),
      onRound: async (failure) => {
        this.#noteRound(failure);
        this.#lookInBackground();
        if (project === undefined) return;
        await cleanUpAndNotify(project, signal).catch((error) =>
          signal.aborted || this.#around.report(error)
        );
      },
    }, signal);
    await this.#looking;
  }

  #noteRound(failure: SyncFailure | undefined): void {
    if (failure?.bug !== undefined) {
      if (failure.bug !== this.#failure?.bug) this.#around.report(failure.bug);
      this.#failure = { code: failure.code, reason: "The server met a bug.", bug: failure.bug };
      return;
    }
    const isHosted = this.#origin.hostedUrl !== undefined;
    this.#failure = failure &&
      { code: failure.code, reason: isHosted ? failure.message : unpublishedReason(failure) };
  }

  /** For a request. A team server looks at its copy whenever it changes it, so there nobody need wait for a look. */
  async catchUp(): Promise<void> {
    if (this.#origin.hostedUrl === undefined || this.revision === 0) return await this.reload();
    if (Math.abs(Date.now() - this.#lookedAt) >= RECENT_MS) this.#lookInBackground();
  }

  /** Catches up with the clone. Those who ask while a look is under way share the next one. */
  reload(): Promise<void> {
    if (this.#nextLook === undefined) {
      this.#nextLook = this.#looking.then(() => {
        this.#nextLook = undefined;
        this.#lookedAt = Date.now();
        return this.#update();
      });
      this.#looking = this.#nextLook.catch(() => {});
    }
    return this.#nextLook;
  }

  #lookInBackground(): Promise<void> {
    return this.reload().catch((error) => {
      if (toCommandError(error).exitCode === 70) this.#around.report(error);
    });
  }

  #isBusy(): boolean {
    return this.#failure !== undefined || Date.now() - this.#changedAt < BUSY_FOR_MS;
  }

  #pace(): Pace {
    const isHosted = this.#origin.hostedUrl !== undefined;
    return paceOf({
      isHosted,
      crowd: this.#around.crowd(),
      isBusy: this.#isBusy(),
      offset: this.#offset,
    });
  }

  /** Any contact with the remote may have brought a new branch. */
  #isSurveyDue(): boolean {
    const scratch = this.#stores[0]?.scratch;
    const before = this.#contactVersion;
    this.#contactVersion = scratch && remoteStateVersion({ folder: scratch });
    return this.#contactVersion !== before ||
      Math.abs(Date.now() - this.#surveyedAt) >= this.#pace().surveyMs;
  }

  async #update(): Promise<void> {
    const isSurvey = this.#isSurveyDue();
    if (isSurvey) {
      this.#surveyedAt = Date.now();
      this.#surveyProblem = (await attempt(() => this.#survey()))?.message;
    }
    const versions = this.#stores.map((store) => [store.name, store.version()]);
    const recordsVersion = [versions, this.#rewritten, this.#surveyProblem, this.#failure?.reason]
      .join();
    const hasChanged = recordsVersion !== this.#recordsVersion;
    if (!hasChanged && !isSurvey) return;
    if (hasChanged && this.#recordsVersion !== undefined) this.#changedAt = Date.now();
    // The syncer may have begun a quiet clone's long pause.
    if (hasChanged && this.#isBusy() && this.#around.crowd() > 1) this.#loop.wake();
    this.#recordsVersion = recordsVersion;
    if (hasChanged) await this.#readAll();
    await this.#askPlugins(hasChanged);

    const sources = this.#read.map(({ store, shelf: _, ...source }) => {
      const observations = this.reportedAgents?.observations() ?? observeClone(store, new Date());
      const roster = new Roster(source.records, observations, new Date());
      return { ...source, presence: roster.presence, agents: roster.list() };
    });
    const presences = sources.map(({ presence, agents }) => [[...presence.waiting], agentsVersion(agents)]);
    const extrasVersion = JSON.stringify(presences) + this.#addedVersion;
    if (!hasChanged && extrasVersion === this.#extrasVersion) return;
    this.#extrasVersion = extrasVersion;
    this.sources = sources;
    this.revision++;
    this.#around.onChange();
  }

  async #survey(): Promise<void> {
    const { store } = await this.#origin.open();
    this.#stores = [store, ...await store.others()];
    if (this.#origin.hostedUrl === undefined) return;
    // A rewrite may be meant to remove what this copy still holds.
    const { problems = {} } = readRemoteState({ folder: store.scratch });
    this.#rewritten = Object.keys(problems).filter((name) => problems[name]!.code === "purged");
  }

  /** A bare copy has no files that could change beside its records. */
  async #askPlugins(haveRecordsChanged: boolean): Promise<void> {
    const isDue = this.#origin.hostedUrl === undefined
      ? Math.abs(Date.now() - this.#addedAt) >= this.#pace().pluginsMs
      : haveRecordsChanged;
    if (!isDue || this.#surveyProblem !== undefined) return;
    await attempt(async () => this.contributions = await this.#origin.contributions());
    this.#addedAt = Date.now();
    this.#addedVersion = JSON.stringify(this.contributions.listings);
  }

  async #readStore(store: Store): Promise<StoreSource> {
    const { name } = store;
    const clone = this.key;
    const view = await store.read("all");
    const shelf = this.#read.find((earlier) => earlier.name === name)?.shelf ??
      new SealedKeyCache(clone, name);
    const published = this.#failure && (await store.readPublished()).live;
    return { store, shelf, clone, name, view, records: view.live, published, sealed: await shelf.read(view) };
  }

  /** A questionnaire with a damaged file is named, and stays as it was last read. */
  async #readAll(): Promise<void> {
    const problems = this.#surveyProblem === undefined ? [] : [this.#surveyProblem];
    const read: StoreSource[] = [];
    const outOfSync = this.#failure;
    for (const store of this.#stores.filter(({ name }) => !this.#rewritten.includes(name!))) {
      const failure = await attempt(async () => read.push(await this.#readStore(store)));
      if (failure === undefined) continue;
      problems.push(failure.message.split("\n", 1)[0]!);
      read.push(...this.#read.filter(({ name }) => name === store.name));
    }
    const [store] = this.#stores;
    const remote = await store?.remote();
    let url = this.#origin.hostedUrl;
    await attempt(async () => url ??= store?.repository && await remoteUrlOf(store.repository, remote));
    this.#read = read;
    this.withheld = this.#rewritten.map((name) =>
      `the history of ${name} was rewritten, so it is not shown until the operator runs \`idd team republish\` or \`idd team adopt\``
    );
    const isExplained = outOfSync?.code === "purged" && this.withheld.length > 0;
    this.heading = {
      title: read[0]?.records.page.title ?? "Questions",
      repository: repositoryName(url),
      remote,
      unpublishedBecause: outOfSync && !isExplained ? maskCredentials(outOfSync.reason) : undefined,
      problems: [...problems.map(maskCredentials), ...this.withheld],
    };
  }
}
