// What a server has read of one clone, and keeps in memory to answer requests from: each data branch's records and
// agents, what plugins add, and the page's heading. Reading takes no lock, so it never holds up a command.
import type { Contributions } from "../../model/records/documents.ts";
import { maskCredentials } from "../../model/text/credentials.ts";
import { type ListedPerson, peopleIn } from "../../model/people/people.ts";
import { holdsPeople } from "../../questions/people/read_people.ts";
import type { ReportedAgents } from "../../presence/reported_agents.ts";
import { type AgentReport, observeClone, Roster } from "../../presence/roster.ts";
import { parseRemoteUrl, remoteUrlOf } from "../../storage/git/remote_config.ts";
import type { Store } from "../../storage/store.ts";
import { attempt } from "../../storage/task.ts";
import { agentsVersion } from "../views/agent_entries.ts";
import { peopleOf, type Source } from "../views/entries.ts";
import type { Heading } from "../views/overview.ts";
import { SealedKeyCache } from "../views/sealed_keys.ts";
import { BranchScan } from "./branch_scan.ts";
import type { CloneSpec } from "./clone_spec.ts";
import type { ClonePace } from "./pace.ts";

/** Why a clone is out of sync with its remote. */
export interface OutOfSync {
  code: string;
  /** The sentence that the page shows. */
  reason: string;
}

/** One data branch as it was last read. Its agents are added separately, since they change without the records. */
interface BranchReading {
  store: Store;
  sealedKeys: SealedKeyCache;
  source: Omit<Source, "presence" | "agents">;
}

export class CloneContents {
  /** One for each data branch that is shown, with the project's own first. */
  sources: readonly Source[] = [];
  contributions: Contributions = { describers: new Map(), listings: [] };
  heading: Heading = { title: "Questions", problems: [] };
  /** A message for each branch that a team server does not show. */
  withheld: readonly string[] = [];
  /** Counts the changes to the members above. */
  revision = 0;
  /** When the records, or the reason why they are out of sync, last changed. The first reading does not count. */
  recordsChangedAt = 0;
  readonly branches: BranchScan;
  readonly #spec: CloneSpec;
  readonly #reportedAgents: ReportedAgents | undefined;
  #readings: readonly BranchReading[] = [];
  #recordsVersion: string | undefined;
  #agentsVersion = "";
  #listingsVersion = "";
  #pluginsAskedAt = 0;

  /** A team server knows of agents from `reportedAgents`. Any other server reads of them in the clone. */
  constructor(spec: CloneSpec, reportedAgents: ReportedAgents | undefined) {
    this.#spec = spec;
    this.#reportedAgents = reportedAgents;
    this.branches = new BranchScan(spec);
  }

  /** Reads whatever has changed, and returns true if anything had. Calls must not overlap. */
  async update(pace: ClonePace, outOfSync: OutOfSync | undefined): Promise<boolean> {
    const wasScanned = await this.branches.scanIfDue(pace.scanMs);
    const recordsVersion = `${this.branches.version()} ${outOfSync?.reason}`;
    const haveRecordsChanged = recordsVersion !== this.#recordsVersion;
    if (!haveRecordsChanged && !wasScanned) return false;

    if (haveRecordsChanged) {
      if (this.#recordsVersion !== undefined) this.recordsChangedAt = Date.now();
      this.#recordsVersion = recordsVersion;
      await this.#readBranches(outOfSync);
    }
    const haveListingsChanged = await this.#askPluginsIfDue(pace, haveRecordsChanged);

    const sources = this.#readings.map((reading) => this.#withAgents(reading));
    const version = JSON.stringify(
      sources.map(({ presence, agents }) => [[...presence.waiting], agentsVersion(agents)]),
    );
    if (!haveRecordsChanged && !haveListingsChanged && version === this.#agentsVersion) return false;
    this.#agentsVersion = version;
    this.sources = sources;
    this.revision++;
    return true;
  }

  /** The list of people. */
  get people(): readonly ListedPerson[] {
    return peopleOf(this.sources);
  }

  /** Whether the Agents view shows the session as anything but gone. */
  isAgentAlive(session: string): boolean {
    return this.#readings.some((reading) =>
      this.#rosterOf(reading).list().some((agent) =>
        agent.state !== "gone" && [agent.session, agent.clientSession].includes(session)
      )
    );
  }

