// Asks git which commits cite a decision, in their message or by changing its ADR's file, and what else they changed.
import { join } from "../../host/path.ts";
import type { Repository } from "../../storage/git/repository.ts";
import { OFFLINE, tryGit } from "../../storage/git/run.ts";
import { citationsIn } from "./citations.ts";
import { PLAIN_LISTING, splitListing } from "./history.ts";
import { cachedHistory } from "./history_cache.ts";
import { isGenerated } from "./implementation.ts";

export interface CitingCommit {
  /** Abbreviated. */
  hash: string;
  /** In seconds. */
  time: number;
  /** Whatever in its message may cite a decision. */
  cites: string[];
  /** Whatever in the names of its Markdown files may cite one. */
  edits: string[];
  /** Without lock files and generated files. */
  files: string[];
}

/** Older commits say little about today's code, and the first `why` would have to wait for them. */
const MAX_COMMITS_READ = 5000;
/** A commit that changes more files than this says nothing about any one of them. */
const MAX_FILES = 300;

export class CitingCommits {
  /** One line of JSON for each commit. There can be thousands, so only those that are needed get parsed. */
  readonly #lines: string;

  constructor(lines = "") {
    this.#lines = lines;
  }

  /** Reads only the commits that have not been read before. */
  static async read(repository: Repository, memoryFolder: string): Promise<CitingCommits> {
    const path = join(memoryFolder, "citing-commits");
    const readCommits = (range: readonly string[]) => listCitingCommits(repository, range);
    return new CitingCommits(await cachedHistory(repository, { path, sinceMs: 0, readCommits }));
  }

  /** Returns the commits that changed a file or, if the path ends in a slash, anything in a folder. */
  changing(path: string): CitingCommit[] {
    const quoted = JSON.stringify(path);
    const sought = path.endsWith("/") ? quoted.slice(0, -1) : quoted;
    const commits: CitingCommit[] = [];
    let match = this.#lines.indexOf(sought);
    while (match !== -1) {
      const start = this.#lines.lastIndexOf("\n", match);
      const next = this.#lines.indexOf("\n", match);
      const end = next === -1 ? this.#lines.length : next;
      const commit: CitingCommit = JSON.parse(this.#lines.slice(start, end));
      if (path.endsWith("/") || commit.files.includes(path)) commits.push(commit);
      match = this.#lines.indexOf(sought, end);
    }
    return commits;
  }
}

async function listCitingCommits(
  repository: Repository,
  range: readonly string[],
): Promise<string | undefined> {
  const options = ["--no-merges", "--no-renames", "--name-only", "--no-show-signature", ...PLAIN_LISTING];
  const args = ["log", "--format=%x01%ct %h%x02%B%x02", `-${MAX_COMMITS_READ}`, ...options, ...range, "--"];
  const log = await tryGit(repository, args, OFFLINE);
  return log?.normalize().split("\x01").map(commitLine).join("");
}

/** Returns an empty text for a commit that is no evidence. */
function commitLine(entry: string): string {
  const [heading = "", message = "", listing = ""] = entry.split("\x02");
  const [time, hash = ""] = heading.split(" ");
  const files = splitListing(listing.replace("\0\n", "")).filter((path) => !isGenerated(path));
  if (files.length === 0 || files.length > MAX_FILES) return "";
  const cites = citationsIn(message);
  const edits = citationsIn(files.filter((path) => /\.mdx?$/.test(path)).join("\n"));
  if (cites.length + edits.length === 0) return "";
  const commit: CitingCommit = { hash, time: Number(time), cites, edits, files };
  return `\n${JSON.stringify(commit)}`;
}
