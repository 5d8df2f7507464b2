// What an agent is doing. Where that is not watched as it happens, the badge says how old the knowledge is.
import type { VNode } from "preact";
import type { Row } from "../../../lib/server/protocol.ts";
import { When } from "../../text.tsx";

const LOOKS = { waiting: "blocked", working: "claimed", idle: "kind", gone: "kind" };

export function AgentBadge({ row: { agent, blocked, kind } }: { row: Row }): VNode | null {
  // A question is not held up by an asker that waits for another one.
  const state = blocked ? "waiting" : agent?.state === "waiting" ? undefined : agent?.state;
  if (state === undefined) return null;
  const isOld = agent !== undefined && (!agent.isWatched || state === "gone");
  return (
    <span class={`badge ${LOOKS[state]}`}>
      {kind === "agent" ? state[0]!.toUpperCase() + state.slice(1) : `Agent ${state}`}
      {isOld && ", seen "}
      {isOld && <When time={agent.lastSeen} now={Date.now()} />}
    </span>
  );
}
