// Describes agents for people: each by name, with what it is doing and when it was last heard of. A roster combines two
// sources. One is a questionnaire's records, which hold the marks of waits, claims and statuses from every clone. The
// other is what this machine has observed itself, which is more recent but covers fewer agents.
import { agentName } from "../model/operations/offers.ts";
import { epochMs } from "../model/records/fields.ts";
import type { QuestionReport } from "../model/records/report.ts";
import type { Author, Records } from "../model/records/types.ts";
import type { Store } from "../storage/store.ts";
import { type Agent, agentsBeside, type AgentState, PRESUMED_ALIVE_MS } from "./agents.ts";
import { isAfterDeath, localWaits, type ObservedWait, type Presence, presenceIn } from "./blocked.ts";

/** An agent that this machine has observed itself. It goes by the session that its client gave it. */
export type ObservedAgent = Pick<
  Agent,
  "session" | "state" | "lastSeen" | "hasHeartbeat" | "hasEnded" | "tool" | "branch" | "user"
>;

/** What a clone knows from its own hooks and heartbeats, or a team server from its clones' reports. */
export interface Observations {
  agents: { get(session: string): ObservedAgent | undefined; list(): ObservedAgent[] };
  waits: readonly ObservedWait[];
}

export interface AgentReport {
  session: string;
  /** Such as "Claude Code on fix/login". */
  name: string;
  /** The git user. */
  user?: string;
  state: AgentState;
  lastSeen: string;
  /** Whether the state is known to be current. If it is not, it is only as recent as `lastSeen`. */
  isWatched: boolean;
}

/** An agent in a list. One agent can go by several sessions, which share the one that its client gave it. */
export interface ListedSession extends AgentReport {
  clientSession: string;
  /** Whether this machine has observed the agent or one of its waits, and does not only know it from the records. */
  isObserved: boolean;
}

/** The agents that have to do with one question. */
export interface QuestionAgents {
  /** The sessions that are blocked on the question. */
  waiting: string[];
  /** Those sessions, the asker and whoever has claimed the answer, as far as anything is known of them. */
  agents: AgentReport[];
}

/** An agent with no status or claim in the records stays in the list for this long after it was last seen. */
const LISTED_FOR_MS = 24 * 60 * 60_000;

/** Returns what the store's clone knows of its own agents. */
export function observeClone(store: Store, now: Date): Observations {
  return { agents: agentsBeside(store, () => now), waits: localWaits(store) };
}

export class Roster {
  readonly presence: Presence;
  readonly #records: Records;
  readonly #now: Date;
  readonly #agents: Observations["agents"];
  readonly #waits: readonly ObservedWait[];
  /** Who asked the questions, under each of their sessions. */
  readonly #askers = new Map<string, Author>();
  /** The sessions that have marked a question as waited for, whether or not the mark still counts. */
  readonly #sessionsWithMarks = new Set<string>();
  /** The sessions that have a mark that still counts. */
  readonly #blockedSessions: ReadonlySet<string>;

