// The viewer's keyboard. Every shortcut is an arrow, Escape or a chord, so no shortcut can be typed by accident.
import { useLayoutEffect, useRef } from "preact/hooks";
import { focusAtEnd, isChord, isPrintable, isTextField, redirectTyping } from "../typing.ts";

/** Safari ends a composition just before it sends the Enter that confirmed it. */
const AFTER_COMPOSITION_MS = 150;
const IME_KEY_CODE = 229;

const IS_MAC = /Mac|iP/.test(navigator.platform);
const CTRL = IS_MAC ? "⌘" : "Ctrl";
const ALT = IS_MAC ? "⌥" : "Alt";

/** Each shortcut, with its keys as the page shows them. */
export const KEYS = {
  submit: `${CTRL} ↵`,
  actOnMany: `${CTRL} ⇧ ↵`,
  change: `${CTRL} E`,
  search: `${CTRL} K`,
  help: `${CTRL} /`,
  down: "↓",
  up: "↑",
  nextItem: `${ALT} ↓`,
  previousItem: `${ALT} ↑`,
  nextView: `${ALT} ⇧ ↓`,
  previousView: `${ALT} ⇧ ↑`,
  escape: "Esc",
};
type Shortcut = keyof typeof KEYS;

const CHORDS: Record<string, Shortcut> = { "e": "change", "k": "search", "/": "help" };

/** Returns a component's action for a shortcut, or a false value to leave the shortcut to the other components. */
type Bindings = (shortcut: Shortcut, target: HTMLElement) => (() => unknown) | undefined | false;

const activeBindings = new Set<{ current: Bindings }>();
let composedAt = -Infinity;
/** What was typed while the next item was loading. It was meant for that item. */
let typedAhead = "";

function chordOf({ key, code, shiftKey }: KeyboardEvent): Shortcut | undefined {
  if (key === "Enter") return shiftKey ? "actOnMany" : "submit";
  // On a layout without Latin letters, the key's position on the keyboard decides.
  return CHORDS[key > "~" ? code.replace("Key", "").toLowerCase() : key];
}

function arrowOf(event: KeyboardEvent): Shortcut | undefined {
  const target = event.target as Element;
  const isDown = event.key === "ArrowDown";
  // On a Mac, Option with an arrow moves the caret.
  if (target.matches("select") || (isTextField(target) && (IS_MAC || !event.altKey))) return undefined;
  // A key that is held down scrolls, and must not run on into the options.
  if (!event.altKey) {
    if (event.repeat || event.shiftKey) return undefined;
    return isDown ? "down" : "up";
  }
  if (event.shiftKey) return isDown ? "nextView" : "previousView";
  return isDown ? "nextItem" : "previousItem";
}

function shortcutOf(event: KeyboardEvent): Shortcut | undefined {
  const isComposing = event.isComposing || event.keyCode === IME_KEY_CODE ||
    event.timeStamp - composedAt < AFTER_COMPOSITION_MS;
  if (isComposing) return undefined;
  if (isChord(event)) return event.repeat ? undefined : chordOf(event);
  if (event.key === "ArrowDown" || event.key === "ArrowUp") return arrowOf(event);
  return event.key === "Escape" ? "escape" : undefined;
}

/** Returns the field that receives typing: the current question's, or else that of a ruling or a new thought. */
function typingField(): HTMLTextAreaElement | null {
  return document.querySelector(".current [data-typing], .ruling textarea, .thought-box textarea");
}

function onKeyInDialog(event: KeyboardEvent, dialog: Element): void {
  if (shortcutOf(event) === "submit") dialog.querySelector<HTMLElement>(".primary")?.click();
  else redirectTyping(event, dialog.querySelector("textarea"));
}

function onKey(event: KeyboardEvent): void {
  const dialog = document.querySelector("dialog[open]");
  if (dialog !== null) return onKeyInDialog(event, dialog);
  const target = event.target as HTMLElement;
  const shortcut = shortcutOf(event);
  if (shortcut !== undefined) {
    typedAhead = "";
    for (const bindings of activeBindings) {
      const action = bindings.current(shortcut, target);
      if (!action) continue;
      event.preventDefault();
      return void action();
    }
  }
  const itemBeingLeft = document.querySelector(".reading[inert]");
  if (itemBeingLeft === null) return redirectTyping(event, typingField());
  if (isTextField(target) && !itemBeingLeft.contains(target)) return;
  if (event.key === "Backspace") typedAhead = typedAhead.replace(/.$/u, "");
  else if (isPrintable(event)) typedAhead += event.key;
  else return;
  event.preventDefault();
}

/** Puts what was typed while an item was loading into its field. Call this once the item has loaded. */
export function flushTypedAhead(): void {
  const field = typingField();
  if (field !== null && typedAhead !== "") {
    focusAtEnd(field);
    field.value += typedAhead;
    field.dispatchEvent(new Event("input"));
  }
  typedAhead = "";
}

addEventListener("compositionend", (event) => {
  composedAt = event.timeStamp;
}, true);
addEventListener("pointerdown", () => {
  typedAhead = "";
}, true);
addEventListener("keydown", onKey);

/** Binds shortcuts for as long as the component is on the page. */
export function useKeys(bindings: Bindings): void {
  const latest = useRef(bindings);
  latest.current = bindings;
  useLayoutEffect(() => {
    activeBindings.add(latest);
    return () => void activeBindings.delete(latest);
  }, []);
}
