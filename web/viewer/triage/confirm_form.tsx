// Lets a person confirm many assumptions at once. An assumption is an option with which an agent went on working,
// without waiting for an answer. To overrule one, the person answers its question differently.
import type { VNode } from "preact";
import { counted } from "../../../lib/model/text/text.ts";
import type { BatchResult, ListResponse, Row } from "../../../lib/server/protocol.ts";
import type { RequestError } from "../client/requests.ts";
import type { Route } from "../client/route.ts";
import {
  closeDialog,
  draftsIn,
  hasContent,
  InlineText,
  KeyHint,
  KEYS,
  LIST_PATH,
  navigate,
  postAction,
  Problem,
  queryOf,
  rowKey,
  showSavedToast,
  useRef,
  useResponse,
  useState,
} from "../core.ts";

/** The most replies that one request may hold. */
const MAX_AT_ONCE = 100;

/** Returns a sign that the person may not agree with an assumption. A row that has one starts unticked. */
function reasonToLook({ id, repo, replaces = [], assumed, lastWord }: Row): string | undefined {
  const drafts = draftsIn(repo);
  const draft = drafts.read(id);
  const hasDraft = hasContent({ ...draft, choice: draft.choice === assumed ? "" : draft.choice }) ||
    replaces.some((earlierId) => hasContent(drafts.read(earlierId)));
  if (hasDraft) return "You have a draft for this";
  if (lastWord === undefined) return undefined;
  return lastWord === "person" ? "Asked back, with no reply yet" : "The agent has replied to a comment";
}

/** Returns why a row cannot be confirmed. `latest` is undefined if the row has left the list. */
function obstacleTo(latest: Row | undefined, list: ListResponse): string | undefined {
  if (latest === undefined) return "No longer assumed";
  const isReadOnly = list.repositories?.some(({ name, isReadOnly }) => name === latest.repo && isReadOnly);
  return isReadOnly ? "Read-only" : undefined;
}

/** Sends one request for each repository, and combines the results. */
async function confirmRows(rows: Row[]): Promise<BatchResult> {
  const all: BatchResult = { id: "", results: [] };
  for (const repo of new Set(rows.map((row) => row.repo))) {
    const replies = rows.filter((row) => row.repo === repo)
      .map(({ id, assumed }) => ({ id, choice: assumed, note: "", saw: [] }));
    const done = await postAction<BatchResult>("replies", { replies }, { repo });
    for (const { id, accepted } of done.results) if (accepted) draftsIn(repo).write(id, undefined);
    all.results.push(...done.results);
    all.unpublishedBecause ??= done.unpublishedBecause;
  }
  return all;
}

export function ConfirmForm({ route }: { route: Route }): VNode {
  const { repo, branch, user, to } = route;
  const query = queryOf({ view: "assumed", repo, branch, user, to, limit: MAX_AT_ONCE });
  const { value: list, error } = useResponse<ListResponse>(LIST_PATH + query);
  // The rows stay as they were first listed, so none moves and none is confirmed unseen.
  const firstLoaded = useRef(list);
  firstLoaded.current ??= list;
  const [ticks, setTicks] = useState<Record<string, boolean>>({});
  const [isSaving, setSaving] = useState(false);
  const [problem, setProblem] = useState<string | RequestError>();

  const lines = (firstLoaded.current?.rows ?? []).map((row) => {
    const latest = list!.rows.find((each) => rowKey(each) === rowKey(row));
    const obstacle = obstacleTo(latest, list!);
    const remark = obstacle ?? reasonToLook(latest!);
    return { row, remark, obstacle, isTicked: !obstacle && (ticks[rowKey(row)] ?? !remark) };
  });
  const ticked = lines.filter(({ isTicked }) => isTicked).map(({ row }) => row);
  const unlisted = (firstLoaded.current?.total ?? 0) - lines.length;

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
      showSavedToast(summary, done);
      if (failures.length > 0) setProblem([`${summary}, but not:`, ...failures].join("\n"));
      else closeDialog();
      navigate({ id: undefined }, { replace: true });
    } catch (failure) {
      setProblem(failure as RequestError);
    }
    setSaving(false);
  };

  return (
    <>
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
                <InlineText text={row.title} />
              </span>
              <span class="description">
                {remark && <span class="tag">{`${remark} · `}</span>}
                <InlineText text={row.excerpt} />
              </span>
            </span>
          </label>
        ))}
      </div>
      <Problem problem={problem ?? error} />
      <div class="actions">
        <button type="button" class="button apart" onClick={closeDialog}>Close</button>
        <button
          type="button"
          class="button primary"
          disabled={isSaving || ticked.length === 0}
          onClick={confirm}
        >
          {isSaving ? "Saving…" : `Confirm ${ticked.length}`} <KeyHint>{KEYS.submit}</KeyHint>
        </button>
      </div>
    </>
  );
}
