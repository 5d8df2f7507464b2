// Reading and writing single files: users' input, "state" files that must survive a crash, and "cache" files that
// can be made again.
import { Failure, Refusal, systemCode } from "../errors.ts";
import { host } from "../host/mod.ts";
import { dirname, join } from "../host/path.ts";
import type { FileContent, WriteOptions } from "../host/types.ts";
import { overLimit, PROJECT_FILE_BYTES } from "../limits.ts";
import { filePath } from "../model/format/files.ts";
import { decodeText, formatJson, parseJson, Unreadable } from "../model/format/json.ts";

export function exists(path: string): boolean {
  return host.stat(path) !== undefined;
}

const OWNER_MAY_EXECUTE = 0o100;

/** A file in a folder that the user cannot enter is not executable. A shell skips such folders of PATH too. */
export function isExecutable(path: string): boolean {
  try {
    const info = host.stat(path);
    return info?.kind === "file" && (host.os === "windows" || (info.mode & OWNER_MAY_EXECUTE) !== 0);
  } catch (error) {
    if (systemCode(error) === undefined) throw error;
    return false;
  }
}

/** Runs `read`. If the content is unreadable, it throws a refusal whose message starts with `name`. */
export function readingInput<T>(name: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (error instanceof Unreadable) throw new Refusal(`${name} ${error.message}`, { code: "unreadable" });
    throw error;
  }
}

/** Reads a file of at most `limit` bytes. Returns undefined if it is absent, and otherwise fails with `Unreadable`. */
export function readBytes(path: string, limit: number): Uint8Array | undefined {
  try {
    const info = host.stat(path);
    if (info === undefined) return undefined;
    if (info.kind === "folder") throw new Unreadable("is a folder, not a file");
    if (info.size > limit) throw new Unreadable(overLimit(limit));
    // A pipe has no size, and a file may have grown since.
    const bytes = host.readFile(path, limit + 1);
    if (bytes !== undefined && bytes.length > limit) throw new Unreadable(overLimit(limit));
    return bytes;
  } catch (error) {
    if (systemCode(error) === undefined) throw error;
    throw new Unreadable(`cannot be read (${systemCode(error)})`);
  }
}

/** Reads a user's text file, or returns undefined if it is absent. Errors call the file `name`. */
export function readText(path: string, limit: number, name = path): string | undefined {
  return readingInput(name, () => {
    const bytes = readBytes(path, limit);
    return bytes && decodeText(bytes);
  });
}

/** Many of idd's files are usually absent, and a `stat` costs far less than a failed `open`. */
function readIfPresent(path: string): Uint8Array | undefined {
  const size = host.stat(path)?.size;
  if (size === undefined) return undefined;
  if (size > PROJECT_FILE_BYTES) throw new Failure(`${path} ${overLimit(PROJECT_FILE_BYTES)}`);
  return host.readFile(path, PROJECT_FILE_BYTES);
}

/** Reads one of git's or idd's own short text files, without the final newline. */
export function readLine(path: string): string | undefined {
  const bytes = readIfPresent(path);
  return bytes && new TextDecoder().decode(bytes).trimEnd();
}

/** Replaces a file in one step, so that a reader sees either the old content or the new. */
export function replaceFile(
  path: string,
  content: FileContent,
  options: WriteOptions = { durable: true },
): void {
  const temporary = `${path}.${Math.random().toString(36).slice(2)}.new`;
  host.makeFolder(dirname(path));
  try {
    host.writeFile(temporary, content, options);
    host.rename(temporary, path);
  } catch (error) {
    host.remove(temporary);
    throw error;
  }
}

/** Reads a JSON file that idd cannot make again, so damage is an error. Returns undefined if it is absent. */
export function readState<T>(path: string): T | undefined {
  const bytes = readIfPresent(path);
  try {
    return bytes && parseJson(decodeText(bytes)) as T;
  } catch (error) {
    throw new Failure(`${path} ${(error as Error).message}`, { hint: "Repair or delete that file." });
  }
}

/** Reads a small file that idd can do without. A file that is torn or unreadable counts as absent. */
export function readJsonIfIntact<T>(path: string): T | undefined {
  try {
    return readState<T>(path);
  } catch {
    return undefined;
  }
}

/** Replaces a JSON file. By default its content is synced to the disk first. */
export function writeState(path: string, state: unknown, options?: WriteOptions): void {
  replaceFile(path, formatJson(state), options);
}

/** The content of cache files by path, so that a process parses each version of a file once. */
const parsedCaches = new Map<string, { version: string | undefined; value: unknown }>();

/**
 * Reads a JSON file that can be made again. Such files are not synced to the disk, so a torn one counts as absent.
 * `revive` converts the stored JSON to the value that is returned.
 */
export function readCache<T, Stored = T>(path: string, revive?: (stored: Stored) => T): T | undefined {
  try {
    const version = host.stat(path)?.version;
    if (version === undefined) return undefined;
    if (parsedCaches.get(path)?.version !== version) {
      const stored = JSON.parse(decodeText(host.readFile(path)!));
      parsedCaches.set(path, { version, value: revive ? revive(stored) : stored });
    }
    return parsedCaches.get(path)!.value as T;
  } catch {
    return undefined;
  }
}

/**
 * Replaces a cache file. `revived` is the value that `readCache` would return, and saves parsing the file again. Pass
 * it only if no other process writes the file meanwhile.
 */
export function writeCache(path: string, stored: unknown, revived?: unknown): void {
  replaceFile(path, JSON.stringify(stored), {});
  if (revived === undefined) parsedCaches.delete(path);
  else parsedCaches.set(path, { version: host.stat(path)?.version, value: revived });
}

/** Throws if the path is a symbolic link, which could lead a write to somewhere else. */
export function refuseLink(path: string, LinkError: typeof Failure = Failure): void {
  if (host.stat(path, { followLinks: false })?.kind !== "link") return;
  throw new LinkError(`${path} is a symbolic link, and idd does not write through one`, {
    code: "outside-checkout",
    hint: "Remove it.",
  });
}

/** Creates a scratch folder in a checkout, which git ignores. A commit could put links there, so they are refused. */
export function makeIgnoredFolder(path: string, LinkError?: typeof Failure): void {
  const entries = host.listFolder(path).map((entry) => join(path, entry));
  for (const each of [dirname(path), path, ...entries]) refuseLink(each, LinkError);
  const ignoreFile = join(path, ".gitignore");
  if (host.stat(ignoreFile)?.size) return;
  host.makeFolder(path);
  host.writeFile(ignoreFile, "*\n");
}

/** Whether the path is a real file or folder, not a link to one, and belongs to the current user. */
export function isOwnedByUser(path: string, kind: "file" | "folder"): boolean {
  const info = host.stat(path, { followLinks: false });
  return info?.kind === kind && info.owner === host.userId();
}

/** Runs a write that idd can do without, such as that of a cache. A sandbox or a full disk then fails no command. */
export function ifWritable(write: () => void): void {
  try {
    write();
  } catch (error) {
    if (systemCode(error) === undefined && !(error instanceof Failure)) throw error;
  }
}

/** Whether the folder has a questionnaire's page file, `idd/page.json`. */
export function holdsQuestionnaire(folder: string): boolean {
  return exists(join(folder, filePath("page")));
}
