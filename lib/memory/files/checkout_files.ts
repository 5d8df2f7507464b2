// Answers questions about the files of a checkout. Git is asked for the list of tracked files only if that is needed.
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import { exists } from "../../storage/files.ts";
import type { Repository } from "../../storage/git/repository.ts";
import { git } from "../../storage/git/run.ts";
import { citationsInFile } from "./citations.ts";

export class CheckoutFiles {
  readonly #checkout: Repository | undefined;
  #listing: Promise<string> | undefined;
  /** Holds up to two files for each suffix, which is enough to tell whether there is only one. */
  readonly #filesBySuffix = new Map<string, string[]>();

  /** A team server holds no code. It gives no checkout, and then there are no files. */
  constructor(checkout: Repository | undefined) {
    this.#checkout = checkout;
  }

  /** Says whether anything is at this path, tracked or not. */
  has(path: string): boolean {
    return this.#checkout !== undefined && exists(join(this.#checkout.top!, path));
  }

  isFile(path: string): boolean {
    return this.has(path) && host.stat(join(this.#checkout!.top!, path))?.kind === "file";
  }

  /** Returns whatever in a file may cite a decision. */
  citationsIn(path: string): string[] {
    return this.#checkout === undefined ? [] : citationsInFile(join(this.#checkout.top!, path));
  }

  /**
   * Returns the sorted paths of the tracked files as one text, with a NUL before and after each. The text is searched
   * as it is, because splitting 80,000 paths would take longer than all the rest of `why`.
   */
  load(): Promise<string> {
    this.#listing ??= this.#listTrackedFiles();
    return this.#listing;
  }

  /** Returns the tracked files in a folder, at any depth. */
  async filesIn(folder: string): Promise<string[]> {
    const listing = await this.load();
    const prefix = `\0${folder}/`;
    const start = listing.indexOf(prefix);
    if (start === -1) return [];
    let end = start;
    while (listing.startsWith(prefix, end)) end = listing.indexOf("\0", end + 1);
    return listing.slice(start + 1, end).split("\0");
  }

  /** Says whether a suffix such as `cart.ts` can only mean this path, because no other file's path is it or ends in it. */
  async isOnlyFileEndingIn(suffix: string, path: string): Promise<boolean> {
    if (this.#checkout === undefined || this.has(suffix)) return false;
    if (!this.#filesBySuffix.has(suffix)) {
      this.#filesBySuffix.set(suffix, firstTwoEndingIn(await this.load(), suffix));
    }
    return this.#filesBySuffix.get(suffix)!.every((file) => file === path);
  }

  async #listTrackedFiles(): Promise<string> {
    if (this.#checkout === undefined) return "";
    const listing = await git(this.#checkout, ["ls-files", "-z", "--deduplicate"]);
    return `\0${listing.normalize()}`;
  }
}

function firstTwoEndingIn(listing: string, suffix: string): string[] {
  const sought = `/${suffix}\0`;
  const files: string[] = [];
  let match = listing.indexOf(sought);
  while (match !== -1) {
    const start = listing.lastIndexOf("\0", match) + 1;
    files.push(listing.slice(start, match + sought.length - 1));
    if (files.length === 2) break;
    match = listing.indexOf(sought, match + 1);
  }
  return files;
}
