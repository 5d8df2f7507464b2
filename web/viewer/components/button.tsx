// Buttons, and the hint that shows a button's keyboard shortcut.
import type { ComponentChildren, VNode } from "preact";

/** Shows a shortcut's keys. Screen readers skip it, so that it does not become part of a button's name. */
export function KeyHint({ children }: { children: string }): VNode {
  return <kbd aria-hidden="true">{children}</kbd>;
}

interface ButtonProps {
  /** Drawn without a border, for an action that is rarely wanted. */
  isPlain?: boolean;
  onClick(): void;
  children: ComponentChildren;
}

/** A secondary action. */
export function Button({ isPlain, onClick, children }: ButtonProps): VNode {
  return (
    <button type="button" class={isPlain ? "button plain" : "button"} onClick={onClick}>{children}</button>
  );
}

/** The `onMouseDown` of a button that saves a form. It leaves the focus in the form, so that typing can go on. */
export function keepFocus(event: MouseEvent): void {
  event.preventDefault();
}
