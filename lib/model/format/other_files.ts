// Tells idd's own files on a data branch from others, such as a README, which commits carry along unchanged.
import { fileName, filePath, STOP_FILE } from "./files.ts";
import { MARKERS_PATH, REPLACED_PATH } from "../operations/markers.ts";
import { isSealedPath } from "./sealing.ts";

const BOOKKEEPING_PATHS = [filePath(STOP_FILE), MARKERS_PATH, REPLACED_PATH];

export function isOtherFile(path: string): boolean {
  return fileName(path) === undefined && !isSealedPath(path) && !BOOKKEEPING_PATHS.includes(path);
}
