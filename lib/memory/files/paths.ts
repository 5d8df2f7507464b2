// The keys under which the index files a decision's paths. Paths start at the top of the repository, and have forward slashes.
import { hashKey, type IndexedDecision } from "../decisions/decision.ts";

export const GLOB = /[*?[{]/;

export const withoutEndSlash = (path: string): string => path.replace(/\/+$/, "");

/** The top, which is the empty path, and each folder down to the path's own. */
export function foldersAbove(path: string): string[] {
  return ["", ...Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index))];
}

/** `a/b/c.ts` may be named as `b/c.ts` or `c.ts`. */
export function endsOf(path: string): string[] {
  return Array.from(path.matchAll(/\//g), ({ index }) => path.slice(index + 1));
}

/** The path itself, or for a glob the folder that all its matches are in. */
export function baseOf(pattern: string): string {
  const at = pattern.search(GLOB);
  if (at === -1) return pattern === "." ? "" : withoutEndSlash(pattern);
  return foldersAbove(pattern.slice(0, at)).at(-1)!;
}

// Paths are compared in NFC, as macOS and git may spell one name in two ways.
export const atKey = (path: string): number => hashKey(`at ${path}`.normalize());
const withinKey = (folder: string): number => hashKey(`in ${folder}`.normalize());

const endingOf = (path: string): string => /\.\w+$/.exec(path)?.[0] ?? "";

/** A glob such as `*.sql` is filed with its ending, or every file would have to be checked against it. */
function keysOf(pattern: string): number[] {
  const base = baseOf(pattern);
  const keys = foldersAbove(base).slice(1).map(withinKey);
  const ending = GLOB.test(pattern) ? endingOf(pattern) : "";
  return ending ? [...keys, withinKey(base), atKey(`${base}/*${ending}`)] : [...keys, atKey(base)];
}

export function pathKeys({ paths = [], named = [] }: IndexedDecision): number[] {
  return [...paths, ...named].flatMap(keysOf);
}

export interface Target {
  path: string;
  isFolder?: boolean;
}

/** The keys of all decisions that may govern the target. */
export function targetKeys({ path, isFolder }: Target): number[] {
  const folders = foldersAbove(path);
  const endings = path.split("/").map(endingOf).filter(Boolean);
  const globs = endings.flatMap((ending) => folders.map((folder) => `${folder}/*${ending}`));
  const keys = [path, ...folders, ...globs, ...endsOf(path)].map(atKey);
  return isFolder ? [...keys, withinKey(path)] : keys;
}
