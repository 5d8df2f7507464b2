// Tells quickly whether a file that an agent reads or changes can have any decisions.
//
// A hook runs at each read and edit, and most files have none. So it first reads the edit filter, a small file with the
// index keys of every path that has a decision. Only if a key matches, or the filter is out of date, does it load the
// code that finds the decisions. That code also saves the filter (see edit_decisions.ts).
//
// The file is one line of JSON, padded to a multiple of four bytes, and then the keys as 32-bit numbers.
import { host } from "../../host/mod.ts";
import { basename, join } from "../../host/path.ts";
import { memoryFolder } from "../../storage/paths.ts";
import { exists } from "../../storage/files.ts";
import { cloneFolder, type Repository } from "../../storage/git/repository.ts";
import { VERSION } from "../../version.ts";
import { areUnchanged, fileVersion, type FileVersions } from "../index/file_versions.ts";
import { citationKey, citationsInFile } from "./citations.ts";
import { targetKeys } from "./path_keys.ts";

export interface EditFilterHeader {
  /** The version of idd that wrote the filter. */
  version: string;
  /** Every file whose change could outdate the keys. */
  watched: FileVersions;
  /** The number of keys. */
  count: number;
}

const NEWLINE = 10;

/** A file that may have decisions. */
export interface FilterMatch {
  path: string;
  /** This stays the same for as long as the file's decisions do. It is absent while the filter is out of date. */
  stamp?: string;
}

/** Leaves out the paths that surely have no decision. The paths start at the top of the checkout. */
export function filterMatches(checkout: Repository, paths: readonly string[]): FilterMatch[] {
  // Hooks that are installed for a user also run in repositories that do not use idd.
  if (paths.length === 0 || !exists(cloneFolder(checkout))) return [];
  const version = fileVersion(editFilterPath(checkout));
  const keys = readEditFilter(checkout);
  if (keys === undefined) return paths.map((path) => ({ path }));
  if (keys.length === 0) return [];
  const isKnown = (key: number) => keys.includes(key);
  return paths.flatMap((path) => {
    const cited = citationsInFile(join(checkout.top!, path)).map(citationKey).filter(isKnown);
    if (cited.length === 0 && !targetKeys({ path }).some(isKnown)) return [];
    return [{ path, stamp: ["file", version, path, ...cited].join(" ") }];
  });
}

/** Each checkout of a clone has a filter of its own. */
export function editFilterPath(checkout: Repository): string {
  return join(memoryFolder(cloneFolder(checkout)), `in-${basename(checkout.gitDir)}.edit`);
}

/** Returns the filter's keys, or undefined if it is absent, damaged or out of date. */
export function readEditFilter(checkout: Repository): Uint32Array | undefined {
  try {
    const bytes = host.readFile(editFilterPath(checkout));
    if (bytes === undefined) return undefined;
    const keysStart = bytes.indexOf(NEWLINE) + 1;
    const header: EditFilterHeader = JSON.parse(new TextDecoder().decode(bytes.subarray(0, keysStart)));
    const isWhole = bytes.length === keysStart + header.count * Uint32Array.BYTES_PER_ELEMENT;
    if (header.version !== VERSION || !isWhole || !areUnchanged(header.watched)) return undefined;
    return new Uint32Array(bytes.buffer, bytes.byteOffset + keysStart, header.count);
  } catch {
    return undefined;
  }
}
