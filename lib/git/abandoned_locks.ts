// The lock files that a killed git leaves in the way of idd's refs.
import { host } from "../host/mod.ts";
import { join } from "../host/path.ts";
import { delay } from "../host/shared.ts";
import type { Repository } from "./repository.ts";

/** Git holds a ref's lock for microseconds, so one that lasts this long was left by a killed process. */
const WATCH_MS = 1500;
/** Reftable's lock covers the user's refs too, and their git holds it while a hook runs, so it must be far older. */
const SHARED_LOCK_AGE_MS = 10 * 60_000;

/** Waits until the lock that is there has gone, and removes one that stays. */
async function outwait(lock: string): Promise<void> {
  const first = host.stat(lock);
  if (first === undefined) return;
  for (let waited = 0; waited < WATCH_MS; waited += 50) {
    await delay(50);
    if (host.stat(lock)?.version !== first.version) return;
  }
  host.remove(lock);
}

/** Whether a git command that failed with this complaint is worth running again. */
export async function clearAbandonedLocks(
  { gitDir, commonDir }: Pick<Repository, "gitDir" | "commonDir">,
  complaint: string,
): Promise<boolean> {
  if (complaint.includes("cannot lock references")) {
    // Git does not say which: a linked worktree has a table of its own, for HEAD.
    const locks = [...new Set([commonDir, gitDir])].map((dir) => join(dir, "reftable", "tables.list.lock"))
      .filter((lock) => Date.now() - (host.stat(lock)?.modifiedMs ?? Infinity) > SHARED_LOCK_AGE_MS);
    await Promise.all(locks.map(outwait));
    return locks.length > 0;
  }
  const lock = /Unable to create '([^']+\.lock)': File exists/.exec(complaint)?.[1];
  // Only on idd's own refs, and never on a remote's.
  const ours = lock !== undefined && !complaint.includes("remote:") &&
    (/[\\/]refs[\\/](heads|remotes[\\/].+?)[\\/]idd-/.test(lock) || lock === `${gitDir}/HEAD.lock`);
  if (ours) await outwait(lock);
  return ours;
}
