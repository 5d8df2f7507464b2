// Tells whether files have changed since a cache was built from them, without reading their content.
import { systemCode } from "../../errors.ts";
import { host } from "../../host/mod.ts";

/** The result of `fileVersion` for some files and folders, by absolute path. */
export type FileVersions = Record<string, string>;

/** Returns a text that changes when a file is written, or a folder gains or loses a name. It is empty if absent. */
export function fileVersion(path: string): string {
  try {
    const info = host.stat(path);
    if (info?.kind === "folder") return `/${host.listFolder(path).sort().join("/")}`;
    return info?.version ?? "";
  } catch (error) {
    // The error serves as the version, so the cache holds until the file becomes readable.
    return systemCode(error) ?? "unreadable";
  }
}

/** Says whether every file still has the version that was noted. */
export function areUnchanged(versions: FileVersions = {}): boolean {
  return Object.entries(versions).every(([path, version]) => fileVersion(path) === version);
}
