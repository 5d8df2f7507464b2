// A purge replaces a branch's history by one commit. That commit lists the commits that it replaces, so that a clone
// can tell a purge, which it follows, from a rewrite that has lost something.
import { host } from "../../host/mod.ts";
import {
  type Identified,
  markerTest,
  type PurgeMarkers,
  recordsWithin,
  REPLACED_PATH,
} from "../../model/operations/markers.ts";
import { readFiles } from "../git/objects.ts";
import { git, isAncestor, type Repository, textOf, tryGit } from "../git/run.ts";

/** Names the published commit of which a commit is this clone's purged copy. */
const COPY_TRAILER = "Purged-copy-of:";
const FILES_READ_AT_ONCE = 100;

/** The list does not hold the commits' ids, because a forge may go on serving an old commit to whoever knows its id. */
const fingerprint = (commit: string): string => host.sha256(commit).slice(0, 12);

const linesOf = (text = ""): string[] => text.split("\n").filter((line) => line !== "");

/** Returns the fingerprints of the commits that lead to `tip`, and of those that purges have replaced. */
async function wholeHistory(repository: Repository, tip: string): Promise<Set<string>> {
  const history = new Set<string>();
  for (const line of linesOf(await git(repository, ["rev-list", "--parents", tip, "--"]))) {
    const [commit, ...parents] = line.split(" ");
    history.add(fingerprint(commit!));
    if (parents.length > 0) continue;
    const replaced = await tryGit(repository, ["cat-file", "blob", `${commit}:${REPLACED_PATH}`]);
    for (const each of linesOf(replaced)) history.add(each);
  }
  return history;
}

/** Returns the content of the list, for a commit that replaces the history of `tip`. */
export async function replacedList(repository: Repository, tip: string): Promise<string> {
  return [...await wholeHistory(repository, tip)].map((each) => `${each}\n`).join("");
}

/** Returns the fingerprint of a commit, or of the published one of which it is a purged copy. */
async function publishedFingerprint(repository: Repository, commit: string): Promise<string> {
  const message = await tryGit(repository, ["log", "-1", "--format=%B", commit, "--"]);
  const trailer = linesOf(message).find((line) => line.startsWith(COPY_TRAILER));
  return trailer?.slice(COPY_TRAILER.length).trim() ?? fingerprint(commit);
}

/** Returns the message for a purged copy that stays in this clone, because the remote has lost the original. */
export async function purgedCopyMessage(repository: Repository, original: string): Promise<string> {
  return `idd: purge [skip ci]\n\n${COPY_TRAILER} ${await publishedFingerprint(repository, original)}\n`;
}

/** Whether `tip` was built on `commit`, perhaps with purges in between. */
export async function buildsOn(repository: Repository, tip: string, commit: string): Promise<boolean> {
  if (await isAncestor(repository, commit, tip)) return true;
  const history = await wholeHistory(repository, tip);
  return history.has(fingerprint(commit)) || history.has(await publishedFingerprint(repository, commit));
}

/** Yields every version of every record, a file at a time, in the commits that these arguments of `git rev-list` select. */
export async function* recordsInHistory(
  repository: Repository,
  selection: readonly string[],
): AsyncGenerator<Identified[]> {
  const files = linesOf(await git(repository, ["rev-list", "--objects", ...selection]))
    .filter((line) => /^\w+ idd\/.*\.json$/.test(line))
    .map((line) => [line, { object: line.slice(0, line.indexOf(" ")) }] as const);
  for (let start = 0; start < files.length; start += FILES_READ_AT_ONCE) {
    const contents = await readFiles(repository, files.slice(start, start + FILES_READ_AT_ONCE));
    for (const bytes of contents.values()) yield recordsWithin(parseLeniently(textOf(bytes)));
  }
}

/** Parses JSON, and returns undefined for a damaged file. An old commit may hold one that a later commit has repaired. */
export function parseLeniently(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Whether merging `parent` into `base` would bring in a commit that holds a purged record. */
export async function bringsPurged(
  repository: Repository,
  { base, parent }: { base: string | undefined; parent: string },
  markers: PurgeMarkers,
): Promise<boolean> {
  // Following a purge deletes the old commits, perhaps while the merge was being prepared.
  if (await tryGit(repository, ["cat-file", "-e", parent]) === undefined) return true;
  const isMarked = markerTest(markers);
  const selection = base === undefined ? [parent, "--"] : [parent, `^${base}`, "--"];
  for await (const records of recordsInHistory(repository, selection)) {
    if (records.some(isMarked)) return true;
  }
  return false;
}
