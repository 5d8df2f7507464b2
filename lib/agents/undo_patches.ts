// Undoing removes idd's parts and whatever that leaves empty, which needs no memory and works in any clone. Only
// where the user had an empty file or an empty `{}` already is more needed, and that little is noted here.
import { host } from "../host/mod.ts";

/** What turns a file without idd's parts back into the file as it was. */
export interface UndoPatch {
  /** The digest of the text that it applies to. */
  of: string;
  start: number;
  end: number;
  text: string;
}

/** By the file's real path. */
export type UndoPatches = Record<string, UndoPatch>;

export function undoPatchOf(original: string, undone: string): UndoPatch | undefined {
  if (original === undone && original !== "") return undefined;
  const most = Math.min(original.length, undone.length);
  let start = 0;
  let shared = 0;
  while (start < most && original[start] === undone[start]) start++;
  while (shared < most - start && original.at(-1 - shared) === undone.at(-1 - shared)) shared++;
  const text = original.slice(start, original.length - shared);
  return { of: host.sha256(undone), start, end: undone.length - shared, text };
}

/** Undefined for a file that should not exist. */
export function restored(undone: string, patch: UndoPatch | undefined): string | undefined {
  if (patch?.of !== host.sha256(undone)) return undone === "" ? undefined : undone;
  return undone.slice(0, patch.start) + patch.text + undone.slice(patch.end);
}
