// The form in which a person rules on a plugin's record, for example by accepting or rejecting a ledger entry.
// The plugin supplies the choices, and stops supplying them once anybody has ruled.
import type { VNode } from "preact";
import type { ItemDetail, RecordPage } from "../../../lib/server/protocol.ts";
import {
  Button,
  keepFocus,
  loadDraft,
  personalKey,
  postAction,
  Problem,
  showSavedToast,
  showToast,
  textAfterSent,
  useAction,
  useDraft,
  useRef,
} from "../core.ts";

interface RulingFormProps {
  item: ItemDetail;
  /** The labels of the possible rulings, by key. */
  choices: RecordPage["choices"];
}

export function RulingForm({ item, choices }: RulingFormProps): VNode | null {
  const { id, repo } = item;
  // Two repositories may each have a record with this id.
  const draftKey = personalKey(repo === undefined ? `ruling ${id}` : `ruling ${id} ${repo}`);
  const [note = "", setNote] = useDraft<string>(draftKey);
  const { isSaving, problem, run } = useAction();
  // Only the person closes the form. If somebody else rules first, the field stays, with its text and the focus.
  const isOpen = useRef(false);
  isOpen.current ||= choices !== undefined || note !== "";
  if (!isOpen.current) return null;

  function close(): void {
    isOpen.current = false;
    setNote(undefined);
  }

  async function rule(choice: string): Promise<void> {
    const done = await postAction("rule", { id, choice, note });
    const unsent = textAfterSent(loadDraft<string>(draftKey) ?? "", note);
    if (unsent === "") close();
    else setNote(unsent);
    if (done.accepted) showSavedToast("Recorded", done);
    else showToast("Somebody else ruled first. See Conflicts.");
  }

  const isRuledOn = choices === undefined && !isSaving;
  return (
    <div class="ruling">
      <textarea
        dir="auto"
        aria-label="Note"
        placeholder="A note for the agents, if you like"
        value={note}
        onInput={(event) => setNote(event.currentTarget.value || undefined)}
      />
      {isRuledOn && (
        <p class="callout">This has been ruled on. {note && "The note above has not been sent."}</p>
      )}
      <div class="actions">
        {isRuledOn && <Button onClick={close}>{note ? "Discard mine" : "Close"}</Button>}
        {Object.entries(choices ?? {}).map(([key, label], index) => (
          <button
            key={key}
            type="button"
            class={index === 0 ? "button primary" : "button"}
            aria-disabled={isSaving}
            onMouseDown={keepFocus}
            onClick={() => run(() => rule(key))}
          >
            {label}
          </button>
        ))}
      </div>
      <Problem problem={problem} />
    </div>
  );
}
