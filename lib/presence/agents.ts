// The agents that work in one clone: who they are, and whether they are alive. An agent is one session of a client,
// which is a program such as Claude Code. Each has a folder of small files in the git folder. None of it is committed,
// and losing it loses no question or answer.
//
// The clone learns of an agent in three ways:
// - a sighting, which each of its hooks and MCP calls records;
// - the heartbeat of its MCP server, which lives as long as its client;
// - the heartbeat of each command with which it waits for an answer.
import { host } from "../host/mod.ts";
import { join } from "../host/path.ts";
import { agentsFolder } from "../storage/paths.ts";
import { ifWritable, readJsonIfIntact, replaceFile } from "../storage/files.ts";
import { cloneFolder } from "../storage/git/repository.ts";
import { type Beat, BEAT_INTERVAL_MS, HeartbeatGroup } from "../storage/heartbeat.ts";
import type { Store } from "../storage/store.ts";
import { agentFolder, lockIn } from "./agent_folder.ts";
import { ShownRecord } from "./shown.ts";
import { waitHeartbeats } from "./wait_heartbeats.ts";

export type AgentState = "waiting" | "working" | "idle" | "gone";

/** What a hook or an MCP call says about its agent. A member that is left out keeps its earlier value. */
export interface Sighting {
  state: Exclude<AgentState, "waiting">;
  /** The client's name, such as "Claude Code". */
  tool?: string;
  /** The git user. */
  user?: string;
  /** The code branch. */
  branch?: string;
  /** The top folder of the checkout that the agent works in. */
  checkout?: string;
  /** Whether the client runs idd's hooks. Without them, an idle agent looks as if it were working. */
  hasHooks?: boolean;
}

/** The content of an agent's `agent.json`. */
interface StoredAgent extends Sighting {
  session: string;
  /** The time of the last sighting. */
  lastActive: string;
}

export interface Agent extends Omit<StoredAgent, "state"> {
  state: AgentState;
  /** The time of the last sighting or heartbeat. */
  lastSeen: string;
  /** The ids of the questions that it is waiting for. */
  waitingFor: string[];
  /** True between a prompt and the end of the reply. A wait can go on in the background after that. */
  isInTurn: boolean;
  /** True while its client or one of its waits has a heartbeat. Without one, it is only presumed to be alive. */
  hasHeartbeat: boolean;
  /** True if its client is known to have ended. An agent that has merely been silent for long is "gone" too. */
  hasEnded: boolean;
}

/** What the heartbeat of a client says. A client that ends normally says so in its last beat. */
interface ClientDetails {
  hasEnded: boolean;
}

/** An agent with no heartbeat counts as alive for this long after its last sign of life. */
export const PRESUMED_ALIVE_MS = 30 * 60_000;
/** An agent's folder is removed this long after its last sign of life. */
const FORGOTTEN_AFTER_MS = 7 * 24 * 60 * 60_000;

/** Whether the client's heartbeats show that it has ended since the agent was last sighted, at `sightedAt`. */
function hasClientStopped(beats: readonly Beat<ClientDetails>[], sightedAt: number): boolean {
  if (beats.some(isClientRunning)) return false;
  // A heartbeat that stopped before the last sighting belongs to an earlier run of a resumed session.
  return beats.some(({ at, details }) => {
    const stoppedBy = details.hasEnded ? at : at + BEAT_INTERVAL_MS;
    return stoppedBy >= sightedAt;
  });
}

function isClientRunning({ isAlive, details }: Beat<ClientDetails>): boolean {
  return isAlive && !details.hasEnded;
}

export class Agents {
  readonly #home: string;
  readonly #folder: string;
  readonly #now: () => Date;
  readonly #waitsHome: string;

  /** `home` is idd's folder in the clone. A questionnaire in a plain folder keeps its waits elsewhere, in `waitsHome`. */
  constructor(home: string, now: () => Date, waitsHome: string = home) {
    this.#home = home;
    this.#folder = agentsFolder(home);
    this.#now = now;
    this.#waitsHome = waitsHome;
  }

