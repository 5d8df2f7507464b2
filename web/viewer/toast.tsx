// A passing word on what was just done.
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { ActionResult } from "../../lib/server/protocol.ts";

const SHOWN_MS = 4000;

let show: ((toast: { text: string }) => void) | undefined;

export function say(text: string): void {
  show?.({ text });
}

export function confirmDone(what: string, { unpublishedBecause }: ActionResult): void {
  say(unpublishedBecause === undefined ? what : `${what}, but not published yet`);
}

export function Toast(): VNode {
  const [toast, setToast] = useState<{ text: string } | undefined>(undefined);
  show = setToast;
  useEffect(() => {
    const timer = setTimeout(() => setToast(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [toast]);
  return <div class="toast" role="status">{toast && <p>{toast.text}</p>}</div>;
}
