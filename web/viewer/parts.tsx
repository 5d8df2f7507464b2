// Small pieces that the viewer's panes share.
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { agentName } from "../../lib/model/operations/offers.ts";
import type { Author } from "../../lib/model/records/types.ts";
import { StateBadge } from "../question.tsx";
import { Line } from "../text.tsx";
import type { Pickup, Row } from "../../lib/server/protocol.ts";
import { AgentBadge } from "./list/agent_badge.tsx";
import type { Trouble } from "./client/server.ts";

const CIRCLE = "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2Z";
const ICONS = {
  inbox:
    "M2 9l1.7-5.3A1 1 0 0 1 4.7 3h6.6a1 1 0 0 1 1 .7L14 9v3a1 1 0 0 1-1 1H3a1 1 0 0 1-1-1ZM2 9h3.5l1 1.5h3l1-1.5H14",
  conflict: "M8 14V9L3.5 3.5M8 9l4.5-5.5M3 6.5V3h3.5M13 6.5V3H9.5",
  assumed: "M2.5 4l4.5 4-4.5 4M8.5 4L13 8l-4.5 4",
  check: `${CIRCLE}M5.5 8.2l1.8 1.8 3.2-3.8`,
  thought:
    "M3.5 3h9A1.5 1.5 0 0 1 14 4.5v5a1.5 1.5 0 0 1-1.5 1.5H8l-3 2.5V11H3.5A1.5 1.5 0 0 1 2 9.5v-5A1.5 1.5 0 0 1 3.5 3Z",
  agent:
    "M3.5 3h9A1.5 1.5 0 0 1 14 4.5v7a1.5 1.5 0 0 1-1.5 1.5h-9A1.5 1.5 0 0 1 2 11.5v-7A1.5 1.5 0 0 1 3.5 3ZM5 6l2 2-2 2M8.5 10H11",
  replaced: "M2.5 6h11L11 3.5M13.5 10h-11L5 12.5",
  withdrawn: `${CIRCLE}M3.8 12.2l8.4-8.4`,
  record: "M4.5 2H9l3.5 3.5V13a1 1 0 0 1-1 1h-7a1 1 0 0 1-1-1V3a1 1 0 0 1 1-1ZM6 8.5h4M6 11h4",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9ZM10.3 10.3l3.2 3.2",
  bell: "M3 11.5l1-2V6.5a4 4 0 0 1 8 0v3l1 2ZM6.7 14h2.6",
  keyboard:
    "M2.5 4h11a1 1 0 0 1 1 1v6a1 1 0 0 1-1 1h-11a1 1 0 0 1-1-1V5a1 1 0 0 1 1-1ZM5.5 9.5h5M4.5 6.7h.1M8 6.7h.1M11.4 6.7h.1",
  back: "M10 3L5 8l5 5",
  down: "M4.5 6.5L8 10l3.5-3.5",
  person: "M8 2.5a2.75 2.75 0 1 0 0 5.5 2.75 2.75 0 0 0 0-5.5ZM2.8 13.5a5.5 5.5 0 0 1 10.4 0",
  logo: `${CIRCLE}M8 6.5a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3Z`,
};
export type IconName = keyof typeof ICONS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}

export function Keys({ children }: { children: string }): VNode {
  return <kbd aria-hidden="true">{children}</kbd>;
}

interface ButtonProps {
  /** Drawn without a border, for an action that is rarely wanted. */
  isPlain?: boolean;
  onClick(): void;
  children: ComponentChildren;
}

/** A secondary action. */
export function Button({ isPlain, onClick, children }: ButtonProps): VNode {
  return (
    <button type="button" class={isPlain ? "button plain" : "button"} onClick={onClick}>{children}</button>
  );
}

export function Empty(
  { icon, heading, text, children }: {
    icon: IconName;
    heading: string;
    text: string;
    children?: ComponentChildren;
  },
): VNode {
  return (
    <div class="empty">
      <Icon name={icon} />
      <h2>{heading}</h2>
      <p>
        <Line text={text} />
      </p>
      {children}
    </div>
  );
}

export function troubleText({ message, hint }: Trouble): string {
  return `${message.replace(/\.?$/, ".")} ${hint}`.trim();
}

export function nameOf({ session, tool, user }: Author = {}): string | undefined {
  return session === undefined ? user : agentName({ session, tool }) + (user ? ` (${user})` : "");
}

/** Git's or the system's own words, for whoever wants them. */
export function Details({ text }: { text: string | undefined }): VNode | null {
  return !text ? null : (
    <details class="raw">
      <summary>Details</summary>
      <p>
        <Line text={text} />
      </p>
    </details>
  );
}

function problemText(problem: string | Trouble): string {
  if (typeof problem === "string") return problem;
  return `${
    problem.isOver ? "That did not go through, but the viewer is back: try again." : troubleText(problem)
  } What you typed is kept.`;
}

/** Why something was not saved. It may appear below the edge of the screen, so it brings itself into view. */
export function Problem({ problem = "" }: { problem: string | Trouble | undefined }): VNode {
  const line = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => void (problem && line.current!.scrollIntoView({ block: "nearest" })), [problem]);
  return (
    <div ref={line} class="problem" role="alert">
      <Line text={problemText(problem)} />
      {typeof problem === "object" && <Details text={problem.details} />}
    </div>
  );
}

function pickupText(pickup: Pickup): string {
  if (pickup.stage === "claimed") {
    const { agent } = pickup;
    return agent?.state === "gone"
      ? "Picked up, agent gone"
      : `Picked up by ${agent?.name ?? agentName(pickup)}`;
  }
  return pickup.stage === "handled" ? "Acted on" : "Not picked up yet";
}

/** Where a row stands. `withState` is for places that mix states. */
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
      {status && <span class="badge kind">{status}</span>}
      {unpublished
        ? <span class="badge blocked">Not published</span>
        : pickup && <span class={`badge ${pickup.stage}`}>{pickupText(pickup)}</span>}
    </>
  );
}

export function Dialog(
  { title, onClose, children }: { title: string; onClose(): void; children: ComponentChildren },
): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current!.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <h2>{title}</h2>
      {children}
    </dialog>
  );
}

/** Closing the element itself gives the focus back to where it was. */
export function closeDialog(): void {
  document.querySelector<HTMLDialogElement>("dialog[open]")?.close();
}
