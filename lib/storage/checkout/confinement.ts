// Keeps idd's writes to the user's code checkout inside that checkout, whatever symbolic links it holds.
import { Refusal } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { basename, dirname, isAbsolute, join, relative, resolve } from "../../host/path.ts";

/** Returns what is at the path, without following a link. */
export function entryKind(path: string): string | undefined {
  return host.stat(path, { followLinks: false })?.kind;
}

/** Resolves the links in a path whose last parts may not exist yet. With `isParent`, it must lead to a folder. */
export function realPathOfNew(path: string, isParent = false): string {
  if (entryKind(path) === undefined) return join(realPathOfNew(dirname(path), true), basename(path));
  const info = host.stat(path);
  if (info === undefined) throw new Refusal(`${path} is a symbolic link to nothing`);
  if (isParent && info.kind !== "folder") throw new Refusal(`${path} is not a folder`);
  return host.realPath(path);
}

/** Returns the real path of a file in the checkout. It refuses one outside it, or inside `.git` or `.idd`. */
export function insideCheckout(root: string, path: string): string {
  const real = realPathOfNew(resolve(root, path));
  const fromTop = relative(root, real);
  const parts = fromTop.toLowerCase().split(/[\\/]/);
  if (parts[0] === ".." || parts[0] === ".idd" || parts.includes(".git") || isAbsolute(fromTop)) {
    throw new Refusal(`${path} leads outside the checkout's files, to ${real}`, { code: "outside-checkout" });
  }
  return real;
}
