// Says whether a decision's paths cover a file or a folder. Each of its paths is a pattern: a file, a folder or a glob.
import { globToRegExp } from "@std/path/glob-to-regexp";
import type { IndexedDecision } from "../decisions/decision.ts";
import { isGlob, parentFolders, patternBase, type Target, withoutTrailingSlash } from "./paths.ts";

/** The target's path must be in Unicode's composed form, NFC. */
export function governs({ paths = [], namedPaths = [] }: IndexedDecision, target: Target): boolean {
  // A word of the text that has no slash, such as `test`, is too likely an ordinary word to stand for a whole folder.
  const namesTarget = (name: string) => name.includes("/") ? covers(name, target) : name === target.path;
  return paths.some((pattern) => covers(pattern.normalize(), target)) || namedPaths.some(namesTarget);
}

function covers(pattern: string, { path, isFolder }: Target): boolean {
  // The pattern is first taken literally, because brackets are part of many file names, such as `app/[id]/page.tsx`.
  if (isWithin(path, withoutTrailingSlash(pattern))) return true;
  // A folder has the decisions of everything in it.
  if (isFolder && isWithin(patternBase(pattern), path)) return true;
  if (!isGlob(pattern)) return isWithin(path, patternBase(pattern));
  // A glob that matches a folder covers the files in it.
  const glob = compileGlob(withoutTrailingSlash(pattern));
  return [path, ...parentFolders(path).slice(1)].some((candidate) => glob.test(candidate));
}

/** The empty folder is the top of the repository. */
function isWithin(path: string, folder: string): boolean {
  return folder === "" || path === folder || path.startsWith(`${folder}/`);
}

const compiledGlobs = new Map<string, RegExp>();

/** As in .gitignore, a glob with no slash matches in every folder. */
function compileGlob(pattern: string): RegExp {
  if (!compiledGlobs.has(pattern)) {
    const anchored = pattern.includes("/") ? pattern : `**/${pattern}`;
    compiledGlobs.set(pattern, globToRegExp(anchored, { extended: false }));
  }
  return compiledGlobs.get(pattern)!;
}
