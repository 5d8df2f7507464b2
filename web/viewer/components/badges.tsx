// The badges that show an item's state, both in its row and above the reading pane.
import type { VNode } from "preact";
import { agentName } from "../../../lib/model/operations/offers.ts";
import type { Pickup, Row } from "../../../lib/server/protocol.ts";
import { StateBadge } from "../../question_text.tsx";
import { AgentBadge } from "../list/agent_badge.tsx";

const DOUBTFUL_STATUSES = ["unconfirmed", "disputed"];

/** Says how far the agents have got with an answer or a thought. */
function pickupText(pickup: Pickup): string {
  if (pickup.stage === "claimed") {
    const { agent } = pickup;
    return agent?.state === "gone"
      ? "Picked up, agent gone"
      : `Picked up by ${agent?.name ?? agentName(pickup)}`;
  }
  return pickup.stage === "handled" ? "Acted on" : "Not picked up yet";
}

/** `withState` adds the question's state or the item's kind, for places where the view does not imply it. */
export function Badges({ row, withState }: { row: Row; withState: boolean }): VNode {
  const { state, status, pickup, unpublished, kind } = row;
  return (
    <>
      {withState &&
        (state ? <StateBadge state={state} /> : <span class="badge kind">{kind.replaceAll("-", " ")}</span>)}
      <AgentBadge row={row} />
      {row.to && <span class="badge claimed addressee">For {row.to}</span>}
      {row.lastWord && (
        <span class="badge last-word">{row.lastWord === "agent" ? "Agent replied" : "Asked back"}</span>
      )}
      {status && (
        <span class={DOUBTFUL_STATUSES.includes(status) ? "badge blocked" : "badge kind"}>{status}</span>
      )}
      {row.isRelated && <span class="badge kind">Only related</span>}
      {row.hasProposal && <span class="badge open">Proposal</span>}
      {unpublished
        ? <span class="badge blocked">Not published</span>
        : pickup && <span class={`badge ${pickup.stage}`}>{pickupText(pickup)}</span>}
    </>
  );
}
