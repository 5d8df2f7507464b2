// The form in which a person ticks open questions of the current list, and hands them over or withdraws them.
import type { VNode } from "preact";
import { counted } from "../../../lib/model/text/text.ts";
import type { TriageAction } from "../../../lib/questions/triage.ts";
import type { ItemDetail, ListResponse, Row } from "../../../lib/server/protocol.ts";
import {
  Button,
  closeDialog,
  currentRoute,
  isRowSelected,
  KeyHint,
  KEYS,
  LIST_PATH,
  navigate,
  personalKey,
  Problem,
  queryOf,
  rowKey,
  showSavedToast,
  useDraft,
  useRef,
  useResponse,
  useState,
} from "../core.ts";
import { Checklist, type Line } from "./checklist.tsx";
import { sendTriage, type TriageOutcome } from "./send_triage.ts";

/** The most questions that one request may hold. */
const MAX_AT_ONCE = 100;
/** More rows are loaded than are shown, so that a newer question pushes no shown one over the limit. */
const ROWS_LOADED = 2 * MAX_AT_ONCE;

const ACTIONS = {
  handOver: { label: "Hand over", done: "Handed over", field: "Comment" },
  withdraw: { label: "Withdraw", done: "Withdrew", field: "Reason, for the agents" },
};
type Kind = keyof typeof ACTIONS;

/** It outlasts the dialog, so that a person can close that, read a question, and go on. */
interface TriageDraft {
  /** The keys of the ticked rows. A reworded question has a new id, so it is never ticked unseen. */
  ticked: string[];
  kind: Kind;
  to: string;
  /** Each action has a text of its own, so that a comment is never sent as a reason. */
  texts: Record<Kind, string>;
  /** When it was first sent. The same words with the same time are one comment, so a second try adds none. */
  at?: string;
}

const EMPTY: TriageDraft = { ticked: [], kind: "handOver", to: "", texts: { handOver: "", withdraw: "" } };

function lineOf(first: Row, { rows, repositories }: ListResponse, ticked: string[]): Line {
  const key = rowKey(first);
  const row = rows.find((each) => rowKey(each) === key && each.state === "open");
  if (row === undefined) {
    const isReworded = rows.some(({ repo, replaces }) => repo === first.repo && replaces?.includes(first.id));
    return { key, row: first, isTicked: false, obstacle: isReworded ? "Reworded" : "No longer in this list" };
  }
  const isReadOnly = repositories?.some(({ name, isReadOnly }) => name === row.repo && isReadOnly);
  if (isReadOnly) return { key, row, isTicked: false, obstacle: "Read-only" };
  return { key, row, isTicked: ticked.includes(key) };
}

function submitLabel({ kind, to }: TriageDraft, count: number): string {
  const recipient = kind === "handOver" && to.trim() !== "" ? ` to ${to.trim()}` : "";
  return `${ACTIONS[kind].label} ${count}${recipient}`;
}

/** Says what was not done. Questions that failed for the same reason share a line. */
function failureReport({ failures }: TriageOutcome): string[] {
  return [...new Set(failures.map(({ reason }) => reason))].map((reason) => {
    const rows = failures.filter((each) => each.reason === reason).map(({ row }) => row);
    const subject = rows.length > 3
      ? counted(rows.length, "question")
      : rows.map(({ title }) => `“${title}”`).join(", ");
    return `${subject}: ${reason}`;
  });
}

/** Suggests the people who can answer in a question's repository. */
function PeopleList({ row }: { row: Row | undefined }): VNode {
  const { value } = useResponse<ItemDetail>(row && `item${queryOf({ id: row.id, repo: row.repo })}`);
  return (
    <datalist id="triage-people">{value?.people?.map((name) => <option key={name} value={name} />)}</datalist>
  );
}

