// A badge that says what an agent is doing. If the server cannot observe the agent, it says when it was last heard of.
import type { VNode } from "preact";
import type { Row } from "../../../lib/server/protocol.ts";
import { Timestamp } from "../../text.tsx";

const CLASS_BY_STATE = { waiting: "blocked", working: "claimed", idle: "kind", gone: "kind" };

export function AgentBadge({ row: { agent, blocked, kind } }: { row: Row }): VNode | null {
  const state = blocked ? "waiting" : agent?.state;
  // An asker that is waiting for another question is not held up by this one.
  if (state === undefined || (state === "waiting" && !blocked)) return null;
  const showsTime = agent !== undefined && (!agent.isWatched || state === "gone");
  // An agent that is only presumed to be working does not get the colour of one that is known to be.
  const className = showsTime && state === "working" ? CLASS_BY_STATE.idle : CLASS_BY_STATE[state];
  return (
    <span class={`badge ${className}`}>
      {kind === "agent" ? state[0]!.toUpperCase() + state.slice(1) : `Agent ${state}`}
      {showsTime && ", last heard of "}
      {showsTime && <Timestamp time={agent.lastSeen} now={Date.now()} />}
    </span>
  );
}
