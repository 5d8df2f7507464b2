// Confirming many assumptions at once. One is overruled by answering its question otherwise.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { counted } from "../../lib/model/text.ts";
import type { Row } from "../../lib/server/protocol.ts";
import { Line } from "../text.tsx";
import { closeDialog, Dialog, Problem } from "./parts.tsx";
import { go } from "./route.ts";
import { act, type Trouble } from "./server.ts";
import { confirmDone, say } from "./toast.tsx";

const MOST_AT_ONCE = 100;

/** `rows` are those that were listed when it opened, so none is confirmed unseen. */
function ConfirmDialog({ rows, onClose }: { rows: Row[]; onClose(): void }): VNode {
  const [leftOut, setLeftOut] = useState<string[]>([]);
  const [isSaving, setSaving] = useState(false);
  const [problem, setProblem] = useState<Trouble>();
  const ticked = rows.filter(({ id }) => !leftOut.includes(id));
  const toggle = (id: string) =>
    setLeftOut(leftOut.includes(id) ? leftOut.filter((each) => each !== id) : [...leftOut, id]);
  const confirm = async () => {
    setSaving(true);
    try {
      const outcomes = [];
      for (const repo of new Set(ticked.map((row) => row.repo))) {
        const replies = ticked.filter((row) => row.repo === repo).map(({ id, assumed }) => ({
          id,
          choice: assumed,
          note: "",
          saw: [],
        }));
        outcomes.push(await act("replies", { replies }, { repo }));
      }
      const unpublished = outcomes.find(({ unpublishedBecause }) => unpublishedBecause !== undefined);
      if (outcomes.some(({ accepted }) => !accepted)) {
        say("Someone overruled one first. Yours is kept as a conflict.");
      } else confirmDone(`Confirmed ${counted(ticked.length, "assumption")}`, unpublished ?? outcomes[0]!);
      closeDialog();
      go({ id: undefined }, { replace: true });
    } catch (trouble) {
      setProblem(trouble as Trouble);
    }
    setSaving(false);
  };
  return (
    <Dialog title="Confirm assumptions" onClose={onClose}>
      <p>
        Each becomes your answer, and makes no work for the agent. Untick any that you would rather look into.
      </p>
      <div class="options checklist">
        {rows.map(({ id, title, excerpt }) => (
          <label key={id} class="option">
            <input type="checkbox" checked={!leftOut.includes(id)} onChange={() => toggle(id)} />
            <span class="wording" dir="auto">
              <span>
                <Line text={title} />
              </span>
              <span class="description">
                <Line text={excerpt} />
              </span>
            </span>
          </label>
        ))}
      </div>
      <Problem problem={problem} />
      <div class="actions">
        <button type="button" class="button apart" onClick={closeDialog}>Cancel</button>
        <button
          type="button"
          class="button primary"
          disabled={isSaving || ticked.length === 0}
          onClick={confirm}
        >
          {isSaving ? "Saving…" : `Confirm ${ticked.length}`}
        </button>
      </div>
    </Dialog>
  );
}

export function ConfirmAssumptions({ rows }: { rows: Row[] }): VNode {
  const [listed, setListed] = useState<Row[]>();
  return (
    <>
      {rows.length > 0 && (
        <div class="list-actions">
          <span class="quiet">Agents went on with these.</span>
          <button type="button" class="button" onClick={() => setListed(rows.slice(0, MOST_AT_ONCE))}>
            Confirm…
          </button>
        </div>
      )}
      {listed && <ConfirmDialog rows={listed} onClose={() => setListed(undefined)} />}
    </>
  );
}
