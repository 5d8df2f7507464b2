// A printable key only ever types. Outside a field, it is sent to the field that the person is working on.

/** The controls that Space operates. A radio button that is already chosen has nothing left to do. */
const SPACE_CONTROLS = "button, summary, select, [type=checkbox], [type=radio]:not(:checked)";
/** Keys that type nothing have names, such as "Tab" and "F5". */
const NAMED_KEY = /^[A-Z]\w+$/;
/** These have names too, but belong to typing. "Dead" starts an accent, and "Process" goes to an input method. */
const TYPING_KEYS = ["Backspace", "Dead", "Process"];

export function isTextField(element: Element): boolean {
  return element.matches("textarea, input:not([type=radio], [type=checkbox])");
}

/** Whether Ctrl or Command is held. Windows reports AltGr, which types letters, as Ctrl with Alt. */
export function isChord(event: KeyboardEvent): boolean {
  return (event.ctrlKey || event.metaKey) && !event.altKey;
}

export function isPrintable(event: KeyboardEvent): boolean {
  // A browser that fills in a form sends key events without a key.
  return Boolean(event.key) && !NAMED_KEY.test(event.key) && !isChord(event);
}

export function focusAtEnd(field: HTMLTextAreaElement): void {
  field.focus();
  field.setSelectionRange(field.value.length, field.value.length);
}

/** Moves the focus to `field` while the key is still going down, so that the browser itself types it there. */
export function redirectTyping(event: KeyboardEvent, field: HTMLTextAreaElement | null | undefined): void {
  const target = event.target as Element;
  if (!field || isTextField(target)) return;
  // No text starts with a space, so until there is some, Space can scroll as it does on any page.
  if (event.key === " " && (target.matches(SPACE_CONTROLS) || field.value === "")) return;
  const isPaste = isChord(event) && event.key === "v";
  if (isPrintable(event) || isPaste || TYPING_KEYS.includes(event.key)) focusAtEnd(field);
}
