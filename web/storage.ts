// Stores settings and drafts in the browser. If its storage is blocked or full, values last as long as the page.
//
// A draft is stored twice: in sessionStorage for this tab, and in localStorage as the latest from any tab. Two tabs
// can thus hold different drafts, and a new tab continues with the latest.
import { useState } from "preact/hooks";

type Area = "localStorage" | "sessionStorage";

/** The values that could not be written to the browser's storage. */
const unsaved = new Map<string, unknown>();

function read<T>(area: Area, key: string): T | undefined {
  if (unsaved.has(area + key)) return unsaved.get(area + key) as T | undefined;
  try {
    const text = globalThis[area].getItem(`idd ${key}`);
    return text === null ? undefined : JSON.parse(text);
  } catch {
    return undefined;
  }
}

function write(area: Area, key: string, value: unknown): void {
  try {
    if (value === undefined) globalThis[area].removeItem(`idd ${key}`);
    else globalThis[area].setItem(`idd ${key}`, JSON.stringify(value));
    unsaved.delete(area + key);
  } catch {
    unsaved.set(area + key, value);
  }
}

export function loadStored<T>(key: string): T | undefined {
  return read<T>("localStorage", key) ?? undefined;
}

/** Stores a value for all tabs. Undefined removes it. */
export function saveStored(key: string, value: unknown): void {
  write("localStorage", key, value);
}

/** Returns this tab's draft or, until it has written one, the latest from any tab. */
export function loadDraft<T>(key: string): T | undefined {
  const ofThisTab = read<T | null>("sessionStorage", key);
  if (ofThisTab === undefined) return loadStored<T>(key);
  return ofThisTab ?? undefined;
}

/** Stores a draft. Undefined removes it, but never removes a different draft that another tab has written. */
export function saveDraft(key: string, value: unknown): void {
  const isAnotherTabs = loadStored(key) !== undefined &&
    JSON.stringify(loadStored(key)) !== JSON.stringify(loadDraft(key));
  // Null hides another tab's draft from this one, and leaves it to that tab.
  if (value === undefined && isAnotherTabs) return write("sessionStorage", key, null);
  write("sessionStorage", key, value);
  saveStored(key, value);
}

type StoredState<T> = [value: T | undefined, setValue: (value: T | undefined) => void];

function useStorage<T>(value: T | undefined, save: (value: T | undefined) => void): StoredState<T> {
  const [, redraw] = useState({});
  function setValue(next: T | undefined): void {
    save(next);
    redraw({});
  }
  return [value, setValue];
}

/** Like `useState`, for a value that all tabs share. */
export function useStored<T>(key: string): StoredState<T> {
  return useStorage(loadStored<T>(key), (value) => saveStored(key, value));
}

/** Like `useState`, for a draft. */
export function useDraft<T>(key: string): StoredState<T> {
  return useStorage(loadDraft<T>(key), (value) => saveDraft(key, value));
}
