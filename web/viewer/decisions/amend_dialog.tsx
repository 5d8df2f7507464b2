// The dialog in which a person changes, disputes or retires a decision, or sets its files. Only the person closes it:
// if somebody else amends the decision meanwhile, it stays as it is, and says so.
import type { VNode } from "preact";
import type { DecisionDetail } from "../../../lib/server/protocol.ts";
import {
  closeDialog,
  Dialog,
  keepFocus,
  KeyHint,
  KEYS,
  loadDraft,
  personalKey,
  Problem,
  showSavedToast,
  useAction,
  useDraft,
  useRef,
  useState,
} from "../core.ts";
import { amend } from "./amend.ts";

export type DialogAction = "change" | "scope" | "dispute" | "retire";

interface Wording {
  title: string;
  explanation: string;
  /** The label of the field that comes before the note, if there is one. */
  field?: string;
  notePlaceholder: string;
  submit: string;
  done: string;
}

const WORDING: Record<DialogAction, Wording> = {
  change: {
    title: "Change this decision",
    explanation: "Agents are shown your words from now on. The earlier ones stay on record.",
    field: "The decision",
    notePlaceholder: "A note, if you like",
    submit: "Change decision",
    done: "Changed",
  },
  scope: {
    title: "Files that it governs",
    explanation: "Write one file, folder or glob on each line, from the top of the repository.",
    field: "Files",
    notePlaceholder: "A note, if you like",
    submit: "Set files",
    done: "Files set",
  },
  dispute: {
    title: "Dispute this decision",
    explanation:
      "It stays in force, and is shown with your objection until somebody keeps, changes or retires it.",
    notePlaceholder: "What is wrong with it",
    submit: "Dispute decision",
    done: "Disputed",
  },
  retire: {
    title: "Retire this decision?",
    explanation: "It stays on record, and agents are no longer shown it. You can put it back.",
    notePlaceholder: "Why, if you like",
    submit: "Retire decision",
    done: "Retired",
  },
};

interface AmendDraft {
  text: string;
  note: string;
}

/** The fields start with what the decision says now. A long ADR is cut short here, so it is not offered for editing. */
function initialDraft(
  action: DialogAction,
  { paths = [], answer, title, note = "", tooLong }: DecisionDetail,
): AmendDraft {
  if (action === "scope") return { text: paths.join("\n"), note: "" };
  if (action !== "change") return { text: "", note: "" };
  const words = answer ?? title;
  return { text: tooLong || words.endsWith("…") ? "" : words, note };
}

interface AmendDialogProps {
  action: DialogAction;
  decision: DecisionDetail;
  repo: string | undefined;
  onClose(): void;
}

export function AmendDialog({ action, decision, repo, onClose }: AmendDialogProps): VNode {
  const { title, explanation, field, notePlaceholder, submit, done } = WORDING[action];
  const seen = useRef(decision).current;
  const draftKey = personalKey(`${action} ${seen.id} ${repo}`);
  const [draft = initialDraft(action, seen), setDraft] = useDraft<AmendDraft>(draftKey);
  const [refusal, setRefusal] = useState<string>();
  const { isSaving, problem, run } = useAction();
  const isOvertaken = !isSaving && JSON.stringify(seen) !== JSON.stringify(decision);

  async function send(): Promise<void> {
    const paths = draft.text.split("\n").map((line) => line.trim()).filter(Boolean);
    const fields = { scope: { paths }, change: { text: draft.text }, dispute: {}, retire: {} }[action];
    const { refusals, unmatched, saved } = await amend([{
      id: seen.id,
      action,
      note: draft.note,
      saw: seen.saw,
      ...fields,
    }], repo);
    setRefusal(refusals[0] && `Not saved: ${refusals[0]}. What you typed is kept.`);
    if (refusals[0]) return;
    showSavedToast(unmatched.length === 0 ? done : `${done} (${unmatched.join("; ")})`, saved);
    const hasTypedSince = JSON.stringify(loadDraft(draftKey) ?? draft) !== JSON.stringify(draft);
    if (hasTypedSince) return;
    setDraft(undefined);
    closeDialog();
  }

  function discard(): void {
    setDraft(undefined);
    closeDialog();
  }

  const textField = (member: keyof AmendDraft, label: string, placeholder?: string) => (
    <textarea
      dir="auto"
      aria-label={label}
      placeholder={placeholder ?? label}
      value={draft[member]}
      onInput={(event) => setDraft({ ...draft, [member]: event.currentTarget.value })}
    />
  );

  return (
    <Dialog title={title} onClose={onClose}>
      <p>{explanation}</p>
      <div class="amend">
        {field && textField("text", field)}
        {textField("note", "Note", notePlaceholder)}
      </div>
      <div class="actions">
        <button type="button" class="button apart" onClick={discard}>Discard</button>
        <button
          type="button"
          class="button primary"
          aria-disabled={isSaving}
          onMouseDown={keepFocus}
          onClick={() => run(send)}
        >
          {submit} <KeyHint>{KEYS.submit}</KeyHint>
        </button>
      </div>
      <Problem problem={problem ?? refusal} />
      <div role="status">
        {isOvertaken && (
          <p class="callout">
            This decision has changed since you began. Press Escape to see how; your draft is kept.
          </p>
        )}
      </div>
    </Dialog>
  );
}
