// Keeps idd's data repository small. Every commit and every fetch adds a pack file to it.
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import type { Clone } from "../clone.ts";
import { deleteRefs, git, type Repository, startGit } from "../git/run.ts";
import { readQueue } from "./queue.ts";
import { acceptedNames, acceptedTip } from "./snapshot.ts";

/** The refs that hold a commit only for a while: until it has been pushed, or merged from the user's repository. */
export const SCRATCH_REFS = "refs/scratch/";
const PACKS_PER_REPACK = 32;
/** A `.keep` file protects the pack that git is writing. One that is older than this was left by a killed git. */
const KEEP_FILE_IN_USE_MS = 5000;

const packFolder = ({ gitDir }: Repository): string => join(gitDir, "objects", "pack");

/** Merges the small packs in the background now and then. The cost does not grow with the history, and nothing is deleted. */
export function packWhenDue({ dataRepository }: Clone): void {
  const packs = host.listFolder(packFolder(dataRepository)).filter((name) => name.endsWith(".pack"));
  if (packs.length === 0 || packs.length % PACKS_PER_REPACK !== 0) return;
  const repack = ["repack", "-d", "-q", "-n", "--geometric=2", "--no-write-bitmap-index"];
  startGit(dataRepository, ["-c", "pack.threads=1", ...repack]);
}

/** Returns the commits and files that queued edits refer to. No ref protects them. */
function objectsInQueue(clone: Clone): (string | undefined)[] {
  return readQueue(clone).flatMap(({ operation }) => {
    if (operation.kind !== "edit") return [];
    return [operation.parent, ...Object.values(operation.files ?? {}).map((file) => file?.object)];
  });
}

function removeAbandonedKeepFiles(repository: Repository): void {
  const folder = packFolder(repository);
  for (const name of host.listFolder(folder).filter((each) => each.endsWith(".keep"))) {
    const path = join(folder, name);
    const ageMs = Date.now() - (host.stat(path)?.modifiedMs ?? 0);
    if (ageMs > KEEP_FILE_IN_USE_MS) host.remove(path);
  }
}

/** Deletes every git object that no data branch and no queued operation needs. A purge depends on this. */
export async function pruneUnreachable(clone: Clone): Promise<void> {
  const { dataRepository } = clone;
  const queuedObjects = objectsInQueue(clone);
  await deleteRefs(dataRepository, SCRATCH_REFS);
  // A tip that release 0.2.0 accepted may have no ref yet.
  const tips = acceptedNames(clone).map((name) => acceptedTip(clone, name));
  const needed = [...new Set([...queuedObjects, ...tips])].filter((object) => object !== undefined);
  const input = needed.map((object) => `update ${SCRATCH_REFS}${object} ${object}\n`).join("");
  await git(dataRepository, ["update-ref", "--stdin"], { input });
  removeAbandonedKeepFiles(dataRepository);
  const expireReflogs = ["-c", "gc.reflogExpire=now", "-c", "gc.reflogExpireUnreachable=now"];
  await git(dataRepository, [...expireReflogs, "gc", "--quiet", "--prune=now"]);
  // The report of a crashed `git fast-import` quotes its input.
  for (const name of host.listFolder(dataRepository.gitDir)) {
    if (name.startsWith("fast_import_crash_")) host.remove(join(dataRepository.gitDir, name));
  }
}
