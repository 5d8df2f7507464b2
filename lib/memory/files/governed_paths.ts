// Turns the paths that a user gives into the form in which decisions store them.
import { Refusal } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { basename, dirname, isAbsolute, join, relative, resolve } from "../../host/path.ts";
import { quoteKey } from "../../model/format/problems.ts";
import { exists } from "../../storage/files.ts";

/**
 * Takes paths and globs as git does, relative to `cwd` or absolute. Returns them relative to `top`, the top of the
 * checkout, with forward slashes and without repeats. Refuses a path that is outside the checkout.
 */
export function governedPaths(given: readonly string[], cwd: string, top: string = cwd): string[] {
  const paths = given.map((path) => {
    const absolute = resolve(cwd, path.trim().replaceAll("\\", "/"));
    // An absolute path may reach the checkout only through a symbolic link, as /tmp does on macOS.
    const spellings = [relative(top, absolute), relative(top, resolveLinks(absolute))];
    const inside = spellings.find((spelling) => !leavesFolder(spelling));
    if (inside === undefined) {
      throw new Refusal(`the path ${quoteKey(path)} is outside the repository`, { code: "invalid-input" });
    }
    return inside.replaceAll("\\", "/") || ".";
  });
  return [...new Set(paths)];
}

/** Resolves the symbolic links in as much of an absolute path as exists. The rest is kept as it is. */
export function resolveLinks(path: string): string {
  if (exists(path)) return host.realPath(path);
  const parent = dirname(path);
  return parent === path ? path : join(resolveLinks(parent), basename(path));
}

/** Says whether a result of `relative` points outside its folder. On Windows, another drive gives an absolute path. */
export function leavesFolder(relativePath: string): boolean {
  return /^\.\.([\\/]|$)/.test(relativePath) || isAbsolute(relativePath);
}
