// What a team server knows of the agents that call it with a token. It is kept only in memory.
//
// Such an agent has no process of idd beside it, so the server knows it only by its calls. It is alive while a call is
// open. It is gone if its connection breaks during a call and it does not come back, or if its client says goodbye.
// Between calls it is presumed to be working, unless a new agent has started on its code branch.
import { afterTime } from "../host/signals.ts";
import { PRESUMED_ALIVE_MS } from "./agents.ts";
import type { ObservedWait } from "./blocked.ts";
import type { ObservedAgent } from "./roster.ts";

/** An agent whose connection has broken has this long to call again. */
export const CALL_AGAIN_WITHIN_MS = 5000;
/** An agent that has been silent for this long counts as replaced by one that starts on its code branch. */
export const REPLACED_AFTER_MS = 60_000;
/** Beyond this number, the agent that has been silent the longest is forgotten. */
const MAX_AGENTS = 2000;
/** A timer may fire slightly before the clock shows its time. */
const TIMER_MARGIN_MS = 50;

/** What a call says about its agent. Whatever it leaves out stays as an earlier call gave it. */
export type CallingAgent = Pick<ObservedAgent, "session" | "tool" | "branch" | "user">;

interface Entry {
  agent: CallingAgent;
  heardAt: number;
  openCalls: number;
  openWaits: number;
  /** From this time on it is known to have ended, unless it calls again. */
  endedAt?: number;
}

export class CallingAgents {
  readonly #onChange: () => void;
  readonly #now: () => number;
  /** By session, with the one that called last at the end. */
  readonly #entries = new Map<string, Entry>();

  /** `onChange` is called whenever an agent's state may have changed. */
  constructor(onChange: () => void, now: () => number = Date.now) {
    this.#onChange = onChange;
    this.#now = now;
  }

  get(session: string): CallingAgent | undefined {
    return this.#entries.get(session)?.agent;
  }

  /** It is false for a session that has not called since the server started. */
  isGone(session: string): boolean {
    const entry = this.#entries.get(session);
    return entry !== undefined && !this.#isAlive(entry);
  }

  /** Notes the start of a call. Returns the function to call at its end, which is told if the connection broke. */
  noteCall(agent: CallingAgent): (wasCut: boolean) => void {
    const entry = this.#entryOf(agent.session);
    const wasAlive = this.#isAlive(entry);
    const { tool = entry.agent.tool, branch = entry.agent.branch } = agent;
    const hasMoved = branch !== entry.agent.branch;
    entry.agent = { ...agent, tool, branch };
    entry.heardAt = this.#now();
    entry.endedAt = undefined;
    entry.openCalls++;
    if (!wasAlive || hasMoved) this.#onChange();
    return (wasCut) => {
      entry.heardAt = this.#now();
      entry.openCalls--;
      if (!wasCut || entry.openCalls > 0) return;
      entry.endedAt = this.#now() + CALL_AGAIN_WITHIN_MS;
      afterTime(CALL_AGAIN_WITHIN_MS + TIMER_MARGIN_MS, this.#onChange);
    };
  }

  /** Notes that a call waits for an answer. Returns the function to call when it no longer does. */
  noteWait(session: string): () => void {
    const entry = this.#entryOf(session);
    entry.openWaits++;
    this.#onChange();
    return () => {
      entry.heardAt = this.#now();
      entry.openWaits--;
      this.#onChange();
    };
  }

  /** Notes that a new agent works on the code branch. Cloud services start one only when the last has ended. */
  noteArrival(branch: string): void {
    for (const entry of this.#entries.values()) {
      const isSilent = entry.openCalls === 0 && this.#now() - entry.heardAt >= REPLACED_AFTER_MS;
      if (isSilent && entry.agent.branch === branch) this.noteEnd(entry.agent.session);
    }
  }

  noteEnd(session: string): void {
    const entry = this.#entries.get(session);
    if (entry === undefined || !this.#isAlive(entry)) return;
    entry.endedAt = this.#now();
    this.#onChange();
  }

  agents(): ObservedAgent[] {
    return [...this.#entries.values()].map((entry) => ({
      ...entry.agent,
      state: this.#stateOf(entry),
      lastSeen: new Date(entry.heardAt).toISOString(),
      hasHeartbeat: entry.openWaits > 0,
      hasEnded: this.#hasEnded(entry),
    }));
  }

  /** An agent that has called, and has no wait open, is known not to wait, whatever marks it has left. */
  waits(): ObservedWait[] {
    return [...this.#entries].map(([session, { openWaits, heardAt }]) => (
      { session, isAlive: openWaits > 0, heardAt }
    ));
  }

  #stateOf(entry: Entry): ObservedAgent["state"] {
    if (!this.#isAlive(entry)) return "gone";
    return entry.openWaits > 0 ? "waiting" : "working";
  }

  #entryOf(session: string): Entry {
    const entry = this.#entries.get(session) ??
      { agent: { session }, heardAt: 0, openCalls: 0, openWaits: 0 };
    this.#entries.delete(session);
    this.#entries.set(session, entry);
    if (this.#entries.size > MAX_AGENTS) this.#entries.delete(this.#entries.keys().next().value!);
    return entry;
  }

  #hasEnded({ endedAt = Infinity }: Entry): boolean {
    return this.#now() >= endedAt;
  }

  #isAlive(entry: Entry): boolean {
    if (this.#hasEnded(entry)) return false;
    return entry.openCalls + entry.openWaits > 0 || this.#now() - entry.heardAt < PRESUMED_ALIVE_MS;
  }
}
