// Whether a file that an agent is changing may have decisions. This runs at every edit, and mostly it has none, so
// while nothing has changed it reads only a shortcut that can say so.
import { host } from "../../host/mod.ts";
import { basename, join } from "../../host/path.ts";
import { targetKeys } from "./paths.ts";
import { memoryFolder } from "../../storage/clone.ts";
import { exists } from "../../storage/files.ts";
import { cloneFolder, type Repository } from "../../storage/git/repository.ts";
import { VERSION } from "../../version.ts";
import { areUnchanged, type FileVersions } from "../index/file_versions.ts";

/** The shortcut is this as a line of JSON, padded to a multiple of four bytes, and then the keys. */
export interface ShortcutHead {
  version: string;
  /** Every file whose change could outdate the keys. */
  watched: FileVersions;
  count: number;
}

export const shortcutPath = (checkout: Repository): string =>
  join(memoryFolder(cloneFolder(checkout)), `in-${basename(checkout.gitDir)}.edit`);

/** Those of all paths that have decisions. Undefined if the shortcut is absent, damaged or out of date. */
export function currentKeys(checkout: Repository): Uint32Array | undefined {
  try {
    const bytes = host.readFile(shortcutPath(checkout))!;
    const start = bytes.indexOf(10) + 1;
    const { version, watched, count }: ShortcutHead = JSON.parse(
      new TextDecoder().decode(bytes.subarray(0, start)),
    );
    if (version !== VERSION || bytes.length !== start + 4 * count || !areUnchanged(watched)) return undefined;
    return new Uint32Array(bytes.buffer, bytes.byteOffset + start, count);
  } catch {
    return undefined;
  }
}

/** `paths` start at the checkout's top. */
export function mayBeGoverned(checkout: Repository, paths: readonly string[]): boolean {
  // Hooks that are installed for a user run in every repository.
  if (!exists(cloneFolder(checkout))) return false;
  const keys = currentKeys(checkout);
  return keys === undefined || paths.some((path) => targetKeys({ path }).some((key) => keys.includes(key)));
}
