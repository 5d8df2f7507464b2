// Remembers which questions' pending answers `idd clear-pending` has removed in this folder. An answer that
// is cleared before it was ever committed as pending leaves no other trace. The list has one id on each line.
import { readLine, replaceFile } from "../storage/files.ts";
import type { Store } from "../storage/store.ts";
import { pathIn } from "../storage/paths.ts";

const clearedListPath = (store: Store): string => pathIn(store.scratch, "cleared");

export function rememberCleared(store: Store, id: string): void {
  replaceFile(clearedListPath(store), `${readLine(clearedListPath(store)) ?? ""}\n${id}`);
}

export function wasClearedHere(store: Store, id: string): boolean {
  return readLine(clearedListPath(store))?.includes(id) ?? false;
}