export function TriageForm({ onSaved }: { onSaved(): void }): VNode {
  const { view = "open", repo, branch, user, to, search } = useRef(currentRoute()).current;
  const query = queryOf({ view, repo, branch, user, to, search, limit: ROWS_LOADED });
  const { value: list, error } = useResponse<ListResponse>(LIST_PATH + query);
  const [draft = EMPTY, setDraft] = useDraft<TriageDraft>(personalKey("triage"));
  const [isSaving, setSaving] = useState(false);
  const [problem, setProblem] = useState<string>();
  // The rows stay as they were first listed, so none moves and none is acted on unseen.
  const firstRows = useRef<Row[] | undefined>(undefined);
  firstRows.current ??= list?.rows.filter(({ state }) => state === "open");
  if (list === undefined) return error ? <Problem problem={error} /> : <p>Loading…</p>;

  const lines = firstRows.current!.slice(0, MAX_AT_ONCE).map((row) => lineOf(row, list, draft.ticked));
  const available = lines.filter(({ obstacle }) => obstacle === undefined);
  const tickedRows = lines.filter(({ isTicked }) => isTicked).map(({ row }) => row);
  const isAllTicked = tickedRows.length === available.length;
  const { kind } = draft;

  function edit(changes: Partial<TriageDraft>): void {
    if (isSaving) return;
    setDraft({ ...draft, ...changes });
    setProblem(undefined);
  }

  function tick(changed: Line[], isTicked: boolean): void {
    const ticked = available.filter((line) => changed.includes(line) ? isTicked : line.isTicked);
    edit({ ticked: ticked.map(({ key }) => key) });
  }

  async function submit(): Promise<void> {
    if (isSaving) return;
    if (tickedRows.length === 0) return setProblem("Tick a question first.");
    if (kind === "handOver" && draft.to.trim() === "") {
      document.getElementById("triage-to")!.focus();
      return setProblem("Say to whom.");
    }
    const { at = new Date().toISOString() } = draft;
    edit({ at });
    setSaving(true);
    const text = draft.texts[kind];
    const action: TriageAction = kind === "handOver"
      ? { kind, to: draft.to, text, at }
      : { kind, note: text };
    const outcome = await sendTriage(tickedRows, action);
    setSaving(false);

    const { done, failures, unpublishedBecause } = outcome;
    const summary = `${ACTIONS[kind].done} ${counted(done.length, "question")}`;
    if (done.length > 0) {
      showSavedToast(summary, { id: "", unpublishedBecause });
      onSaved();
    }
    if (failures.length > 0) {
      setDraft({ ...draft, at, ticked: failures.map(({ row }) => rowKey(row)) });
      setProblem(
        [done.length > 0 ? `${summary}, but not:` : "Not done:", ...failureReport(outcome)].join("\n"),
      );
    } else {
      setDraft(undefined);
      closeDialog();
    }
    // The question behind the dialog has been dealt with, so the page goes on to the first that is left.
    if (done.some((row) => isRowSelected(row, currentRoute()))) {
      navigate({ id: undefined }, { replace: true });
    }
  }

  return (
    <div class="triage">
      <div class="actions">
        <span role="status">
          {tickedRows.length} of {firstRows.current!.length > MAX_AT_ONCE && "the first "}
          {lines.length} selected
        </span>
        <Button onClick={() => tick(available, !isAllTicked)}>Select {isAllTicked ? "none" : "all"}</Button>
      </div>
      <Checklist lines={lines} withRepo={new Set(lines.map(({ row }) => row.repo)).size > 1} onTick={tick} />
      <div class="options" role="radiogroup" aria-label="Action">
        {(Object.keys(ACTIONS) as Kind[]).map((each) => (
          <label key={each} class={each === kind ? "option chosen" : "option"}>
            <input
              type="radio"
              name="triage"
              checked={each === kind}
              onChange={() =>
                edit({ kind: each })}
            />
            {ACTIONS[each].label}
          </label>
        ))}
      </div>
      {kind === "handOver"
        ? (
          <>
            <label class="field-label" for="triage-to">To</label>
            <input
              id="triage-to"
              class="field"
              list="triage-people"
              maxLength={100}
              readOnly={isSaving}
              value={draft.to}
              onInput={(event) => edit({ to: event.currentTarget.value })}
            />
            <PeopleList row={tickedRows[0]} />
          </>
        )
        : (
          <p class="history">
            They stay on record, unanswered. Waiting agents learn that no answer is coming.
          </p>
        )}
      <label class="field-label" for="triage-text">
        {ACTIONS[kind].field} <span class="quiet">optional</span>
      </label>
      <textarea
        id="triage-text"
        dir="auto"
        rows={1}
        readOnly={isSaving}
        value={draft.texts[kind]}
        onInput={(event) => edit({ texts: { ...draft.texts, [kind]: event.currentTarget.value } })}
      />
      <Problem problem={problem ?? error} />
      <div class="actions">
        <button type="button" class="button apart" onClick={closeDialog}>Close</button>
        <button type="button" class="button primary" onClick={submit}>
          {isSaving ? "Saving…" : submitLabel(draft, tickedRows.length)} <KeyHint>{KEYS.submit}</KeyHint>
        </button>
      </div>
    </div>
  );
}
