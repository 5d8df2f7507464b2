// The names that files had before. Git finds them only by reading history, so what it has found is kept.
import { join } from "../../host/path.ts";
import type { Target } from "./paths.ts";
import { readLine } from "../../storage/files.ts";

/** The time is the commit's, in seconds. */
export type Rename = [to: string, from: string, time: number];

export interface FormerName extends Target {
  /** When it stopped being the file's, in milliseconds. */
  until: number;
}

/** A line that says how far history has been read, and then a line for each rename. */
export const renamesPath = (memoryFolder: string): string => join(memoryFolder, "renames");

export const renameLines = (renames: readonly Rename[]): string =>
  renames.map((rename) => `\n${JSON.stringify(rename)}`).join("");

export const savedRenames = (memoryFolder: string): string => readLine(renamesPath(memoryFolder)) ?? "";

const NEW_NAME = /"(?:[^"\\]|\\.)*"/;

export class Renames {
  /** By the new name as JSON. There can be very many lines, so only those that matter are parsed. */
  readonly #lines = new Map<string, string[]>();

  constructor(text: string) {
    for (const line of text.normalize().split("\n").slice(1)) {
      const to = NEW_NAME.exec(line)?.[0];
      if (to === undefined) continue;
      this.#lines.get(to)?.push(line) ?? this.#lines.set(to, [line]);
    }
  }

  newNames(): string[] {
    return JSON.parse(`[${[...this.#lines.keys()]}]`);
  }

  #to({ path, isFolder }: Target): Rename[] {
    const name = JSON.stringify(path);
    const start = `${name.slice(0, -1)}/`;
    const names = isFolder ? [...this.#lines.keys()].filter((each) => each.startsWith(start)) : [name];
    return names.flatMap((each) => this.#lines.get(each) ?? []).map((line) => JSON.parse(line));
  }

  /** Of a file, or of the files in a folder. */
  formerNames(target: Target): FormerName[] {
    const names = new Map<string, FormerName>();
    const queue = [{ ...target, until: Infinity }];
    for (const name of queue) {
      for (const [, path, time] of this.#to(name)) {
        // A file that took the name later is another file. A commit's time is cut to the second.
        const until = (time + 1) * 1000;
        if (until > name.until || until <= (names.get(path)?.until ?? 0)) continue;
        names.set(path, { path, until });
        queue.push({ path, until });
      }
    }
    return [...names.values()];
  }
}
