// What the reading pane adds below a standing note, which is a thought that every agent is told.
import type { VNode } from "preact";
import type { ItemDetail } from "../../../lib/server/protocol.ts";
import { postAction } from "../client/requests.ts";
import { useAction } from "../client/use_action.ts";
import { Button } from "../components/button.tsx";
import { Problem } from "../components/problem.tsx";
import { showSavedToast } from "../components/toast.tsx";

/** Renders nothing for any other item, or for a note that has been withdrawn. */
export function StandingNoteActions({ item }: { item: ItemDetail }): VNode | null {
  const { isSaving, problem, run } = useAction();
  if (!item.standing) return null;
  async function withdraw(): Promise<void> {
    showSavedToast("Note withdrawn", await postAction("withdraw", { id: item.id }));
  }
  return (
    <fieldset disabled={isSaving}>
      <p class="history">Every agent is told this once, until it is withdrawn.</p>
      {!item.isReadOnly && (
        <div class="actions">
          <Button onClick={() => run(withdraw)}>Withdraw</Button>
        </div>
      )}
      <Problem problem={problem} />
    </fieldset>
  );
}
