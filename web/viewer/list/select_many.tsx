// The button that opens the dialog for handing over or withdrawing many questions.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Button, KeyHint } from "../components/button.tsx";
import { Dialog } from "../components/dialog.tsx";
import { KEYS, useKeys } from "../keys.ts";
import { TriageForm } from "../triage/lazy.ts";

interface SelectManyProps {
  /** Whether the list has an open question that the person may change. */
  isOffered: boolean;
  /** False in the list of assumptions, where the same keys confirm them. */
  hasShortcut: boolean;
  /** Called when questions have been handed over or withdrawn. */
  onSaved(): void;
}

export function SelectMany({ isOffered, hasShortcut, onSaved }: SelectManyProps): VNode {
  const [isOpen, setOpen] = useState(false);
  const open = () => setOpen(true);
  useKeys((shortcut) => shortcut === "actOnMany" && isOffered && hasShortcut && open);
  return (
    <>
      {/* This is below the rows, so that none of them moves when it appears. */}
      {isOffered && (
        <div class="list-actions select-many">
          <span class="quiet">Hand over or withdraw many</span>
          <Button onClick={open}>Select… {hasShortcut && <KeyHint>{KEYS.actOnMany}</KeyHint>}</Button>
        </div>
      )}
      {/* The dialog opens before its form has loaded, so that no key reaches the question behind it. */}
      {isOpen && (
        <Dialog title="Hand over or withdraw" onClose={() => setOpen(false)}>
          <TriageForm onSaved={onSaved} />
        </Dialog>
      )}
    </>
  );
}
