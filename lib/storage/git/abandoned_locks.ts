// Git locks a ref by creating `<ref>.lock`. If git is killed, that file stays and blocks every later update of the
// ref. This module removes such files, but only for idd's own refs.
import { host } from "../../host/mod.ts";
import { delay } from "../../host/signals.ts";

/** Git holds a ref's lock for microseconds, so one that lasts this long was left by a killed process. */
const ABANDONED_AFTER_MS = 1500;
const POLL_MS = 50;
/** Matches a path in idd's data repository, or the ref of a data branch in the user's repository. */
const IDD_REF_PATH = /[\\/]idd[\\/]repository\.git[\\/]|[\\/]refs[\\/](heads|remotes[\\/].+?)[\\/]idd-/;

/**
 * If git's error is about the lock of one of idd's refs, this waits until the lock has gone or removes it, and
 * returns true so that the caller runs git again.
 */
export async function waitForRefLock(errorText: string): Promise<boolean> {
  const lock = /Unable to create '([^']+\.lock)': File exists/.exec(errorText)?.[1];
  if (lock === undefined || errorText.includes("remote:") || !IDD_REF_PATH.test(lock)) return false;
  const firstVersion = host.stat(lock)?.version;
  if (firstVersion === undefined) return true;
  for (let waitedMs = 0; host.stat(lock)?.version === firstVersion; waitedMs += POLL_MS) {
    if (waitedMs >= ABANDONED_AFTER_MS) host.remove(lock);
    else await delay(POLL_MS);
  }
  return true;
}
