// What a team server knows of the agents in one repository's clones. It is kept only in memory.
//
// Each process that acts for an agent sends reports (see reporter.ts). The process counts as alive until its last
// report expires. A waiting process also keeps an event stream open, which closes at once when it is killed, so its
// death is noticed within seconds.
import { afterTime } from "../host/signals.ts";
import type { ObservedWait } from "./blocked.ts";
import { CallingAgents } from "./calling_agents.ts";
import { type AgentStatus, REPORT_INTERVAL_MS } from "./reporter.ts";
import type { Observations, ObservedAgent } from "./roster.ts";

/** This allows for one report to be lost. */
export const REPORT_EXPIRES_MS = 2.5 * REPORT_INTERVAL_MS;
/** A stream that was cut has this long to come back before its process counts as dead. */
export const RECONNECT_GRACE_MS = 5000;
/** Anybody who can read the repository can send reports, so beyond this number the oldest entries are forgotten. */
const MAX_ENTRIES = 2000;
/** A timer may fire slightly before the clock shows its time. */
const TIMER_MARGIN_MS = 50;

/** The latest report of one process. */
interface Report {
  statuses: readonly AgentStatus[];
  receivedAt: number;
  /** When the process's event stream closed during a wait, if it has not opened one since. */
  disconnectedAt?: number;
  cancelExpiry(): void;
}

const isWait = ({ state }: AgentStatus): boolean => state === "waiting";

/** A session's waits and its client are separate processes, so they are heard of separately. */
const keyOf = (status: AgentStatus): string => `${isWait(status) ? "wait" : "client"} ${status.session}`;

/** Sets an entry as the newest of the map, and removes the oldest one if the map is full. */
function setNewest<Value>(map: Map<string, Value>, key: string, value: Value): void {
  map.delete(key);
  map.set(key, value);
  if (map.size > MAX_ENTRIES) map.delete(map.keys().next().value!);
}

export class ReportedAgents {
  /** The agents that call the server themselves, and send no reports. */
  readonly calling: CallingAgents;
  readonly #onChange: () => void;
  readonly #now: () => number;
  /** By the id of the process. */
  readonly #reports = new Map<string, Report>();
  /** The number of open event streams, by the id of the process. */
  readonly #streamCounts = new Map<string, number>();
  /** When each wait and each client was last heard of. These entries outlive the reports. */
  readonly #lastHeard = new Map<string, { status: AgentStatus; heardAt: number }>();

  /** `onChange` is called whenever an agent's state may have changed. */
  constructor(onChange: () => void, now: () => number = Date.now) {
    this.calling = new CallingAgents(onChange, now);
    this.#onChange = onChange;
    this.#now = now;
  }

  /** Takes a report, which replaces the last one from that process. */
  receive(processId: string, statuses: readonly AgentStatus[]): void {
    const previous = this.#reports.get(processId);
    previous?.cancelExpiry();
    const cancelExpiry = afterTime(REPORT_EXPIRES_MS + TIMER_MARGIN_MS, () => {
      this.#reports.delete(processId);
      this.#onChange();
    });
    setNewest(this.#reports, processId, { statuses, receivedAt: this.#now(), cancelExpiry });
    this.#noteHeard(statuses);
    const statusesBefore = previous !== undefined && this.#isAlive(previous) ? previous.statuses : [];
    if (JSON.stringify(statuses) !== JSON.stringify(statusesBefore)) this.#onChange();
  }

  /** Notes that the process has opened an event stream. Returns the function to call when the stream closes. */
  noteStream(processId: string): () => void {
    this.#streamCounts.set(processId, (this.#streamCounts.get(processId) ?? 0) + 1);
    const report = this.#reports.get(processId);
    if (report !== undefined) {
      const wasAlive = this.#isAlive(report);
      report.disconnectedAt = undefined;
      if (!wasAlive) this.#onChange();
    }
    return () => this.#noteStreamClosed(processId);
  }

  /** Returns every wait and client that has been heard of, and whether it is alive now. */
  observations(): Observations {
    const alive = new Map<string, AgentStatus>();
    for (const report of this.#reports.values()) {
      if (!this.#isAlive(report)) continue;
      for (const status of report.statuses) alive.set(keyOf(status), status);
    }
    const waits: ObservedWait[] = this.calling.waits();
    const agents = new Map<string, ObservedAgent>(
      this.calling.agents().map((agent) => [agent.session, agent]),
    );
    for (const [key, { status, heardAt }] of this.#lastHeard) {
      const { session } = status;
      if (isWait(status)) {
        waits.push({ session, isAlive: alive.has(key), heardAt });
      } else {
        const state = alive.get(key)?.state ?? "gone";
        const hasHeartbeat = alive.has(key);
        const lastSeen = new Date(heardAt).toISOString();
        agents.set(session, { session, state, lastSeen, hasHeartbeat, hasEnded: !hasHeartbeat });
      }
    }
    return { waits, agents: { get: (session) => agents.get(session), list: () => [...agents.values()] } };
  }

  #noteStreamClosed(processId: string): void {
    const remaining = this.#streamCounts.get(processId)! - 1;
    if (remaining > 0) {
      this.#streamCounts.set(processId, remaining);
      return;
    }
    this.#streamCounts.delete(processId);
    const report = this.#reports.get(processId);
    // A process that is not waiting closes its stream whenever it has no use for it.
    if (report === undefined || !this.#isAlive(report) || !report.statuses.some(isWait)) return;
    report.disconnectedAt = this.#now();
    this.#noteHeard(report.statuses);
    afterTime(RECONNECT_GRACE_MS + TIMER_MARGIN_MS, this.#onChange);
  }

  #noteHeard(statuses: readonly AgentStatus[]): void {
    for (const status of statuses) {
      setNewest(this.#lastHeard, keyOf(status), { status, heardAt: this.#now() });
    }
  }

  #isAlive({ receivedAt, disconnectedAt }: Report): boolean {
    if (this.#now() - receivedAt >= REPORT_EXPIRES_MS) return false;
    return disconnectedAt === undefined || this.#now() - disconnectedAt < RECONNECT_GRACE_MS;
  }
}
