// The keys by which the decision index finds the decisions for a file or a folder, without reading any others.
//
// A decision is filed under `pathKeys`, and a lookup tries `targetKeys`. If a decision governs a target, the two share
// a key. The reverse need not hold, so the caller checks each decision that it finds.
//
// Paths are hashed in Unicode's composed form, because macOS and git may spell one name in two ways.
import type { IndexedDecision } from "../decisions/decision.ts";
import { hashKey } from "../index/keys.ts";
import { isGlob, parentFolders, pathSuffixes, patternBase, type Target } from "./paths.ts";

/** Finds the decisions about this very file or folder. */
export function exactPathKey(path: string): number {
  return hashKey(`at ${path}`.normalize());
}

/** Finds the decisions about anything inside a folder. */
function insideFolderKey(folder: string): number {
  return hashKey(`in ${folder}`.normalize());
}

/** Finds the decisions with a glob for the files below a folder that have an extension. */
function extensionKey(folder: string, extension: string): number {
  return exactPathKey(`${folder}/*${extension}`);
}

function extensionOf(path: string): string {
  return /\.\w+$/.exec(path)?.[0] ?? "";
}

/** Returns the keys for a decision's own paths, for those that its text names, and for the files of its commits. */
export function pathKeys({ paths = [], namedPaths = [], implementation }: IndexedDecision): number[] {
  return [...paths, ...namedPaths, ...implementation?.files ?? []].flatMap(patternKeys);
}

function patternKeys(pattern: string): number[] {
  const base = patternBase(pattern);
  const folderKeys = parentFolders(base).slice(1).map(insideFolderKey);
  const extension = isGlob(pattern) ? extensionOf(pattern) : "";
  if (extension === "") return [...folderKeys, exactPathKey(base)];
  // A glob such as `*.sql` is filed with its extension. Otherwise every file would have to be checked against it.
  return [...folderKeys, insideFolderKey(base), extensionKey(base, extension)];
}

/** Returns the keys of all the decisions that may govern a file or a folder. */
export function targetKeys({ path, isFolder }: Target): number[] {
  const folders = parentFolders(path);
  const keys = [path, ...folders].map(exactPathKey);
  // A glob can also match one of the folders, so their extensions count too.
  for (const extension of path.split("/").map(extensionOf).filter(Boolean)) {
    for (const folder of folders) keys.push(extensionKey(folder, extension));
  }
  keys.push(...pathSuffixes(path).map(exactPathKey));
  if (isFolder) keys.push(insideFolderKey(path));
  return keys;
}
