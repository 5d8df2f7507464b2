// A checkout has a copy of the records for each token that it has used (see ../server/copy.ts). The copy of a token
// that is no longer used never fetches again, so it would keep purged text for ever.
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import { hasMarkers, type PurgeMarkers, unknownMarkers } from "../../model/operations/markers.ts";
import type { Clone } from "../clone.ts";
import { readJsonIfIntact, writeState } from "../files.ts";
import { serverCopiesFolder } from "../git/repository.ts";
import { type EntryName, pathIn } from "../paths.ts";
import type { Settings } from "../settings.ts";
import { isCleanUpDue, knownMarkers } from "./known_markers.ts";

/** All of these come from the server again, or are made again. What has not been sent yet is in the queue, and stays. */
const FETCHED_ENTRIES: EntryName[] = [
  "remote.json",
  "snapshots/",
  "repository.git",
  "cache/",
  "agents/",
  "page.html",
];

function emptyCopy(folder: string): void {
  // A copy that is not set up fetches before it does anything else.
  const settingsPath = pathIn(folder, "settings.json");
  writeState(settingsPath, { ...readJsonIfIntact<Settings>(settingsPath), setup: undefined });
  for (const entry of FETCHED_ENTRIES) host.remove(pathIn(folder, entry));
}

/** Empties each other token's copy that has not followed the purges with these markers. */
export function emptyOtherCopies(clone: Clone, markers: PurgeMarkers): void {
  if (!hasMarkers(markers)) return;
  const parent = serverCopiesFolder(clone.repository);
  for (const name of host.listFolder(parent).filter((each) => /^[0-9a-f]+$/.test(each))) {
    const other = { ...clone, folder: join(parent, name) };
    if (other.folder === clone.folder) continue;
    const isBehind = hasMarkers(unknownMarkers(markers, knownMarkers(other)));
    if (isBehind || isCleanUpDue(other)) emptyCopy(other.folder);
  }
}
