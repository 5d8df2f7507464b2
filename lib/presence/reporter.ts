// Tells the team server which agents this process acts for, and what they are doing. The server cannot see a clone's
// heartbeats, and pushing them to the remote would cost too much, so a process that keeps a heartbeat for an agent also
// reports it over HTTP. reported_agents.ts is the server's end.
import type { Clone } from "../storage/clone.ts";
import { adoptedServer, reportAgents } from "../storage/remote/team_server.ts";
import type { Store } from "../storage/store.ts";
import type { AgentState } from "./agents.ts";

/** One agent in a report. An agent that is gone is left out. */
export interface AgentStatus {
  session: string;
  state: Exclude<AgentState, "gone">;
}

/** A report is sent again this often, even if nothing has changed. */
export const REPORT_INTERVAL_MS = 60_000;
export const MAX_AGENTS_PER_REPORT = 100;
/** How often the agents' states are compared with the last report. */
const CHECK_INTERVAL_MS = 5000;
/** Loading the HTTP client takes a while, and should not delay the push of the question that a wait has just asked. */
const FIRST_CHECK_MS = 200;

interface TrackedAgent {
  session: string;
  currentState(): AgentState;
}

/** Sends one clone's reports. Each report lists all of this process's agents, and replaces the one before. */
class Reporter {
  readonly #clone: Clone;
  readonly #agents = new Set<TrackedAgent>();
  #timer: ReturnType<typeof setTimeout> | undefined;
  #request: AbortController | undefined;
  #lastReport = "";
  #reportedAt = 0;

  constructor(clone: Clone) {
    this.#clone = clone;
  }

  add(agent: TrackedAgent): void {
    this.#agents.add(agent);
    this.#checkAfter(FIRST_CHECK_MS);
  }

  remove(agent: TrackedAgent): void {
    this.#agents.delete(agent);
    if (this.#agents.size > 0) return this.#checkAfter(FIRST_CHECK_MS);
    // The process is about to exit, which neither the timer nor a slow server should delay.
    clearTimeout(this.#timer);
    this.#request?.abort();
    this.#lastReport = "";
  }

  /** Sends a report if one is due. Without it the server says when the agent was last heard of, so errors are ignored. */
  async check(): Promise<void> {
    await this.#reportIfDue().catch(() => {});
  }

  #checkAfter(delayMs: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#checkAfter(CHECK_INTERVAL_MS);
      this.check();
    }, delayMs);
  }

  async #reportIfDue(): Promise<void> {
    if (adoptedServer(this.#clone) === undefined) return;
    const statuses: AgentStatus[] = [];
    for (const { session, currentState } of this.#agents) {
      const state = currentState();
      if (state !== "gone") statuses.push({ session, state });
    }
    const report = { agents: statuses.slice(-MAX_AGENTS_PER_REPORT) };
    const hasChanged = JSON.stringify(report) !== this.#lastReport;
    if (!hasChanged && Math.abs(Date.now() - this.#reportedAt) < REPORT_INTERVAL_MS) return;
    this.#lastReport = JSON.stringify(report);
    this.#reportedAt = Date.now();
    this.#request?.abort();
    this.#request = new AbortController();
    await reportAgents(this.#clone, report, this.#request.signal);
  }
}

/** The reporters of this process, by their clone's folder. */
const reporters = new Map<string, Reporter>();

/** Reports any change at once, without waiting for the next check. */
export async function reportNow(): Promise<void> {
  await Promise.all([...reporters.values()].map((reporter) => reporter.check()));
}

/** Reports the session's state to the store's team server, if it has one, until the returned function is called. */
export function startReporting(
  { clone }: Store,
  session: string,
  currentState: () => AgentState,
): () => void {
  if (clone === undefined) return () => {};
  const reporter = reporters.get(clone.folder) ?? new Reporter(clone);
  reporters.set(clone.folder, reporter);
  const agent = { session, currentState };
  reporter.add(agent);
  return () => reporter.remove(agent);
}
