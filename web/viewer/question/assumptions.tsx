// Confirming many assumptions at once. One is overruled by answering its question otherwise.
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { counted } from "../../../lib/model/text/text.ts";
import type { BatchResult, ListResponse, Row } from "../../../lib/server/protocol.ts";
import { Line } from "../../text.tsx";
import { draftsIn, hasContent } from "./drafts.ts";
import { KEYS, useKeys } from "../keys.ts";
import { Button, closeDialog, Dialog, Keys, Problem } from "../parts.tsx";
import { currentRoute, go, queryOf } from "../client/route.ts";
import { act, type Trouble, useLoaded } from "../client/server.ts";
import { rowKey } from "../list/steady_rows.ts";
import { confirmDone } from "../toast.tsx";

/** The most replies that one request may hold. */
const MOST_AT_ONCE = 100;

/** A sign that the person may not agree with the assumption. Such a row starts unticked. */
function reasonToLook({ id, repo, replaces = [], assumed, lastWord }: Row): string | undefined {
  const drafts = draftsIn(repo);
  const draft = drafts.read(id);
  const hasDraft = hasContent({ ...draft, choice: draft.choice === assumed ? "" : draft.choice }) ||
    replaces.some((earlierId) => hasContent(drafts.read(earlierId)));
  if (hasDraft) return "You have a draft for this";
  if (lastWord === undefined) return undefined;
  return lastWord === "person" ? "Asked back, with no reply yet" : "The agent has replied to a comment";
}

/** Sends one request for each repository, and gives the replies as one. */
async function confirmRows(rows: Row[]): Promise<BatchResult> {
  const all: BatchResult = { id: "", results: [] };
  for (const repo of new Set(rows.map((row) => row.repo))) {
    const replies = rows.filter((row) => row.repo === repo)
      .map(({ id, assumed }) => ({ id, choice: assumed, note: "", saw: [] }));
    const done = await act<BatchResult>("replies", { replies }, { repo });
    for (const { id, accepted } of done.results) if (accepted) draftsIn(repo).write(id, undefined);
    all.results.push(...done.results);
    all.unpublishedBecause ??= done.unpublishedBecause;
  }
  return all;
}

function ConfirmDialog({ onClose }: { onClose(): void }): VNode {
  const { repo, branch, user, to } = currentRoute();
  const query = queryOf({ view: "assumed", repo, branch, user, to, limit: MOST_AT_ONCE });
  const { value: inbox, trouble } = useLoaded<ListResponse>(`inbox${query}`);
  // The rows stay as they were first listed, so none moves and none is confirmed unseen.
  const first = useRef(inbox);
  first.current ??= inbox;
  const [ticks, setTicks] = useState<Record<string, boolean>>({});
  const [isSaving, setSaving] = useState(false);
  const [problem, setProblem] = useState<string | Trouble>();

  const lines = (first.current?.rows ?? []).map((row) => {
    const latest = inbox!.rows.find((each) => rowKey(each) === rowKey(row));
    const isReadOnly = inbox!.repositories?.some(({ name, isReadOnly }) => name === row.repo && isReadOnly);
    const obstacle = latest === undefined ? "No longer assumed" : isReadOnly ? "Read-only" : undefined;
    const remark = obstacle ?? reasonToLook(latest!);
    return { row, remark, obstacle, isTicked: !obstacle && (ticks[rowKey(row)] ?? !remark) };
  });
  const ticked = lines.filter(({ isTicked }) => isTicked).map(({ row }) => row);
  const unlisted = (first.current?.total ?? 0) - lines.length;

  const confirm = async () => {
    setSaving(true);
    try {
      const done = await confirmRows(ticked);
      const confirmed = done.results.filter(({ accepted }) => accepted).length;
      const failures = done.results.filter(({ accepted }) => !accepted).map(({ id, refusal }) => {
        const { title } = ticked.find((row) => row.id === id)!;
        return `“${title}”: ${refusal ?? "Someone overruled it first. Yours is kept as a conflict."}`;
      });
      const summary = `Confirmed ${counted(confirmed, "assumption")}`;
      confirmDone(summary, done);
      if (failures.length > 0) setProblem([`${summary}, but not:`, ...failures].join("\n"));
      else closeDialog();
      go({ id: undefined }, { replace: true });
    } catch (failure) {
      setProblem(failure as Trouble);
    }
    setSaving(false);
  };

  return (
    <Dialog title="Confirm assumptions" onClose={onClose}>
      <p>
        Each becomes your answer, and makes no work for the agent. Untick any that you would rather look into.
        {unlisted > 0 && (
          <b>{` These are the first ${lines.length}. Confirm again for the other ${unlisted}.`}</b>
        )}
      </p>
      <div class="options checklist">
        {lines.map(({ row, remark, obstacle, isTicked }) => (
          <label key={rowKey(row)} class="option">
            <input
              type="checkbox"
              checked={isTicked}
              disabled={obstacle !== undefined}
              onChange={() => setTicks({ ...ticks, [rowKey(row)]: !isTicked })}
            />
            <span class="wording" dir="auto">
              <span>
                <Line text={row.title} />
              </span>
              <span class="description">
                {remark && <span class="tag">{`${remark} · `}</span>}
                <Line text={row.excerpt} />
              </span>
            </span>
          </label>
        ))}
      </div>
      <Problem problem={problem ?? trouble} />
      <div class="actions">
        <button type="button" class="button apart" onClick={closeDialog}>Close</button>
        <button
          type="button"
          class="button primary"
          disabled={isSaving || ticked.length === 0}
          onClick={confirm}
        >
          {isSaving ? "Saving…" : `Confirm ${ticked.length}`} <Keys>{KEYS.submit}</Keys>
        </button>
      </div>
    </Dialog>
  );
}

export function ConfirmAssumptions({ hasRows }: { hasRows: boolean }): VNode {
  const [isOpen, setOpen] = useState(false);
  const open = () => setOpen(true);
  useKeys((shortcut) => shortcut === "confirmAll" && hasRows && open);
  return (
    <>
      {hasRows && (
        <div class="list-actions">
          <span class="quiet">Agents went on with these.</span>
          <Button onClick={open}>
            Confirm… <Keys>{KEYS.confirmAll}</Keys>
          </Button>
        </div>
      )}
      {isOpen && <ConfirmDialog onClose={() => setOpen(false)} />}
    </>
  );
}
