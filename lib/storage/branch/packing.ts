// Keeping idd's own repository small. Every commit and every fetch leaves a pack.
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import type { Clone } from "../clone.ts";
import { deleteRefs, git, startGit } from "../git/run.ts";
import { readQueue } from "./queue.ts";
import { acceptedNames, acceptedTip } from "./snapshot.ts";

/** Where a commit waits while it is pushed, and where the user's commits arrive. */
export const SCRATCH_REFS = "refs/scratch/";
const MOST_PACKS = 32;
const MARK_IN_USE_MS = 5000;

/** Merges the small packs in the background. That costs the same at any size of history, and removes nothing. */
export function packWhenDue({ dataRepository }: Clone): void {
  const packs = host.listFolder(join(dataRepository.gitDir, "objects", "pack")).filter((name) =>
    name.endsWith(".pack")
  );
  if (packs.length === 0 || packs.length % MOST_PACKS !== 0) return;
  startGit(dataRepository, [
    "-c",
    "pack.threads=1",
    "repack",
    "-d",
    "-q",
    "-n",
    "--geometric=2",
    "--no-write-bitmap-index",
  ]);
}

/** Deletes every object that no data branch, and no queued operation, needs. */
export async function pruneUnreachable(clone: Clone): Promise<void> {
  const { dataRepository } = clone;
  const needed = readQueue(clone).flatMap(({ operation }) =>
    operation.kind !== "edit"
      ? []
      : [operation.parent, ...Object.values(operation.files ?? {}).map((file) => file?.object)]
  );
  await deleteRefs(dataRepository, SCRATCH_REFS);
  // A tip that release 0.2.0 accepted may have no ref yet.
  const accepted = acceptedNames(clone).map((name) => acceptedTip(clone, name));
  const kept = [...new Set([...needed, ...accepted])].filter((object) => object !== undefined);
  const input = kept.map((object) => `update ${SCRATCH_REFS}${object} ${object}\n`).join("");
  await git(dataRepository, ["update-ref", "--stdin"], { input });
  // A git that was killed leaves the mark that shields its pack from `gc`.
  const packs = join(dataRepository.gitDir, "objects", "pack");
  for (const mark of host.listFolder(packs).filter((name) => name.endsWith(".keep"))) {
    if (Date.now() - (host.stat(join(packs, mark))?.modifiedMs ?? 0) > MARK_IN_USE_MS) {
      host.remove(join(packs, mark));
    }
  }
  await git(dataRepository, [
    "-c",
    "gc.reflogExpire=now",
    "-c",
    "gc.reflogExpireUnreachable=now",
    "gc",
    "--quiet",
    "--prune=now",
  ]);
  for (const name of host.listFolder(dataRepository.gitDir)) {
    if (name.startsWith("fast_import_crash_")) host.remove(join(dataRepository.gitDir, name));
  }
}