  constructor(records: Records, { agents, waits }: Observations, now: Date) {
    this.#records = records;
    this.#now = now;
    this.#agents = agents;
    for (const { askedBy, waiting } of records.activity.values()) {
      if (askedBy?.session !== undefined) this.#askers.set(askedBy.session, askedBy);
      if (askedBy?.clientSession !== undefined) this.#askers.set(askedBy.clientSession, askedBy);
      for (const session in waiting) this.#sessionsWithMarks.add(session);
    }
    this.#waits = [...this.#sessionsWithMarks].flatMap((session) => this.#waitsOf(session, waits));
    this.presence = presenceIn(records, this.#waits, now);
    this.#blockedSessions = new Set([...this.presence.waiting.values()].flat());
  }

  agentsOfQuestion({ id, askedBy, claimedBy }: QuestionReport): QuestionAgents {
    const waiting = this.presence.waiting.get(id) ?? [];
    const sessions = new Set([askedBy?.session, ...waiting, claimedBy].filter((each) => each !== undefined));
    const agents = [...sessions].flatMap((session) =>
      this.#describe(session, this.#agents.get(this.#clientSessionOf(session))) ?? []
    );
    return { waiting, agents };
  }

  /** Returns the sessions that have a status or a claim, and then the other agents that were observed lately. */
  list(): ListedSession[] {
    const { status, claims } = this.#records;
    const sessions = new Set([...status.keys(), ...[...claims.values()].map(({ sessionId }) => sessionId)]);
    const clientSessions = new Set([...sessions].map((session) => this.#clientSessionOf(session)));
    const observed = new Map(this.#agents.list().map((agent) => [agent.session, agent]));
    for (const { session, tool, lastSeen } of observed.values()) {
      const asker = this.#askers.get(session);
      // A report to a team server holds only a session, which means nothing to people until it has asked something.
      const hasName = tool !== undefined || asker !== undefined;
      const isRecent = this.#now.getTime() - epochMs(lastSeen) < LISTED_FOR_MS;
      if (hasName && isRecent && !clientSessions.has(session)) sessions.add(asker?.session ?? session);
    }
    return [...sessions].map((session) => {
      const clientSession = this.#clientSessionOf(session);
      const agent = observed.get(clientSession);
      const isObserved = agent !== undefined || this.#waits.some((wait) => wait.session === session);
      return { ...this.#describe(session, agent)!, clientSession, isObserved };
    });
  }

  /** An agent can choose a session name of its own, but it is observed under the one that its client gave it. */
  #clientSessionOf(session: string): string {
    return this.#askers.get(session)?.clientSession ?? session;
  }

  /** A wait can outlive its client. Once the client has ended, all of the session's waits count as having died with it. */
  #waitsOf(session: string, waits: readonly ObservedWait[]): ObservedWait[] {
    const agent = this.#agents.get(this.#clientSessionOf(session));
    if (agent !== undefined && agent.hasEnded && !this.#isOutdated(agent, session)) {
      return [{ session, isAlive: false, heardAt: epochMs(agent.lastSeen) }];
    }
    return waits.filter((wait) => wait.session === session);
  }

  /** Whether the records show that the session has gone on, in another process, since the agent was seen to be gone. */
  #isOutdated({ state, lastSeen }: ObservedAgent, session: string): boolean {
    return state === "gone" && isAfterDeath(this.#lastRecordedAt(session), epochMs(lastSeen));
  }

  /** Returns the time of the session's latest status or claim, or 0 if it has neither. */
  #lastRecordedAt(session: string): number {
    const status = this.#records.status.get(session);
    let latest = status === undefined ? 0 : epochMs(status.updatedAt);
    for (const { sessionId, heartbeatAt, claimedAt } of this.#records.claims.values()) {
      if (sessionId === session) latest = Math.max(latest, epochMs(heartbeatAt ?? claimedAt));
    }
    return latest;
  }

  /** A session with no marks can still declare itself blocked, with `idd status`. */
  #isBlocked(session: string): boolean {
    if (this.#sessionsWithMarks.has(session)) return this.#blockedSessions.has(session);
    return this.#records.status.get(session)?.blocked ?? false;
  }

  /** Returns undefined for a session that has shown no sign of life apart from its questions. */
  #describe(session: string, agent: ObservedAgent | undefined): AgentReport | undefined {
    const waits = this.#waits.filter((wait) => wait.session === session);
    const recordedAt = this.#lastRecordedAt(session);
    if (agent === undefined && recordedAt === 0) return undefined;

    const observedAt = agent === undefined ? 0 : epochMs(agent.lastSeen);
    const seenAt = Math.max(recordedAt, observedAt, ...waits.map(({ heardAt }) => heardAt));
    const { tool, branch, user } = (agent?.tool === undefined ? this.#askers.get(session) : agent) ?? {};
    const current = agent !== undefined && !this.#isOutdated(agent, session) ? agent : undefined;
    let state = current?.state ?? this.#presumedState(session, recordedAt);
    let isWatched = current !== undefined && (current.hasHeartbeat || current.hasEnded);
    if (this.#isBlocked(session) && !current?.hasEnded) {
      state = "waiting";
      // Even if the client is alive, a wait that is known only by its lease may have died.
      isWatched = current?.state === "waiting" || waits.some(({ isAlive }) => isAlive);
    }
    return {
      session,
      name: agentName({ session, tool, branch }),
      user,
      state,
      lastSeen: new Date(seenAt).toISOString(),
      isWatched,
    };
  }

  /** Guesses the state of a session that is neither observed nor blocked, from its latest status or claim. */
  #presumedState(session: string, recordedAt: number): AgentState {
    const status = this.#records.status.get(session);
    // If the last thing that it did was to begin a wait, then it has died during that wait.
    const diedWaiting = status !== undefined && status.blocked && epochMs(status.updatedAt) === recordedAt;
    const isSilent = this.#now.getTime() - recordedAt > PRESUMED_ALIVE_MS;
    return diedWaiting || isSilent ? "gone" : "working";
  }
}
