// Takes apart the paths that decisions govern. Such a path starts at the top of the repository, which is the empty
// path, and has forward slashes. A pattern is a path or a glob.

/** A file or a folder whose decisions are wanted. */
export interface Target {
  path: string;
  isFolder?: boolean;
}

const GLOB_CHARACTER = /[*?[{]/;
/**
 * Web frameworks name files and folders after a route's parameters: `[id]`, `[...slug].tsx`, `[[lang]]`. In a pattern,
 * such a name means itself. Other brackets, as in `*.[ch]`, `[Mm]akefile` and `[a-f]`, are a glob's.
 */
export const ROUTE_PARAMETER = /(?<=^|[/-])\[{1,2}(?!\w-\w\])(?:\.\.\.)?[A-Za-z_][\w=-]*\]{1,2}(?=$|[/.-])/g;

/** Returns the offset of the first character that has a meaning in a glob, or -1. */
function globStart(pattern: string): number {
  if (!pattern.includes("[")) return pattern.search(GLOB_CHARACTER);
  return pattern.replace(ROUTE_PARAMETER, (name) => "_".repeat(name.length)).search(GLOB_CHARACTER);
}

export function isGlob(pattern: string): boolean {
  return globStart(pattern) !== -1;
}

export function withoutTrailingSlash(path: string): string {
  return path.replace(/\/+$/, "");
}

function slashOffsets(path: string): number[] {
  return Array.from(path.matchAll(/\//g), ({ index }) => index);
}

/** For `a/b/c.ts`, returns the empty path, `a` and `a/b`. */
export function parentFolders(path: string): string[] {
  return ["", ...slashOffsets(path).map((slash) => path.slice(0, slash))];
}

/** For `a/b/c.ts`, returns `b/c.ts` and `c.ts`, by which a text may also name that file. */
export function pathSuffixes(path: string): string[] {
  return slashOffsets(path).map((slash) => path.slice(slash + 1));
}

/** Returns a plain path as it is, and for a glob the deepest folder that holds all its matches. */
export function patternBase(pattern: string): string {
  const start = globStart(pattern);
  if (start !== -1) return parentFolders(pattern.slice(0, start)).at(-1)!;
  return pattern === "." ? "" : withoutTrailingSlash(pattern);
}
