// Tells a user of a path that matches nothing in the checkout, and of the file that was probably meant. Such a path is
// not refused, because a decision often comes before its files.
import { levenshteinDistance } from "@std/text/levenshtein-distance";
import { join, relative } from "../../host/path.ts";
import { oneLine } from "../../model/text/text.ts";
import { exists } from "../../storage/files.ts";
import type { Repository } from "../../storage/git/repository.ts";
import { tryGit } from "../../storage/git/run.ts";
import { splitListing } from "./history.ts";
import { isGlob, parentFolders, patternBase } from "./paths.ts";
import { covers } from "./patterns.ts";

/** Comparing a path with every file is slow, so only this many paths get suggestions. */
const MAX_CORRECTED = 5;
const MAX_SUGGESTIONS = 3;
const MAX_TYPOS = 2;
/** A shorter name is too few edits away from many others. */
const MIN_LENGTH_FOR_TYPOS = 5;

/**
 * Returns a remark for each pattern that matches nothing. The patterns start at the top of the checkout, and the
 * remarks spell paths from `cwd`, as the user would. Git runs only if one of them is not a file or a folder.
 */
export async function remarksOnUnmatched(
  checkout: Repository | undefined,
  patterns: readonly string[],
  cwd: string | undefined,
): Promise<string[]> {
  const top = checkout?.top;
  if (checkout === undefined || top === undefined) return [];
  const absent = [...new Set(patterns)].filter((pattern) => !exists(join(top, pattern)));
  if (absent.length === 0) return [];

  const listing = await tryGit(checkout, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  const files = splitListing(listing?.normalize() ?? "");
  const spell = (path: string) => relative(cwd ?? top, join(top, path)).replaceAll("\\", "/") || ".";
  const unmatched = absent.map((pattern) => pattern.normalize()).filter((pattern) =>
    !matchesAny(pattern, files)
  );
  return unmatched.map((pattern, position) => {
    if (isGlob(pattern)) return oneLine(`no file in this checkout matches ${spell(pattern)}`);
    const meant = position < MAX_CORRECTED ? probablyMeant(pattern, files).map(spell).join(" or ") : "";
    return oneLine(`there is no ${spell(pattern)} in this checkout${meant && `; did you mean ${meant}?`}`);
  });
}

function matchesAny(pattern: string, files: readonly string[]): boolean {
  const base = patternBase(pattern);
  return files.some((path) => path.startsWith(base) && covers(pattern, { path }));
}

/** Returns the files or folders that a path may have been meant for, by the first rule that finds any. */
export function probablyMeant(typedPath: string, files: readonly string[]): string[] {
  const folders = new Set(files.map((file) => file.slice(0, file.lastIndexOf("/") + 1)));
  const paths = [...new Set([...files, ...[...folders].flatMap(parentFolders)])].filter(Boolean);
  const typed = typedPath.toLowerCase();
  const typedName = lastName(typed);
  const rules: ((path: string) => boolean)[] = [
    (path) => `/${path}`.endsWith(`/${typed}`),
    (path) => withoutExtension(path) === withoutExtension(typed),
    (path) => lastName(path) === typedName && isTypo(typed, path),
    (path) => lastName(path) === typedName,
    (path) => isTypo(typed, path),
    (path) => withoutExtension(lastName(path)) === typedName,
    (path) => !typed.includes("/") && isTypo(typedName, lastName(path)),
  ];
  for (const rule of rules) {
    const found = paths.filter((path) => rule(path.toLowerCase()));
    if (found.length === 0) continue;
    const distances = new Map(found.map((path) => [path, levenshteinDistance(typed, path.toLowerCase())]));
    return found.sort((a, b) => distances.get(a)! - distances.get(b)!).slice(0, MAX_SUGGESTIONS);
  }
  return [];
}

function lastName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

function withoutExtension(path: string): string {
  return path.replace(/(?<=[^/])\.\w+$/, "");
}

function isTypo(typed: string, name: string): boolean {
  if (typed.length < MIN_LENGTH_FOR_TYPOS || Math.abs(typed.length - name.length) > MAX_TYPOS) return false;
  return levenshteinDistance(typed, name) <= MAX_TYPOS;
}
