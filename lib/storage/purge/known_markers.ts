// A purge leaves a "marker" for each record that it removes: a salted hash by which any clone can recognise the record
// and keep it out. This module stores the markers that the clone has met on any branch, so that they outlast the branch.
import { host } from "../../host/mod.ts";
import {
  hasMarkers,
  mergeMarkers,
  NO_MARKERS,
  type PurgeMarkers,
  unknownMarkers,
} from "../../model/operations/markers.ts";
import type { Clone } from "../clone.ts";
import { exists, readState, writeState } from "../files.ts";
import { pathIn } from "../paths.ts";

const markersFile = ({ folder }: Clone): string => pathIn(folder, "purged.json");

export function knownMarkers(clone: Clone): PurgeMarkers {
  return readState<PurgeMarkers>(markersFile(clone)) ?? NO_MARKERS;
}

export function rememberMarkers(clone: Clone, markers: PurgeMarkers): void {
  if (!hasMarkers(markers)) return;
  const known = knownMarkers(clone);
  if (hasMarkers(unknownMarkers(markers, known))) {
    writeState(markersFile(clone), mergeMarkers(known, markers));
  }
}

/** This file exists while the clone may still hold removed text, so that the next run finishes a killed one's work. */
const cleanUpFile = ({ folder }: Clone): string => pathIn(folder, "purging");

export function isCleanUpDue(clone: Clone): boolean {
  return exists(cleanUpFile(clone));
}

export function noteCleanUpDue(clone: Clone): void {
  host.writeFile(cleanUpFile(clone), "", { durable: true });
}

export function noteCleanUpDone(clone: Clone): void {
  host.remove(cleanUpFile(clone));
}
