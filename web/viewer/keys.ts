// The keyboard, as named shortcuts: "j", "g o", "Escape", "submit", "PageDown".
import { useLayoutEffect, useRef } from "preact/hooks";
import { say } from "./toast.tsx";

/** Safari ends a composition just before it sends the Enter that confirmed it. */
const AFTER_COMPOSITION_MS = 150;
const IME_KEY_CODE = 229;
const SEQUENCE_MS = 1500;
/** A pause this long ends a run of typing. */
const TYPING_PAUSE_MS = 1200;

export const SUBMIT_KEYS: string = /Mac|iP/.test(navigator.platform) ? "⌘ ↵" : "Ctrl ↵";

/** Gives the action for a shortcut, if it has one. */
type Bindings = (name: string, target: Element) => (() => unknown) | undefined | false;

let bound: { current: Bindings }[] = [];
let composedAt = -Infinity;
let sequenceAt = -Infinity;
/** When a character that is no shortcut was last typed outside a field. What follows it closely is text too. */
let strayAt = -Infinity;

export function isTextField(element: Element): boolean {
  return element.matches("textarea, input:not([type=radio], [type=checkbox])");
}

/** For a button that saves the field beside it, so that typing can go on if the save fails. */
export function keepFieldFocused(event: MouseEvent): void {
  if (document.activeElement!.matches("textarea")) event.preventDefault();
}

function nameOf(event: KeyboardEvent): string | undefined {
  const { key, timeStamp } = event;
  const isChord = event.ctrlKey || event.metaKey;
  if (event.isComposing || event.keyCode === IME_KEY_CODE || timeStamp - composedAt < AFTER_COMPOSITION_MS) {
    return;
  }
  if (key === "Enter" && isChord) return event.repeat ? undefined : "submit";
  if (key === "Escape") return key;
  if (isChord || key === undefined || isTextField(event.target as Element)) return;
  if (event.altKey) return `Alt ${key}`;
  if (key === " ") return event.shiftKey ? "Shift Space" : "Space";
  if (key.length > 1) return key;
  return Date.now() - sequenceAt < SEQUENCE_MS ? `g ${key.toLowerCase()}` : key.toLowerCase();
}

function actionFor(name: string, target: Element): (() => unknown) | undefined {
  for (const { current } of bound) {
    const action = current(name, target);
    if (action) return action;
  }
  if (name === "g") return () => sequenceAt = Date.now();
}

function onKey(event: KeyboardEvent): void {
  const name = document.querySelector("dialog[open]") === null ? nameOf(event) : undefined;
  if (name === undefined) return;
  if (name === "Escape" || name === "Tab") strayAt = -Infinity;
  const isCharacter = event.key.length === 1 && !event.altKey;
  if (isCharacter) sequenceAt = -Infinity;
  if ((isCharacter || event.key === "Enter") && Date.now() - strayAt < TYPING_PAUSE_MS) {
    event.preventDefault();
    strayAt = Date.now();
    return say("No field has the focus, so that typing did nothing");
  }
  const action = actionFor(name, event.target as Element);
  const isStray = action === undefined && isCharacter && event.key !== " ";
  if (isStray) strayAt = Date.now();
  // Left to the browser, a stray letter would pick from a filter menu that has the focus.
  if (action !== undefined || isStray) event.preventDefault();
  action?.();
}

addEventListener("compositionend", (event) => composedAt = event.timeStamp, true);
addEventListener("pointerdown", () => strayAt = -Infinity, true);
addEventListener("input", () => strayAt = -Infinity, true);
addEventListener("keydown", onKey);

/** With `first`, these come before the page's other shortcuts. */
export function useKeys(bindings: Bindings, { first = false } = {}): void {
  const latest = useRef(bindings);
  latest.current = bindings;
  useLayoutEffect(() => {
    bound = first ? [latest, ...bound] : [...bound, latest];
    return () => void (bound = bound.filter((other) => other !== latest));
  }, []);
}