  folderOf(session: string): string {
    return agentFolder(this.#home, session);
  }

  /** Returns undefined for a session that has never been sighted in this clone. */
  get(session: string): Agent | undefined {
    return this.#read(this.folderOf(session));
  }

  /** Returns every agent, the most recently sighted first. */
  list(): Agent[] {
    const agents = host.listFolder(this.#folder).flatMap((name) =>
      this.#read(join(this.#folder, name)) ?? []
    );
    return agents.sort((a, b) => Date.parse(b.lastActive) - Date.parse(a.lastActive));
  }

  /** Records that the agent has been sighted just now. */
  see(session: string, sighting: Sighting): void {
    const path = join(this.folderOf(session), "agent.json");
    const known = readJsonIfIntact<StoredAgent>(path);
    if (known === undefined) this.#forgetOldAgents();
    const stored: StoredAgent = { ...known, ...sighting, session, lastActive: this.#now().toISOString() };
    ifWritable(() => replaceFile(path, JSON.stringify(stored), {}));
  }

  /**
   * Starts the heartbeat of the agent's client. Call it in a process that lives as long as the client does. The agent
   * is gone as soon as the returned function is called, or a few seconds after the process is killed.
   */
  keepAlive(session: string): () => void {
    const heartbeat = this.#clientHeartbeats(this.folderOf(session)).add();
    heartbeat.start({ hasEnded: false });
    return () => {
      heartbeat.stop();
      heartbeat.beat({ hasEnded: true });
    };
  }

  /** Returns the record of the news that the session has been told, which is never told again. */
  shownTo(session: string): ShownRecord {
    return ShownRecord.ofNews(this.folderOf(session), this.#now);
  }

  /** Returns the record of the decisions and standing notes that the session has in its context. */
  inContextOf(session: string): ShownRecord {
    return ShownRecord.inContext(this.folderOf(session), this.#now);
  }

  /** Only one process at a time may wake an agent. Returns the lock's release, or undefined if another holds it. */
  becomeWaker(session: string): Promise<(() => void) | undefined> {
    return lockIn(this.folderOf(session), "waker.lock");
  }

  readonly #nowMs = (): number => this.#now().getTime();

  #clientHeartbeats(folder: string): HeartbeatGroup<ClientDetails> {
    return new HeartbeatGroup(folder, "client", this.#nowMs);
  }

  #read(folder: string): Agent | undefined {
    const stored = readJsonIfIntact<StoredAgent>(join(folder, "agent.json"));
    const sightedAt = Date.parse(stored?.lastActive ?? "");
    if (stored === undefined || Number.isNaN(sightedAt)) return undefined;

    const clientBeats = this.#clientHeartbeats(folder).lastBeats();
    const hasEnded = stored.state === "gone" || hasClientStopped(clientBeats, sightedAt);
    // A wait can outlive the client that started it, and then says nothing about the agent.
    const waitBeats = hasEnded ? [] : waitHeartbeats(this.#waitsHome, this.#nowMs).lastBeats()
      .filter(({ details }) => details.recipient?.session === stored.session);
    const liveWaits = waitBeats.filter(({ isAlive }) => isAlive);
    const waitingFor = liveWaits.flatMap(({ details }) => details.recipient!.ids);

    const hasHeartbeat = liveWaits.length > 0 || clientBeats.some(isClientRunning);
    const isPresumedAlive = this.#nowMs() - sightedAt < PRESUMED_ALIVE_MS;
    let state: AgentState = waitingFor.length > 0 ? "waiting" : stored.state;
    if (hasEnded || !(hasHeartbeat || isPresumedAlive)) state = "gone";

    // An MCP server goes on beating after one of its sessions has ended, as it does after `/clear`.
    const beats = stored.state === "gone" ? [] : [...clientBeats, ...waitBeats];
    const seenAt = Math.max(sightedAt, ...beats.map(({ at }) => at));
    return {
      ...stored,
      state,
      lastSeen: new Date(seenAt).toISOString(),
      waitingFor,
      isInTurn: stored.state === "working",
      hasHeartbeat,
      hasEnded,
    };
  }

  #forgetOldAgents(): void {
    for (const name of host.listFolder(this.#folder)) {
      const folder = join(this.#folder, name);
      const agent = this.#read(folder);
      // A session with no sightings can still have a record of what it was shown.
      const usedAt = agent === undefined ? host.stat(folder)?.modifiedMs ?? 0 : Date.parse(agent.lastSeen);
      if (this.#nowMs() - usedAt > FORGOTTEN_AFTER_MS) ifWritable(() => host.remove(folder));
    }
  }
}

/** Returns the agents of the clone that holds the store, or of its folder if it is in no repository. */
export function agentsBeside({ repository, scratch }: Store, now: () => Date): Agents {
  const home = repository === undefined ? scratch : cloneFolder(repository);
  return new Agents(home, now, scratch);
}
