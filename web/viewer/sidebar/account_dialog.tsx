// The dialog that shows who is signed in to a team server, and lets them sign out.
import type { VNode } from "preact";
import { forge, postAction, type RequestError } from "../client/requests.ts";
import { closeDialog, Dialog } from "../components/dialog.tsx";
import { showToast } from "../components/toast.tsx";

export function AccountDialog({ person, onClose }: { person: string; onClose(): void }): VNode {
  const signOut = () => postAction("sign-out", {}).catch((error: RequestError) => showToast(error.message));
  return (
    <Dialog title={`Signed in as ${person}`} onClose={onClose}>
      <p>
        Your answers carry this name.{forge === undefined &&
          " After signing out, you need a new invitation to come back."}
      </p>
      <div class="actions">
        <button type="button" class="button" onClick={closeDialog}>Close</button>
        <button type="button" class="button apart" onClick={signOut}>Sign out</button>
      </div>
    </Dialog>
  );
}
