// The dialog that lists the keyboard shortcuts.
import type { VNode } from "preact";
import { closeDialog, Dialog } from "../components/dialog.tsx";
import { KEYS } from "../keys.ts";

/** What each shortcut does, and its keys. */
const SHORTCUTS = {
  "Next or previous item": [KEYS.nextItem, KEYS.previousItem],
  "Choose an option": [KEYS.down, KEYS.up],
  "Tick one of several options": ["Space"],
  "Submit": [KEYS.submit],
  "Ask back, hand over, withdraw": ["Tab", "↵"],
  "Change an answer": [KEYS.change],
  "Select many, or confirm assumptions": [KEYS.actOnMany],
  "Scroll": ["PgDn", "PgUp"],
  "Next or previous view": [KEYS.nextView, KEYS.previousView],
  "Search": [KEYS.search],
  "Leave a field, clear the search": [KEYS.escape],
};

export function ShortcutsDialog({ onClose }: { onClose(): void }): VNode {
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <p>Letters are never shortcuts. Whatever you type goes into the note.</p>
      <dl class="shortcuts">
        {Object.entries(SHORTCUTS).map(([action, keys]) => (
          <div key={action}>
            <dt>{action}</dt>
            <dd>{keys.map((key, index) => <kbd key={index}>{key}</kbd>)}</dd>
          </div>
        ))}
      </dl>
      <div class="actions">
        <button type="button" class="button apart" onClick={closeDialog}>Close</button>
      </div>
    </Dialog>
  );
}
