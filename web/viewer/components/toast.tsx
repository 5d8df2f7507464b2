// A short message that confirms what the person just did, and disappears by itself.
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { ActionResult } from "../../../lib/server/protocol.ts";

const SHOWN_MS = 4000;

/** Set by the page's one `Toast`. The text is wrapped in an object so that repeating a message restarts its timer. */
let setCurrentToast: ((toast: { text: string }) => void) | undefined;

export function showToast(text: string): void {
  setCurrentToast?.({ text });
}

/** Confirms a change, and says so if it has not reached the remote. */
export function showSavedToast(text: string, { unpublishedBecause }: ActionResult): void {
  showToast(unpublishedBecause === undefined ? text : `${text}, but not published yet`);
}

export function Toast(): VNode {
  const [toast, setToast] = useState<{ text: string } | undefined>(undefined);
  setCurrentToast = setToast;
  useEffect(() => {
    const timer = setTimeout(() => setToast(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [toast]);
  return <div class="toast" role="status">{toast && <p>{toast.text}</p>}</div>;
}
