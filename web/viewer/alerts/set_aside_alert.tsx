// The alert for a change that the remote refused. idd has set the change aside, and its author can retry or
// discard it.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { nounOf } from "../../../lib/model/records/set_aside_report.ts";
import type { SetAsideRow } from "../../../lib/server/protocol.ts";
import { postAction, type RequestError } from "../client/requests.ts";
import { ErrorDetails } from "../components/problem.tsx";
import { showToast } from "../components/toast.tsx";

const SHOWN_CHARACTERS = 120;

export function SetAsideAlert({ change }: { change: SetAsideRow }): VNode {
  const [isBusy, setBusy] = useState(false);
  const [isConfirming, setConfirming] = useState(false);
  const { id, by, text = "", reason, repo, mayResolve } = change;
  const noun = nounOf(change);
  const isCut = text.length > SHOWN_CHARACTERS;

  async function resolve(action: "retry" | "discard"): Promise<void> {
    setBusy(true);
    try {
      const { unpublishedBecause } = await postAction("refused", { id, action }, { repo });
      if (action === "discard") showToast("Discarded");
      else showToast(unpublishedBecause === undefined ? "Published" : "Not published yet");
    } catch (error) {
      showToast(action === "retry" ? "Still not published" : (error as RequestError).message);
    }
    setBusy(false);
    setConfirming(false);
  }

  const button = (label: string, onClick: () => void) => (
    <button key={label} type="button" class="button" disabled={isBusy} onClick={onClick}>{label}</button>
  );
  // The buttons change places, so that a double click on Discard does not also confirm it.
  const buttons = isConfirming
    ? [
      button("Discard for good", () => resolve("discard")),
      button("Keep it here", () => setConfirming(false)),
    ]
    : [button("Try again", () => resolve("retry")), button("Discard", () => setConfirming(true))];

  return (
    <div class="alert set-aside">
      <div>
        <b>
          The remote{repo && ` of ${repo}`} refused {by.user ? `${by.user}'s` : "this"} {noun}.
        </b>{" "}
        It is set aside, and {change.kind === "ask" ? "no other clone has it" : "no agent gets it"}.
        {text && ` “${isCut ? `${text.slice(0, SHOWN_CHARACTERS)}…` : text}”`}
        <ErrorDetails text={isCut ? `${reason}\n\n${text}` : reason} />
      </div>
      {mayResolve && buttons}
    </div>
  );
}
