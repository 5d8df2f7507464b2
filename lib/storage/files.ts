// Single files outside the questionnaire: input documents, settings, small pieces of state.
import { Failure, Refusal, systemCode } from "../errors.ts";
import { type FileContent, host, type WriteOptions } from "../host/mod.ts";
import { dirname, join } from "../host/path.ts";
import { overLimit, PROJECT_FILE_BYTES } from "../limits.ts";
import { filePath } from "../model/format/files.ts";
import { decodeText, formatJson, parseJson, Unreadable } from "../model/format/json.ts";

export function exists(path: string): boolean {
  return host.stat(path) !== undefined;
}

/** A PATH often names a folder that this user cannot enter, which a shell passes over too. */
export function isExecutable(path: string): boolean {
  try {
    const info = host.stat(path);
    return info?.kind === "file" && (host.os === "windows" || (info.mode & 0o100) !== 0);
  } catch (error) {
    if (systemCode(error) === undefined) throw error;
    return false;
  }
}

/** Runs `read`, turning what is wrong with the content into a refusal that starts with `name`. */
export function readingInput<T>(name: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (error instanceof Unreadable) throw new Refusal(`${name} ${error.message}`, { code: "unreadable" });
    throw error;
  }
}

/** Undefined when the file is absent. */
export function readBytes(path: string, limit: number): Uint8Array | undefined {
  try {
    const info = host.stat(path);
    if (info?.kind === "folder") throw new Unreadable("is a folder, not a file");
    if (info !== undefined && info.size > limit) throw new Unreadable(overLimit(limit));
    const bytes = info && host.readFile(path, limit + 1);
    if (bytes !== undefined && bytes.length > limit) throw new Unreadable(overLimit(limit));
    return bytes;
  } catch (error) {
    if (systemCode(error) === undefined) throw error;
    throw new Unreadable(`cannot be read (${systemCode(error)})`);
  }
}

/** A user's text file, or undefined when it is absent. */
export function readText(path: string, limit: number, name = path): string | undefined {
  return readingInput(name, () => {
    const bytes = readBytes(path, limit);
    return bytes && decodeText(bytes);
  });
}

/** Most of these files are usually absent, and a failed open costs far more than a look. */
function readIfPresent(path: string): Uint8Array | undefined {
  const size = host.stat(path)?.size;
  if (size === undefined) return undefined;
  if (size > PROJECT_FILE_BYTES) throw new Failure(`${path} ${overLimit(PROJECT_FILE_BYTES)}`);
  return host.readFile(path, PROJECT_FILE_BYTES);
}

/** One of git's or idd's own short files, without the final newline. */
export function readLine(path: string): string | undefined {
  const bytes = readIfPresent(path);
  return bytes && new TextDecoder().decode(bytes).trimEnd();
}

/** Readers see the old content or the new, never a part. */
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

export function writeState(path: string, state: unknown, options?: WriteOptions): void {
  replaceFile(path, formatJson(state), options);
}

/** By path, so that a process parses each version of a file once. */
const parsed = new Map<string, { version: string | undefined; value: unknown }>();

/** These files can be made again and are not synced to the disk, so a torn one counts as absent. */
export function readCache<T, Stored = T>(path: string, revive?: (stored: Stored) => T): T | undefined {
  try {
    const version = host.stat(path)?.version;
    if (version === undefined) return undefined;
    if (parsed.get(path)?.version !== version) {
      const stored = JSON.parse(decodeText(host.readFile(path)!));
      parsed.set(path, { version, value: revive ? revive(stored) : stored });
    }
    return parsed.get(path)!.value as T;
  } catch {
    return undefined;
  }
}

/** `revived` is what `readCache` would give, for a file that no other process writes meanwhile. */
export function writeCache(path: string, stored: unknown, revived?: unknown): void {
  replaceFile(path, JSON.stringify(stored), {});
  if (revived === undefined) parsed.delete(path);
  else parsed.set(path, { version: host.stat(path)?.version, value: revived });
}

export function refuseLink(path: string, LinkError: typeof Failure = Failure): void {
  if (host.stat(path, { followLinks: false })?.kind !== "link") return;
  throw new LinkError(`${path} is a symbolic link, and idd does not write through one`, {
    code: "outside-checkout",
    hint: "Remove it.",
  });
}

/** A scratch folder that git does not see. A commit can put links there, which would lead writes elsewhere. */
export function makeIgnoredFolder(path: string, LinkError?: typeof Failure): void {
  for (const each of [dirname(path), path, ...host.listFolder(path).map((entry) => join(path, entry))]) {
    refuseLink(each, LinkError);
  }
  const ignore = join(path, ".gitignore");
  if (host.stat(ignore)?.size) return;
  host.makeFolder(path);
  host.writeFile(ignore, "*\n");
}

/** Not a link, and this user's. */
export function isOwnedByUser(path: string, kind: "file" | "folder"): boolean {
  const info = host.stat(path, { followLinks: false });
  return info?.kind === kind && info.owner === host.userId();
}

/** For files that only save time or show life: a sandbox or a full disk must not fail a command over them. */
export function ifWritable(change: () => void): void {
  try {
    change();
  } catch (error) {
    if (systemCode(error) === undefined && !(error instanceof Failure)) throw error;
  }
}

export function holdsQuestionnaire(folder: string): boolean {
  return exists(join(folder, filePath("page")));
}
