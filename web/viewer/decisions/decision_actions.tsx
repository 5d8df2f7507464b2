// What a person can do with a decision of any kind, and what others have done to it or propose to.
import type { ComponentChildren, VNode } from "preact";
import { disputeText, endingText, proposalText } from "../../../lib/model/amendments/amendment_text.ts";
import type { AmendRequest } from "../../../lib/questions/decisions/effects.ts";
import type { DecisionDetail, ItemDetail } from "../../../lib/server/protocol.ts";
import { Button, InlineText, Problem, showSavedToast, useAction, useRef, useState } from "../core.ts";
import { amend } from "./amend.ts";
import { AmendDialog, type DialogAction } from "./amend_dialog.tsx";

function Callout({ text, children }: { text: string; children?: ComponentChildren }): VNode {
  return (
    <div class="callout">
      <p dir="auto">
        <InlineText text={text} />
      </p>
      {children && <div class="actions">{children}</div>}
    </div>
  );
}

/** Says in full what a successor decides, since accepting the proposal ratifies it. */
function successorText({ successors }: DecisionDetail, id: string | undefined): string {
  const successor = id === undefined ? undefined : successors[id];
  return successor === undefined ? "" : `. The new decision: ${successor}`;
}

interface DecisionActionsProps {
  item: ItemDetail;
  /** Further controls. They come before the proposals, so that one which arrives does not move them. */
  children?: ComponentChildren;
}

export function DecisionActions({ item, children }: DecisionActionsProps): VNode {
  const { repo, isReadOnly, decision } = item;
  // An open dialog outlives its decision, which somebody may correct or replace meanwhile.
  const lastKnown = useRef(decision);
  lastKnown.current = decision ?? lastKnown.current;
  const [dialog, setDialog] = useState<DialogAction>();
  const [refusal, setRefusal] = useState<string>();
  const { problem, run } = useAction();

  function actionButton(
    label: string,
    done: string,
    request: Pick<AmendRequest, "action" | "proposal">,
  ): VNode {
    async function send(): Promise<void> {
      const { refusals, saved } = await amend([{ id: decision!.id, saw: decision!.saw, ...request }], repo);
      setRefusal(refusals[0] && `Not saved: ${refusals[0]}.`);
      if (!refusals[0]) showSavedToast(done, saved);
    }
    return <Button onClick={() => run(send)}>{label}</Button>;
  }
  const dialogButton = (label: string, action: DialogAction) => (
    <button
      type="button"
      class="button"
      aria-disabled={!isInForce}
      onClick={() => isInForce && setDialog(action)}
    >
      {label}
    </button>
  );

  const { ended, reworded, disputes = [], proposals = [] } = decision ?? {};
  const isInForce = decision !== undefined && ended === undefined;
  // An answer is changed and confirmed in its question's own form, and a plugin may have a form to ratify in.
  const isRecord = item.question === undefined;
  const canConfirm = isRecord && isInForce && decision?.state === "unconfirmed" &&
    item.page?.choices === undefined;
  return (
    <>
      {/* These stay when the decision ends, so that nothing below them moves, and none loses the focus. */}
      {lastKnown.current && !isReadOnly && (
        <div class={isRecord ? "actions" : "actions beside"}>
          {isRecord && dialogButton("Change", "change")}
          {dialogButton("Files", "scope")}
          {isRecord && dialogButton("Dispute", "dispute")}
          {dialogButton("Retire", "retire")}
          {canConfirm && actionButton("Ratify", "Ratified", { action: "keep" })}
        </div>
      )}
      {children}
      <Problem problem={problem ?? refusal} />
      <div role="status">
        {ended && (
          <Callout text={`No longer in force. ${endingText(ended)}`}>
            {!isReadOnly && actionButton("Put it back", "In force again", { action: "restore" })}
          </Callout>
        )}
        {reworded && (
          <Callout
            text={`${reworded.by} changed it to: ${reworded.text}${
              reworded.note ? ` (note: ${reworded.note})` : ""
            }`}
          />
        )}
        {disputes.map((dispute) => (
          <Callout key={dispute.id} text={disputeText(dispute)}>
            {!isReadOnly && actionButton("Keep the decision", "Kept", { action: "keep" })}
          </Callout>
        ))}
        {proposals.map((proposal) => (
          <Callout
            key={proposal.id}
            text={proposalText(proposal) + successorText(decision!, proposal.successor)}
          >
            {!isReadOnly && (
              <>
                {actionButton("Accept", "Accepted", { action: "accept", proposal: proposal.id })}
                {actionButton("Decline", "Declined", { action: "decline", proposal: proposal.id })}
              </>
            )}
          </Callout>
        ))}
      </div>
      {dialog && (
        <AmendDialog
          action={dialog}
          decision={decision ?? { ...lastKnown.current!, state: "open" }}
          repo={repo}
          onClose={() => setDialog(undefined)}
        />
      )}
    </>
  );
}
