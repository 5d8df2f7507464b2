// Lets `setup --undo` restore a file byte for byte. Undoing removes idd's entries and any container or file that this
// leaves empty, which needs no saved state and works in any clone. But if the user already had an empty file or an
// empty `{}`, that would be removed too. For those cases setup saves a small patch that puts it back.
import { host } from "../../host/mod.ts";

/** Turns a file from which idd's entries were removed back into the original, by replacing one range with `text`. */
export interface UndoPatch {
  /** The SHA-256 of the text that the patch applies to. */
  of: string;
  start: number;
  end: number;
  text: string;
}

/** Patches by the real path of their file. */
export type UndoPatches = Record<string, UndoPatch>;

/** Returns undefined if no patch is needed. An empty file always needs one, or undoing would delete it. */
export function createUndoPatch(original: string, undone: string): UndoPatch | undefined {
  if (original === undone && original !== "") return undefined;
  const shorterLength = Math.min(original.length, undone.length);
  let prefix = 0;
  while (prefix < shorterLength && original[prefix] === undone[prefix]) prefix++;
  let suffix = 0;
  while (suffix < shorterLength - prefix && original.at(-1 - suffix) === undone.at(-1 - suffix)) suffix++;
  const text = original.slice(prefix, original.length - suffix);
  return { of: host.sha256(undone), start: prefix, end: undone.length - suffix, text };
}

/** Ignores the patch if the file has changed since it was made. Returns undefined if the file should be deleted. */
export function applyUndoPatch(undone: string, patch: UndoPatch | undefined): string | undefined {
  if (patch?.of !== host.sha256(undone)) return undone === "" ? undefined : undone;
  return undone.slice(0, patch.start) + patch.text + undone.slice(patch.end);
}
