// Tells idd's own files on a data branch from others, such as a README, which commits carry along unchanged.
import { fileName, filePath, STOP_FILE } from "./files.ts";
import { MARKERS_PATH, REPLACED_PATH } from "../operations/markers.ts";
import { isSealedPath } from "./sealing.ts";

/**
 * idd's files that hold no records: the one that stops release 0.1.0 from misreading the branch, the hashes of the
 * purged records, and the list of the commits that purges have replaced.
 */
const BOOKKEEPING_PATHS = [filePath(STOP_FILE), MARKERS_PATH, REPLACED_PATH];

/** Whether a path is none of idd's files of live records, of sealed records, or for bookkeeping. */
export function isOtherFile(path: string): boolean {
  return fileName(path) === undefined && !isSealedPath(path) && !BOOKKEEPING_PATHS.includes(path);
}
