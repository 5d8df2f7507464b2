// Follows a list of renames back in time, to find the names that a file had before. Decisions that were made under a
// former name still govern the file.
import { parentFolders, type Target, withoutTrailingSlash } from "./paths.ts";

/**
 * The time is the commit's, in seconds. The new name comes first, so that a line can be found without parsing it. A
 * folder's names end in a slash.
 */
export type Rename = [to: string, from: string, time: number];

export interface FormerName extends Target {
  /** When the file stopped having this name, in milliseconds. */
  until: number;
}

const FIRST_JSON_STRING = /"(?:[^"\\]|\\.)*"/;

/** Writes each rename as a line of JSON. Each line starts with its newline, so such texts can simply be joined. */
export function renameLines(renames: readonly Rename[]): string {
  return renames.map((rename) => `\n${JSON.stringify(rename)}`).join("");
}

export class Renames {
  /** The key is the new name as JSON. There can be very many lines, so only those that are needed get parsed. */
  readonly #linesByNewName = new Map<string, string[]>();

  /** Takes the output of `renameLines`. Whatever comes before the first newline is ignored. */
  constructor(text: string) {
    for (const line of text.normalize().split("\n").slice(1)) {
      const newName = FIRST_JSON_STRING.exec(line)?.[0];
      if (newName === undefined) continue;
      const lines = this.#linesByNewName.get(newName);
      if (lines === undefined) this.#linesByNewName.set(newName, [line]);
      else lines.push(line);
    }
  }

  /** Returns every name that a file or a folder was renamed to. */
  newNames(): string[] {
    return JSON.parse(`[${[...this.#linesByNewName.keys()].join()}]`);
  }

  /** Returns the former names of a file, or of all the files in a folder. */
  formerNames(target: Target): FormerName[] {
    const found = new Map<string, FormerName>();
    const queue: FormerName[] = [{ ...target, until: Infinity }];
    const followedMoves = new Set<string>();
    for (const name of queue) {
      for (const [, path, time] of [...this.#renamesTo(name), ...this.#movesOfFolders(name, followedMoves)]) {
        // A commit's time is rounded down to the second.
        const until = (time + 1) * 1000;
        const isAnotherFile = until > name.until;
        const isKnown = until <= (found.get(path)?.until ?? 0);
        if (isAnotherFile || isKnown) continue;
        const former = { path: withoutTrailingSlash(path), isFolder: path.endsWith("/"), until };
        found.set(path, former);
        queue.push(former);
      }
    }
    return [...found.values()];
  }

  /** Whatever is in a folder that moved, even if it was added later, also has a name in the former folder. */
  #movesOfFolders({ path, isFolder, until }: FormerName, followed: Set<string>): Rename[] {
    const renames: Rename[] = [];
    for (const move of parentFolders(path).flatMap((folder) => this.#renamesTo({ path: `${folder}/` }))) {
      const [to, from, time] = move;
      // Each move is followed once, because moves can form a loop in which the path keeps growing.
      if (time * 1000 >= until || followed.has(move.join())) continue;
      followed.add(move.join());
      renames.push([path, `${from}${path.slice(to.length)}${isFolder ? "/" : ""}`, time]);
    }
    return renames;
  }

  #renamesTo({ path, isFolder }: Target): Rename[] {
    const quoted = JSON.stringify(path);
    // The names in a folder start with the folder's own, up to its closing quote, and then a slash.
    const folderPrefix = `${quoted.slice(0, -1)}/`;
    const newNames = isFolder
      ? [...this.#linesByNewName.keys()].filter((name) => name.startsWith(folderPrefix))
      : [quoted];
    return newNames.flatMap((name) => this.#linesByNewName.get(name) ?? []).map((line) => JSON.parse(line));
  }
}
