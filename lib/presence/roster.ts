// Agents as people are shown them: by name, with what each is doing and when that was last known.
import { epochMs } from "../model/records/fields.ts";
import { agentName } from "../model/operations/offers.ts";
import type { QuestionReport } from "../model/records/report.ts";
import type { Author, Records } from "../model/records/types.ts";
import type { Store } from "../storage/store.ts";
import { type Agent, type Agents, agentsBeside, type AgentState, UNWATCHED_MS } from "./agents.ts";
import { type Presence, presenceIn } from "./presence.ts";

export interface AgentReport {
  session: string;
  /** Such as "Claude Code on fix/login". */
  name: string;
  /** The git user. */
  user?: string;
  state: AgentState;
  lastSeen: string;
  /** Whether this clone watches it. Of any other agent, the state is as old as `lastSeen`. */
  isWatched: boolean;
}

export interface Attended {
  /** The sessions that are blocked on the question. */
  waiting: string[];
  /** Those, its asker and whoever has claimed its answer, as far as anything is known of them. */
  agents: AgentReport[];
}

/** How long an agent that has left nothing behind stays listed after it has gone. */
const LISTED_MS = 24 * 60 * 60_000;

/** What one questionnaire and its clone know of agents. */
export class Roster {
  readonly presence: Presence;
  readonly #records: Records;
  readonly #agents: Agents;
  readonly #now: Date;
  readonly #authors = new Map<string, Author>();

  constructor(records: Records, store: Store, now: Date) {
    this.#records = records;
    this.#agents = agentsBeside(store, () => now);
    this.#now = now;
    this.presence = presenceIn(records, store, now);
    for (const { askedBy } of records.activity.values()) {
      if (askedBy?.session !== undefined) this.#authors.set(askedBy.session, askedBy);
    }
  }

  attending({ id, askedBy, claimedBy }: QuestionReport): Attended {
    const waiting = this.presence.waiting.get(id) ?? [];
    const sessions = new Set([askedBy?.session, ...waiting, claimedBy].filter((each) => each !== undefined));
    return {
      waiting,
      agents: [...sessions].flatMap((session) =>
        this.#report(session, this.#agents.get(this.#watchedAs(session))) ?? []
      ),
    };
  }

  list(): AgentReport[] {
    const { status, claims } = this.#records;
    const watched = new Map(this.#agents.list().map((each) => [each.session, each]));
    const inRecords = new Set([...status.keys(), ...[...claims.values()].map(({ sessionId }) => sessionId)]);
    const reports = [...inRecords].map((session) =>
      this.#report(session, watched.get(this.#watchedAs(session)))!
    );
    for (const session of inRecords) watched.delete(this.#watchedAs(session));
    const recent = [...watched.values()].filter(({ lastSeen }) => this.#ageOf(lastSeen) < LISTED_MS);
    return [...reports, ...recent.map((agent) => this.#report(agent.session, agent)!)];
  }

  /** An agent that chose a name for itself is watched under its client's. */
  #watchedAs(session: string): string {
    return this.#authors.get(session)?.clientSession ?? session;
  }

  #ageOf(time: string): number {
    return this.#now.getTime() - epochMs(time);
  }

  /** Undefined for a session that has shown no sign of life but its questions. */
  #report(session: string, agent: Agent | undefined): AgentReport | undefined {
    const { tool, branch, user } = agent ?? this.#authors.get(session) ?? {};
    const named = { session, name: agentName({ session, tool, branch }), user };
    const status = this.presence.sessions.find((each) => each.session === session);
    if (agent !== undefined) {
      const state = status?.blocked && agent.state !== "gone" ? "waiting" : agent.state;
      return { ...named, state, lastSeen: agent.lastSeen, isWatched: true };
    }
    const claims = [...this.#records.claims.values()].filter(({ sessionId }) => sessionId === session);
    const times = [
      ...status ? [status.updatedAt] : [],
      ...claims.map((each) => each.heartbeatAt ?? each.claimedAt),
    ];
    const lastSeen = times.sort((a, b) => epochMs(b) - epochMs(a))[0];
    if (lastSeen === undefined) return undefined;
    const hasDied = this.#records.status.get(session)?.blocked && lastSeen === status!.updatedAt;
    const isGone = hasDied || this.#ageOf(lastSeen) > UNWATCHED_MS;
    const state = status?.blocked ? "waiting" : isGone ? "gone" : "working";
    return { ...named, state, lastSeen, isWatched: false };
  }
}
