// What connecting or disconnecting agents would do to their files. Planning writes nothing.
import { CommandError, Refusal } from "../errors.ts";
import { host } from "../host/mod.ts";
import { IMPORT_BYTES } from "../limits.ts";
import { decodeText, Unreadable } from "../model/json.ts";
import { readBytes, readingInput } from "../storage/files.ts";
import { AGENTS, type Site } from "./agents.ts";
import { AGENT_NAMES, type AgentName } from "./names.ts";
import type { Part } from "./part.ts";
import { restored, type UndoPatches, undoPatchOf } from "./undo_patches.ts";
import { SERVER } from "./server_parts.ts";

export interface Scope extends Omit<Site, "peek" | "isSameFile"> {
  /** Where a path leads, through links. Refuses one that must not be written. */
  realPath(path: string): string;
  /** The link on the way to a path that git has checked out as a plain file, if there is one. */
  plainLinkIn?(path: string): string | undefined;
  /** A path as the user would write it. */
  shown(path: string): string;
}

export interface PlannedFile {
  /** The real path, so a file that is reached by two names is planned once. */
  path: string;
  /** Undefined when absent. */
  before: string | undefined;
  after: string | undefined;
  parts: Part[];
}

export interface Plan {
  files: PlannedFile[];
  remarks: string[];
  patches: UndoPatches;
}

const BOM = "\ufeff";

function readKeepingBom(path: string): string | undefined {
  const bytes = readBytes(path, IMPORT_BYTES);
  if (bytes?.includes(0)) throw new Unreadable("holds NUL bytes, as UTF-16 does; save it as UTF-8");
  return bytes &&
    (bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? BOM : "") + decodeText(bytes);
}

function edited(text: string, edit: (text: string) => string): string {
  if (!text.startsWith(BOM)) return edit(text);
  const rest = edit(text.slice(1));
  return rest === text.slice(1) ? text : rest && BOM + rest;
}

class Draft {
  readonly files = new Map<string, PlannedFile>();
  readonly #problems = new Set<string>();
  readonly #scope: Scope;

  constructor(scope: Scope) {
    this.#scope = scope;
  }

  partsOf(name: AgentName): Part[] {
    const fileAt = (path: string) => this.peek(path, () => this.#open(path));
    return AGENTS[name].parts({
      ...this.#scope,
      peek: (path, read) => this.peek(path, read),
      isSameFile: (a, b) => fileAt(a) !== undefined && fileAt(a) === fileAt(b),
    });
  }

  /** Undefined if the file cannot be read. */
  holds(part: Part): boolean | undefined {
    return this.peek(part.path, (text) => holdsAny(text, [part]));
  }

  peek<T>(path: string, read: (text: string) => T): T | undefined {
    try {
      return read((this.#open(path).after ?? "").replace(/^\ufeff/, ""));
    } catch (error) {
      if (!(error instanceof Unreadable || error instanceof CommandError)) throw error;
    }
  }

  /** A problem is kept for `finish`, so that the user hears of all at once. */
  edit(part: Part, edit: (text: string) => string): void {
    try {
      readingInput(this.#scope.shown(part.path), () => {
        const file = this.#open(part.path);
        const text = edited(file.after ?? "", edit);
        if (text !== (file.after ?? "")) {
          if (!((host.stat(file.path)?.mode ?? 0o200) & 0o200)) throw new Unreadable("is read-only");
          file.after = text;
        }
        file.parts.push(part);
      });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#problems.add(error.message);
    }
  }

  finish(): PlannedFile[] {
    if (this.#problems.size === 0) return [...this.files.values()].filter(({ parts }) => parts.length > 0);
    throw new Refusal([...this.#problems], {
      code: "unreadable",
      hint: "Nothing was changed. Correct that, or leave that agent out, and run this again.",
    });
  }

  #open(path: string): PlannedFile {
    const real = this.#scope.realPath(path);
    if (!this.files.has(real)) {
      const before = readKeepingBom(real);
      this.files.set(real, { path: real, before, after: before, parts: [] });
    }
    return this.files.get(real)!;
  }
}

export function planConnecting(scope: Scope, names: readonly AgentName[], known: UndoPatches): Plan {
  const draft = new Draft(scope);
  const remarks = new Set<string>();
  const patches = { ...known };
  // Claude Code comes last, as what its file needs depends on whether there will be an AGENTS.md.
  for (
    const name of [
      ...names.filter((name) => name !== "claude"),
      ...names.filter((name) => name === "claude"),
    ]
  ) {
    for (const part of draft.partsOf(name).filter(({ isFormer }) => !isFormer)) {
      const link = scope.plainLinkIn?.(part.path);
      if (link !== undefined) {
        remarks.add(
          `${
            scope.shown(link)
          } is a link that git has checked out as a plain file. Setup wrote to its target, ` +
            "which agents find only in a checkout with core.symlinks on.",
        );
      }
      draft.edit(
        part,
        (text) => part.add(text, (remark) => remarks.add(`${scope.shown(part.path)} ${remark}.`)),
      );
    }
  }
  const files = draft.finish();
  for (const { path, before, after, parts } of files) {
    const undo = (text: string) => parts.reduceRight((text, part) => edited(text, part.remove), text);
    if (after === before || (before !== undefined && holdsAny(before, parts))) continue;
    const patch = before === undefined ? undefined : undoPatchOf(before, undo(after!));
    if (patch === undefined) delete patches[path];
    else patches[path] = patch;
  }
  return { files, remarks: [...remarks], patches };
}

function holdsAny(text: string, parts: readonly Part[]): boolean {
  try {
    return parts.some((part) => edited(text, part.remove) !== text);
  } catch (error) {
    // Removing is refused only where there is something to remove.
    if (error instanceof Unreadable) return true;
    throw error;
  }
}

/** The agents that start idd's server, each with the file that says so. */
export function connectedAgents(scope: Scope): Map<AgentName, string> {
  const draft = new Draft(scope);
  return new Map(AGENT_NAMES.flatMap((name) => {
    const server = draft.partsOf(name)
      .find(({ what, path, isIn }) => what === SERVER && draft.peek(path, isIn!));
    return server === undefined ? [] : [[name, scope.realPath(server.path)] as const];
  }));
}

export function planDisconnecting(scope: Scope, names: readonly AgentName[], known: UndoPatches): Plan {
  const draft = new Draft(scope);
  const patches = { ...known };
  const holds = (part: Part) => draft.holds(part);
  // Agents share AGENTS.md and a skill, which stay while one of them is connected.
  const needed = AGENT_NAMES.filter((name) => !names.includes(name))
    .map((name) => draft.partsOf(name))
    .filter((parts) => parts.some((part) => part.what === SERVER && holds(part)))
    .flatMap((parts) => parts.filter((part) => !part.isFormer && holds(part)))
    .map(({ path }) => scope.realPath(path));
  for (const part of names.flatMap((name) => draft.partsOf(name)).reverse()) {
    // A file that cannot be read matters only if setup would write to it.
    const isHeld = holds(part);
    if (isHeld === undefined ? !part.isFormer : isHeld && !needed.includes(scope.realPath(part.path))) {
      draft.edit(part, part.remove);
    }
  }
  const files = draft.finish().filter(({ before, after }) => after !== before);
  for (const file of files) {
    file.after = restored(file.after!, patches[file.path]);
    delete patches[file.path];
  }
  return { files, remarks: [], patches };
}
