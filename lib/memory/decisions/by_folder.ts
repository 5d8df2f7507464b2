// Says in which folders each decision in force has files, so that the page and `why --markdown` can arrange decisions
// by folder. Evidence that takes a search to find, such as a citation in the code, is left to `why <path>`.
import type { Caller } from "../../project/caller.ts";
import { QuestionnaireReader } from "../../project/find.ts";
import type { Project } from "../../project/project.ts";
import { CheckoutFiles } from "../files/checkout_files.ts";
import { isGlob, parentFolders, patternBase, withoutTrailingSlash } from "../files/paths.ts";
import { updateDecisionIndex } from "../index/update.ts";
import { type Decision, newestFirst } from "./decision.ts";
import { entriesInForce } from "./entry.ts";

export interface PlacedDecision extends Decision {
  /** Sorted. The top of the repository is the empty path. A decision that has no files has no folders. */
  folders: string[];
}

const folderOf = (path: string): string => parentFolders(path).at(-1)!;

/** The tracked files and their folders. A team server holds no code, and then there are none. */
class Tree {
  readonly #folders = new Set<string>();
  readonly #filesByName = new Map<string, string[]>();

  constructor(files: readonly string[]) {
    for (const file of files) {
      const name = file.slice(file.lastIndexOf("/") + 1);
      if (!this.#filesByName.has(name)) this.#filesByName.set(name, []);
      this.#filesByName.get(name)!.push(file);
      if (this.#folders.has(folderOf(file))) continue;
      for (const folder of parentFolders(file)) this.#folders.add(folder);
    }
  }

  /** Returns the folder of a file, folder or glob that a decision was given. */
  folderOfGiven(pattern: string): string {
    const path = withoutTrailingSlash(pattern);
    if (this.#folders.has(path)) return path;
    if (this.#filesEndingIn(path).includes(path)) return folderOf(path);
    if (isGlob(pattern) || pattern === ".") return patternBase(pattern);
    // Nothing is there, so only an extension tells a file from a folder.
    return /\.\w+$/.test(pattern) ? folderOf(path) : path;
  }

  /** Returns the folder of a word in a decision's text, if that word names exactly one file, or a folder. */
  folderOfNamed(word: string): string | undefined {
    // A document that a decision mentions, such as another ADR, is not code that it governs.
    if (/\.(?:mdx?|markdown)$/i.test(word)) return undefined;
    const base = patternBase(word);
    if (word.includes("/") && base !== "" && this.#folders.has(base)) return base;
    const files = this.#filesEndingIn(word);
    if (files.includes(word)) return folderOf(word);
    return files.length === 1 ? folderOf(files[0]!) : undefined;
  }

  #filesEndingIn(suffix: string): string[] {
    const sameName = this.#filesByName.get(suffix.slice(suffix.lastIndexOf("/") + 1)) ?? [];
    return sameName.filter((file) => `/${file}`.endsWith(`/${suffix}`));
  }
}

/** Returns every decision in force and every open question, the newest first. It does not use the network. */
export async function decisionsByFolder(project: Project, caller: Caller): Promise<PlacedDecision[]> {
  const checkout = project.checkout?.top === undefined ? undefined : project.checkout;
  const [listing, { index }] = await Promise.all([
    new CheckoutFiles(checkout).load(),
    updateDecisionIndex(project, new QuestionnaireReader(project), caller),
  ]);
  const tree = new Tree(listing.split("\0").filter(Boolean));
  const entries = entriesInForce(index.segments.flatMap((segment) => segment.all()));
  return newestFirst(entries.map(({ decision, namedPaths = [] }) => {
    const given = (decision!.paths ?? []).map((pattern) => tree.folderOfGiven(pattern));
    // A text also names files in passing, so it places only a decision that was given no paths.
    const folders = given.length > 0 ? given : namedPaths.flatMap((word) => tree.folderOfNamed(word) ?? []);
    return { ...decision!, folders: [...new Set(folders)].sort() };
  }));
}
