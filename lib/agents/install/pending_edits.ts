// Holds agents' configuration files in memory while setup plans its edits. Each file is read once, later edits see
// the earlier ones, and nothing is written to disk.
import { CommandError, Refusal } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { IMPORT_BYTES } from "../../limits.ts";
import { decodeText, Unreadable } from "../../model/format/json.ts";
import { readBytes, readingInput } from "../../storage/files.ts";
import type { AgentName } from "../names.ts";
import { CLIENTS } from "./clients/mod.ts";
import type { ConfigEntry } from "./entries/entry.ts";
import type { Scope } from "./scope.ts";

export interface PlannedFile {
  /** The real path, so that a file with two names is planned once. */
  path: string;
  /** The text on disk, or undefined if the file does not exist. */
  before: string | undefined;
  /** The planned text, or undefined if the file will not exist. */
  after: string | undefined;
  /** The entries that were added to it or removed from it. */
  entries: ConfigEntry[];
}

const BOM = "\ufeff";
const OWNER_MAY_WRITE = 0o200;

function readKeepingBom(path: string): string | undefined {
  const bytes = readBytes(path, IMPORT_BYTES);
  if (bytes === undefined) return undefined;
  if (bytes.includes(0)) throw new Unreadable("holds NUL bytes, as UTF-16 does; save it as UTF-8");
  const hasBom = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
  return (hasBom ? BOM : "") + decodeText(bytes);
}

function isReadOnly(path: string): boolean {
  const mode = host.stat(path)?.mode ?? OWNER_MAY_WRITE;
  return (mode & OWNER_MAY_WRITE) === 0;
}

/** Applies `edit` to the text without its byte order mark, and puts the mark back unless nothing else is left. */
export function editKeepingBom(text: string, edit: (text: string) => string): string {
  if (!text.startsWith(BOM)) return edit(text);
  const content = text.slice(BOM.length);
  const edited = edit(content);
  if (edited === content) return text;
  return edited === "" ? "" : BOM + edited;
}

/** Whether the text contains the entry, which is so if removing it would change the text. */
export function containsEntry(text: string, entry: ConfigEntry): boolean {
  try {
    return editKeepingBom(text, entry.remove) !== text;
  } catch (error) {
    // The entry may be in a form that cannot be removed, and the user must hear of that.
    if (error instanceof Unreadable) return true;
    throw error;
  }
}

/** Returns undefined if `read` meets a file that cannot be read or parsed. */
function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof Unreadable || error instanceof CommandError) return undefined;
    throw error;
  }
}

export class PendingEdits {
  readonly #scope: Scope;
  readonly #files = new Map<string, PlannedFile>();
  readonly #problems = new Set<string>();

  constructor(scope: Scope) {
    this.#scope = scope;
  }

  /** The entries that a client needs, given the files as planned so far. */
  entriesOf(name: AgentName): ConfigEntry[] {
    const fileAt = (path: string) => unlessUnreadable(() => this.#load(path));
    return CLIENTS[name].entries({
      ...this.#scope,
      inspectFile: (path, read) => this.inspectFile(path, read),
      isSameFile: (a, b) => fileAt(a) !== undefined && fileAt(a) === fileAt(b),
    });
  }

  /** Whether the entry's file contains it. Returns undefined if the file cannot be read. */
  contains(entry: ConfigEntry): boolean | undefined {
    return this.inspectFile(entry.path, (text) => containsEntry(text, entry));
  }

  /** Applies `read` to the file's planned text. Returns undefined if the file cannot be read. */
  inspectFile<T>(path: string, read: (text: string) => T): T | undefined {
    return unlessUnreadable(() => read((this.#load(path).after ?? "").replace(/^\ufeff/, "")));
  }

  /** Plans an edit of the entry's file. A problem is kept for `finish`, so that the user hears of all at once. */
  edit(entry: ConfigEntry, edit: (text: string) => string): void {
    try {
      readingInput(this.#scope.displayPath(entry.path), () => {
        const file = this.#load(entry.path);
        const current = file.after ?? "";
        const edited = editKeepingBom(current, edit);
        if (edited !== current) {
          if (isReadOnly(file.path)) throw new Unreadable("is read-only");
          file.after = edited;
        }
        file.entries.push(entry);
      });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#problems.add(error.message);
    }
  }

  /** Returns the files that `edit` was called for, or throws one `Refusal` that lists every problem. */
  finish(): PlannedFile[] {
    if (this.#problems.size > 0) {
      throw new Refusal([...this.#problems], {
        code: "unreadable",
        hint: "Nothing was changed. Correct that, or leave that agent out, and run this again.",
      });
    }
    return [...this.#files.values()].filter(({ entries }) => entries.length > 0);
  }

  #load(path: string): PlannedFile {
    const realPath = this.#scope.realPath(path);
    if (!this.#files.has(realPath)) {
      const text = readKeepingBom(realPath);
      this.#files.set(realPath, { path: realPath, before: text, after: text, entries: [] });
    }
    return this.#files.get(realPath)!;
  }
}
