// The files of a checkout, as far as a decision's text needs them. Git is asked only when that matters.
import { join } from "../../host/path.ts";
import { exists } from "../../storage/files.ts";
import type { Repository } from "../../storage/git/repository.ts";
import { trackedFiles } from "./history.ts";

export class Tree {
  readonly #repository: Repository | undefined;
  /** The sorted paths, each between two NULs. To split 80,000 would take longer than all the rest. */
  #listing: Promise<string> | undefined;
  readonly #endings = new Map<string, string[]>();

  /** A server may hold no code at all. */
  constructor(repository: Repository | undefined) {
    this.#repository = repository;
  }

  has(path: string): boolean {
    return this.#repository !== undefined && exists(join(this.#repository.top!, path));
  }

  list(): Promise<string> {
    const repository = this.#repository;
    return this.#listing ??= repository
      ? trackedFiles(repository).then((files) => `\0${files.normalize()}`)
      : Promise.resolve("");
  }

  async filesIn(folder: string): Promise<string[]> {
    const listing = await this.list();
    const start = `\0${folder}/`;
    const first = listing.indexOf(start);
    if (first === -1) return [];
    let end = first;
    while (listing.startsWith(start, end)) end = listing.indexOf("\0", end + 1);
    return listing.slice(first + 1, end).split("\0");
  }

  /** A text may name a file by the end of its path. That counts where no other file ends so. */
  async isOnlyOneNamed(name: string, path: string): Promise<boolean> {
    if (this.#repository === undefined || this.has(name)) return false;
    const listing = await this.list();
    const end = `/${name}\0`;
    if (!this.#endings.has(name)) {
      const files: string[] = [];
      for (let at = -1; files.length < 2 && (at = listing.indexOf(end, at + 1)) !== -1;) {
        files.push(listing.slice(listing.lastIndexOf("\0", at) + 1, at + end.length - 1));
      }
      this.#endings.set(name, files);
    }
    return this.#endings.get(name)!.every((file) => file === path);
  }
}