  #rosterOf({ store, source }: BranchReading): Roster {
    const now = new Date();
    return new Roster(source.records, this.#reportedAgents?.observations() ?? observeClone(store, now), now);
  }

  #withAgents(reading: BranchReading): Source & { agents: readonly AgentReport[] } {
    const roster = this.#rosterOf(reading);
    return { ...reading.source, presence: roster.presence, agents: roster.list() };
  }

  /** Returns true if the records that the plugins list have changed. */
  async #askPluginsIfDue({ pluginsMs }: ClonePace, haveRecordsChanged: boolean): Promise<boolean> {
    // In a checkout, plugins also read files of their own. A hosted clone is bare, so it has only its records.
    const isDue = this.#spec.hostedUrl === undefined
      ? Math.abs(Date.now() - this.#pluginsAskedAt) >= pluginsMs
      : haveRecordsChanged;
    if (!isDue || this.branches.problem !== undefined) return false;

    await attempt(async () => {
      this.contributions = await this.#spec.contributions();
    });
    this.#pluginsAskedAt = Date.now();
    const earlierVersion = this.#listingsVersion;
    this.#listingsVersion = JSON.stringify(this.contributions.listings);
    return this.#listingsVersion !== earlierVersion;
  }

  /** A branch that has a damaged file is named among the heading's problems, and stays as it was last read. */
  async #readBranches(outOfSync: OutOfSync | undefined): Promise<void> {
    const { stores, rewritten, problem } = this.branches;
    const problems = problem === undefined ? [] : [problem];
    const readings: BranchReading[] = [];
    for (const store of stores) {
      // The rewrite may have been meant to remove something that this copy still holds.
      if (rewritten.includes(store.name!)) continue;
      const earlier = this.#readings.find((reading) => reading.store.name === store.name);
      const failure = await attempt(async () => {
        readings.push(await this.#readBranch(store, earlier, outOfSync));
      });
      if (failure === undefined) continue;
      problems.push(failure.message.split("\n", 1)[0]!);
      if (earlier !== undefined) readings.push(earlier);
    }
    const remoteNames = await this.#remoteNames(stores[0]);

    this.#readings = readings;
    this.withheld = rewritten.map(withheldMessage);
    const isExplainedAlready = outOfSync?.code === "purged" && rewritten.length > 0;
    this.heading = {
      title: readings[0]?.source.records.page.title ?? "Questions",
      ...remoteNames,
      unpublishedBecause: outOfSync && !isExplainedAlready ? maskCredentials(outOfSync.reason) : undefined,
      problems: [...problems.map(maskCredentials), ...this.withheld],
    };
  }

  async #readBranch(
    store: Store,
    earlier: BranchReading | undefined,
    outOfSync: OutOfSync | undefined,
  ): Promise<BranchReading> {
    const { name } = store;
    const clone = this.#spec.key;
    const view = await store.read("all");
    // While the clone is out of sync, the page marks the items that the remote does not have yet.
    const published = outOfSync && (await store.readPublished()).live;
    const sealedKeys = earlier?.sealedKeys ?? new SealedKeyCache(clone, name);
    const sealed = await sealedKeys.read(view);
    const people = holdsPeople(store) ? peopleIn(view.live) : undefined;
    return {
      store,
      sealedKeys,
      source: { clone, name, view, records: view.live, published, sealed, people },
    };
  }

  /** Returns the remote's name in git, and the repository's `owner/name`. */
  async #remoteNames(store: Store | undefined): Promise<Pick<Heading, "repository" | "remote">> {
    const remote = await store?.remote();
    let url = this.#spec.hostedUrl;
    await attempt(async () => {
      url ??= store?.repository && await remoteUrlOf(store.repository, remote);
    });
    // Only a remote on the network has an owner and a name that all its clones agree on.
    const { host, name } = parseRemoteUrl(url ?? "");
    return { repository: host && name, remote };
  }
}

function withheldMessage(branch: string): string {
  return `the history of ${branch} was rewritten, so it is not shown until the operator runs ` +
    "`idd team republish` or `idd team adopt`";
}
