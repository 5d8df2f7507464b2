// The bar above the list of assumptions, with the button that opens the dialog for confirming many at once.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { currentRoute } from "../client/route.ts";
import { Button, KeyHint } from "../components/button.tsx";
import { Dialog } from "../components/dialog.tsx";
import { KEYS, useKeys } from "../keys.ts";
import { ConfirmForm } from "../triage/lazy.ts";

export function ConfirmAssumptions({ hasRows }: { hasRows: boolean }): VNode {
  const [isOpen, setOpen] = useState(false);
  const open = () => setOpen(true);
  useKeys((shortcut) => shortcut === "actOnMany" && hasRows && open);
  return (
    <>
      {hasRows && (
        <div class="list-actions">
          <span class="quiet">Agents went on with these.</span>
          <Button onClick={open}>
            Confirm… <KeyHint>{KEYS.actOnMany}</KeyHint>
          </Button>
        </div>
      )}
      {isOpen && (
        <Dialog title="Confirm assumptions" onClose={() => setOpen(false)}>
          <ConfirmForm route={currentRoute()} />
        </Dialog>
      )}
    </>
  );
}
