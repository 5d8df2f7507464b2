// Takes apart the paths that decisions govern. Such a path starts at the top of the repository, which is the empty
// path, and has forward slashes. A pattern is a path or a glob.

/** A file or a folder whose decisions are wanted. */
export interface Target {
  path: string;
  isFolder?: boolean;
}

const GLOB_CHARACTER = /[*?[{]/;

export function isGlob(pattern: string): boolean {
  return GLOB_CHARACTER.test(pattern);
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
  const globStart = pattern.search(GLOB_CHARACTER);
  if (globStart !== -1) return parentFolders(pattern.slice(0, globStart)).at(-1)!;
  return pattern === "." ? "" : withoutTrailingSlash(pattern);
}
