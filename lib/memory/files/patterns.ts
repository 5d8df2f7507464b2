// Says whether a pattern, which is a file, a folder or a glob, covers a file or a folder.
import { globToRegExp } from "@std/path/glob-to-regexp";
import {
  isGlob,
  parentFolders,
  patternBase,
  ROUTE_PARAMETER,
  type Target,
  withoutTrailingSlash,
} from "./paths.ts";

/** The pattern and the target's path must be in Unicode's composed form, NFC. */
export function covers(pattern: string, { path, isFolder }: Target): boolean {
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
    const escapeBrackets = (text: string) => text.replace(/[[\]]/g, "\\$&");
    // Any brackets may be part of a name, as in `logs[old]/**`, so the glob is also tried with all of them as text.
    const readings = new Set([anchored.replace(ROUTE_PARAMETER, escapeBrackets), escapeBrackets(anchored)]);
    const sources = [...readings].map((reading) => globToRegExp(reading, { extended: false }).source);
    compiledGlobs.set(pattern, new RegExp(sources.join("|")));
  }
  return compiledGlobs.get(pattern)!;
}
