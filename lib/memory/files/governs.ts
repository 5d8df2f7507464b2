// Whether a decision governs a file or a folder.
import { globToRegExp } from "@std/path/glob-to-regexp";
import { baseOf, foldersAbove, GLOB, type Target, withoutEndSlash } from "./paths.ts";
import type { IndexedDecision } from "../decisions/decision.ts";

const globs = new Map<string, RegExp>();

/** As in .gitignore, a glob with no slash matches in every folder. */
function globOf(pattern: string): RegExp {
  if (!globs.has(pattern)) {
    globs.set(pattern, globToRegExp(pattern.includes("/") ? pattern : `**/${pattern}`, { extended: false }));
  }
  return globs.get(pattern)!;
}

const isWithin = (path: string, folder: string): boolean =>
  folder === "" || path === folder || path.startsWith(`${folder}/`);

function matches(pattern: string, { path, isFolder }: Target): boolean {
  // Brackets are a glob's, but also part of many routes' file names.
  if (isWithin(path, withoutEndSlash(pattern))) return true;
  if (isFolder && isWithin(baseOf(pattern), path)) return true;
  if (!GLOB.test(pattern)) return isWithin(path, baseOf(pattern));
  // A glob that matches a folder covers its files.
  const glob = globOf(withoutEndSlash(pattern));
  return [path, ...foldersAbove(path).slice(1)].some((each) => glob.test(each));
}

/** The target is in NFC. A word without a slash, such as `test`, is too likely a plain word to stand for a whole folder. */
export function governs({ paths = [], named = [] }: IndexedDecision, target: Target): boolean {
  return paths.some((pattern) => matches(pattern.normalize(), target)) ||
    named.some((name) => name.includes("/") ? matches(name, target) : name === target.path);
}
