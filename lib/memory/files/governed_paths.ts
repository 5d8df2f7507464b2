import { Refusal } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { basename, dirname, isAbsolute, join, relative, resolve } from "../../host/path.ts";
import { quoteKey } from "../../model/format/problems.ts";
import { exists } from "../../storage/files.ts";

/** Resolves the links in as much of a path as exists. */
export function realStart(path: string): string {
  if (exists(path)) return host.realPath(path);
  return dirname(path) === path ? path : join(realStart(dirname(path)), basename(path));
}

export function leavesFolder(relativePath: string): boolean {
  return /^\.\.([\\/]|$)/.test(relativePath) || isAbsolute(relativePath);
}

/** Paths and globs as they are stored: from the checkout's top, with slashes. They are given as git takes them. */
export function governedPaths(given: readonly string[], cwd: string, top: string = cwd): string[] {
  const paths = given.map((path) => {
    const absolute = resolve(cwd, path.trim().replaceAll("\\", "/"));
    const inside = [absolute, realStart(absolute)].map((each) => relative(top, each))
      .find((each) => !leavesFolder(each));
    if (inside === undefined) {
      throw new Refusal(`the path ${quoteKey(path)} is outside the repository`, { code: "invalid-input" });
    }
    return inside.replaceAll("\\", "/") || ".";
  });
  return [...new Set(paths)];
}
