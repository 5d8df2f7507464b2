// The viewer's Agents view: each agent once, whichever questionnaires it has used.
import { epochMs } from "../../model/records/fields.ts";
import type { Records } from "../../model/records/types.ts";
import type { Presence } from "../../presence/presence.ts";
import type { AgentReport } from "../../presence/roster.ts";
import type { Row } from "../protocol.ts";

export interface AgentSource {
  records: Records;
  presence: Presence;
  agents?: readonly AgentReport[];
}

export interface ListedAgent extends AgentReport {
  /** Ids of questions. */
  awaits: string[];
  /** Ids of questions and thoughts. */
  claims: string[];
}

/** Differs when the page would show something else. A heartbeat moves `lastSeen` every few seconds. */
export function agentsVersion(agents: readonly AgentReport[]): string {
  return JSON.stringify(agents.map((agent) => ({ ...agent, lastSeen: agent.lastSeen.slice(0, 16) })));
}

export function agentIn({ agents }: AgentSource, session: string | undefined): AgentReport | undefined {
  return agents?.find((agent) => agent.session === session);
}

function isBetterKnown(agent: AgentReport, other: AgentReport): boolean {
  const isWaiting = agent.state === "waiting";
  const isOtherWaiting = other.state === "waiting";
  return isWaiting === isOtherWaiting ? epochMs(agent.lastSeen) > epochMs(other.lastSeen) : isWaiting;
}

export function listedAgents(sources: readonly AgentSource[]): ListedAgent[] {
  const agents = new Map<string, ListedAgent>();
  for (const agent of sources.flatMap(({ agents = [] }) => agents)) {
    const other = agents.get(agent.session);
    if (!other || isBetterKnown(agent, other)) {
      agents.set(agent.session, { ...agent, awaits: [], claims: [] });
    }
  }
  for (const { records, presence } of sources) {
    for (const [id, sessions] of presence.waiting) {
      for (const session of sessions) agents.get(session)?.awaits.push(id);
    }
    const disputed = new Map(records.conflicts.map(({ id, questionId }) => [id, questionId]));
    for (const [key, { sessionId }] of records.claims) {
      const id = key.slice(key.indexOf(":") + 1);
      agents.get(sessionId)?.claims.push(disputed.get(id) ?? id);
    }
  }
  return [...agents.values()];
}

export function agentRow({ awaits, claims, ...agent }: ListedAgent): Omit<Row, "id" | "view"> {
  const tally = (label: string, ids: string[], noun: string) =>
    ids.length === 0 ? [] : [`${label} ${ids.length} ${noun}${ids.length === 1 ? "" : "s"}`];
  const tallies = [...tally("Waits for", awaits, "answer"), ...tally("Has claimed", claims, "item")];
  const askedBy = { user: agent.user };
  return {
    kind: "agent",
    title: agent.name,
    excerpt: tallies.join(". "),
    time: agent.lastSeen,
    agent,
    askedBy,
  };
}
