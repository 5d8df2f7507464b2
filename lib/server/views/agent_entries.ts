// The viewer's Agents view. One agent can be known to several sources: to each questionnaire that it has used, and to
// each clone of that questionnaire on this machine. The view lists it once, as the best-informed source describes it.
import { epochMs } from "../../model/records/fields.ts";
import type { Records } from "../../model/records/types.ts";
import type { Presence } from "../../presence/blocked.ts";
import type { AgentReport, ListedSession } from "../../presence/roster.ts";
import type { Row } from "../protocol.ts";

/** What one clone knows of the agents of one questionnaire. */
export interface AgentSource {
  records: Records;
  presence: Presence;
  agents?: readonly ListedSession[];
}

/** An entry of the Agents view. */
export interface ListedAgent extends ListedSession {
  /** The ids of the questions that it is waiting for. */
  awaits: string[];
  /** The ids of the questions and thoughts that it has claimed. */
  claims: string[];
}

/** The length of an ISO time up to its minutes, as in "2027-01-02T13:05". */
const UP_TO_MINUTES = 16;

/** Returns a text that changes when the page would. It leaves out seconds, which change with every heartbeat. */
export function agentsVersion(agents: readonly AgentReport[]): string {
  return JSON.stringify(
    agents.map((agent) => ({ ...agent, lastSeen: agent.lastSeen.slice(0, UP_TO_MINUTES) })),
  );
}

export function agentIn({ agents }: AgentSource, session: string | undefined): AgentReport | undefined {
  return agents?.find((agent) => agent.session === session);
}

/** Orders descriptions of one agent, the best-informed first. */
function bestInformedFirst(a: ListedSession, b: ListedSession): number {
  const isSeenWaiting = ({ isWatched, state }: AgentReport) => Number(isWatched && state === "waiting");
  const isWaiting = ({ state }: AgentReport) => Number(state === "waiting");
  // Between sources that cannot observe the agent, a wait in one questionnaire outranks a later claim in another.
  const byPresumedWait = a.isObserved || b.isObserved ? 0 : isWaiting(b) - isWaiting(a);
  return isSeenWaiting(b) - isSeenWaiting(a) ||
    byPresumedWait ||
    epochMs(b.lastSeen) - epochMs(a.lastSeen) ||
    Number(b.isObserved) - Number(a.isObserved);
}

/** Returns the best-informed description of each agent, by its client's session. */
export function bestInformed<Agent extends ListedSession>(agents: readonly Agent[]): Map<string, Agent> {
  const best = new Map<string, Agent>();
  for (const agent of [...agents].sort(bestInformedFirst)) {
    if (!best.has(agent.clientSession)) best.set(agent.clientSession, agent);
  }
  return best;
}

/**
 * Gives every source what the best-informed one knows of each agent. Otherwise a clone would go on showing an agent as
 * waiting after its neighbour had seen it die.
 */
export function withSharedAgents<Source extends AgentSource>(sources: readonly Source[]): Source[] {
  const best = bestInformed(sources.flatMap(({ agents = [] }) => agents));
  return sources.map((source) => {
    const agents = source.agents?.map((own) => ({ ...best.get(own.clientSession)!, session: own.session }));
    const stopped = agents?.filter(({ state }) => state !== "waiting").map(({ session }) => session) ?? [];
    const waiting = new Map<string, string[]>();
    for (const [id, sessions] of source.presence.waiting) {
      const stillWaiting = sessions.filter((session) => !stopped.includes(session));
      if (stillWaiting.length > 0) waiting.set(id, stillWaiting);
    }
    return { ...source, agents, presence: { waiting } };
  });
}

/** Returns the ids of the questions and thoughts that a session has claimed. A conflict counts as its question. */
function claimsOf({ claims, conflicts }: Records, session: string): string[] {
  const keys = [...claims].filter(([, { sessionId }]) => sessionId === session).map(([key]) => key);
  return keys.map((key) => {
    // A claim's key is "<kind>:<id>".
    const id = key.slice(key.indexOf(":") + 1);
    return conflicts.find((conflict) => conflict.id === id)?.questionId ?? id;
  });
}

function awaitedBy({ waiting }: Presence, session: string): string[] {
  return [...waiting].filter(([, sessions]) => sessions.includes(session)).map(([id]) => id);
}

/** Returns each agent once, with all that it waits for and has claimed in any of the sources. */
export function listedAgents(sources: readonly AgentSource[]): ListedAgent[] {
  const listed = new Map<string, ListedAgent>();
  for (const [clientSession, agent] of bestInformed(sources.flatMap(({ agents = [] }) => agents))) {
    listed.set(clientSession, { ...agent, awaits: [], claims: [] });
  }
  for (const { records, presence, agents = [] } of sources) {
    for (const { session, clientSession } of agents) {
      const agent = listed.get(clientSession)!;
      agent.awaits = [...new Set([...agent.awaits, ...awaitedBy(presence, session)])];
      agent.claims = [...new Set([...agent.claims, ...claimsOf(records, session)])];
    }
  }
  return [...listed.values()];
}

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function agentRow(
  { awaits, claims, ...agent }: ListedAgent,
): Omit<Row, "id" | "view"> {
  const facts: string[] = [];
  if (awaits.length > 0) facts.push(`Waits for ${counted(awaits.length, "answer")}`);
  if (claims.length > 0) facts.push(`Has claimed ${counted(claims.length, "item")}`);
  return {
    kind: "agent",
    title: agent.name,
    excerpt: facts.join(". "),
    time: agent.lastSeen,
    agent,
    askedBy: { user: agent.user },
  };
}
