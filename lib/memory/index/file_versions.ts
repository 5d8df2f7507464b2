// Telling, without reading them, whether files have changed since something was made from them.
import { systemCode } from "../../errors.ts";
import { host } from "../../host/mod.ts";

/** By absolute path, the version of each file and the names in each folder. */
export type FileVersions = Record<string, string>;

export function fileVersion(path: string): string {
  try {
    const info = host.stat(path);
    return info?.kind === "folder" ? `/${host.listFolder(path).sort().join("/")}` : info?.version ?? "";
  } catch (error) {
    return systemCode(error) ?? "unreadable";
  }
}

export function areUnchanged(watched: FileVersions = {}): boolean {
  return Object.entries(watched).every(([path, version]) => fileVersion(path) === version);
}
