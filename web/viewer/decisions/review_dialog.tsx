// The Review list: the decisions that need a look, of which a person keeps, ratifies or retires many at once.
import type { VNode } from "preact";
import type { ReviewRow } from "../../../lib/server/protocol.ts";
import type { RequestError } from "../client/requests.ts";
import {
  Button,
  closeDialog,
  Dialog,
  InlineText,
  personalKey,
  Problem,
  showSavedToast,
  useAction,
  useDraft,
  useRef,
  useState,
} from "../core.ts";
import { amend } from "./amend.ts";
import { DecisionSummary } from "./decision_summary.tsx";

/** The most decisions that one request may hold. */
const MAX_AT_ONCE = 100;

const keyOf = ({ repo, id }: ReviewRow): string => `${repo} ${id}`;

/** Returns why a row cannot be ticked. Nobody may keep or retire a decision in other words than they were shown. */
function obstacleTo(row: ReviewRow, latest: readonly ReviewRow[]): string | undefined {
  const now = latest.find((each) => keyOf(each) === keyOf(row));
  if (now === undefined) return "Dealt with";
  if (JSON.stringify(now) !== JSON.stringify(row)) return "Changed: open this list again";
  return row.isReadOnly ? "Read-only" : undefined;
}

/** Keeping an unconfirmed decision ratifies it, so the button says how many it will. */
function keepLabel(rows: readonly ReviewRow[]): string {
  const unconfirmed = rows.filter(({ status }) => status === "unconfirmed").length;
  if (unconfirmed === 0) return `Keep ${rows.length}`;
  return unconfirmed === rows.length
    ? `Ratify ${unconfirmed}`
    : `Keep ${rows.length - unconfirmed}, ratify ${unconfirmed}`;
}

interface ReviewDialogProps {
  /** The list as it is now. It is undefined while it loads. */
  latest: ReviewRow[] | undefined;
  error: RequestError | undefined;
  onClose(): void;
}

export function ReviewDialog({ latest, error, onClose }: ReviewDialogProps): VNode {
  // The rows stay as they were first listed, so none moves and none is dealt with unseen.
  const firstLoaded = useRef(latest);
  firstLoaded.current ??= latest;
  const [tickedKeys, setTickedKeys] = useState<readonly string[]>([]);
  const [note = "", setNote] = useDraft<string>(personalKey("review note"));
  const [refusal, setRefusal] = useState<string>();
  const { isSaving, problem, run } = useAction();

  const rows = firstLoaded.current?.slice(0, MAX_AT_ONCE) ?? [];
  const unlisted = (firstLoaded.current?.length ?? 0) - rows.length;
  const available = rows.filter((row) => obstacleTo(row, latest!) === undefined);
  const ticked = available.filter((row) => tickedKeys.includes(keyOf(row)));
  const isAllTicked = ticked.length > 0 && ticked.length === available.length;

  function toggle(key: string): void {
    setTickedKeys(
      tickedKeys.includes(key) ? tickedKeys.filter((each) => each !== key) : [...tickedKeys, key],
    );
  }

  async function apply(action: "keep" | "retire"): Promise<void> {
    const failures: string[] = [];
    for (const repo of new Set(ticked.map((row) => row.repo))) {
      const inRepo = ticked.filter((row) => row.repo === repo);
      const requests = inRepo.map(({ decisionId, saw }) => ({ id: decisionId, action, note, saw }));
      const { refusals, saved } = await amend(requests, repo);
      failures.push(...refusals.flatMap((why, index) => why ? `“${inRepo[index]!.title}”: ${why}` : []));
      showSavedToast(`${action === "keep" ? "Kept" : "Retired"} ${ticked.length - failures.length}`, saved);
    }
    setRefusal(failures.length === 0 ? undefined : ["Not saved:", ...failures].join("\n"));
    if (failures.length > 0) return;
    setTickedKeys([]);
    setNote(undefined);
    if (isAllTicked) closeDialog();
  }

  const actionButton = (action: "keep" | "retire", label: string) => (
    <button
      type="button"
      class="button"
      disabled={isSaving || ticked.length === 0}
      onClick={() => run(() => apply(action))}
    >
      {label}
    </button>
  );

  return (
    <Dialog title="Review decisions" onClose={onClose}>
      <p>
        {latest && rows.length === 0
          ? "No decision needs a look."
          : "One that you keep comes back only if something changes. One that you retire stays on record."}
        {unlisted > 0 && (
          <b>{` These are the first ${rows.length}. Review again for the other ${unlisted}.`}</b>
        )}
      </p>
      {rows.length > 0 && (
        <div class="review">
          <div class="options checklist">
            {rows.map((row) => {
              const obstacle = obstacleTo(row, latest!);
              return (
                <label key={keyOf(row)} class="option">
                  <input
                    type="checkbox"
                    checked={ticked.includes(row)}
                    disabled={obstacle !== undefined}
                    onChange={() => toggle(keyOf(row))}
                  />
                  <span class="wording">
                    <span dir="auto">
                      <InlineText text={row.title} />
                    </span>
                    <DecisionSummary row={row} />
                    <span class="tag" dir="auto">
                      {[obstacle, row.repo, ...row.reasons].filter(Boolean).join(" · ")}
                    </span>
                  </span>
                </label>
              );
            })}
          </div>
          <Button isPlain onClick={() => setTickedKeys(isAllTicked ? [] : available.map(keyOf))}>
            {isAllTicked ? "Tick none" : "Tick all"}
          </Button>
          <textarea
            dir="auto"
            aria-label="Note"
            placeholder="A note on each, if you like"
            value={note}
            onInput={(event) => setNote(event.currentTarget.value || undefined)}
          />
        </div>
      )}
      <Problem problem={problem ?? refusal ?? error} />
      <div class="actions">
        <button type="button" class="button apart" onClick={closeDialog}>Close</button>
        {rows.length > 0 && actionButton("retire", `Retire ${ticked.length}`)}
        {rows.length > 0 && actionButton("keep", keepLabel(ticked))}
      </div>
    </Dialog>
  );
}
