// The lock files that a killed git leaves in the way of idd's refs.
import { host } from "../../host/mod.ts";
import { delay } from "../../host/signals.ts";

/** Git holds a ref's lock for microseconds, so one that lasts this long was left by a killed process. */
const WATCH_MS = 1500;

/** Waits until the lock that git complains of has gone, or removes it. False if the complaint is of another kind. */
export async function waitForRefLock(errorText: string): Promise<boolean> {
  const lock = /Unable to create '([^']+\.lock)': File exists/.exec(errorText)?.[1];
  const isOurs = /[\\/]idd[\\/]repository\.git[\\/]|[\\/]refs[\\/](heads|remotes[\\/].+?)[\\/]idd-/;
  if (lock === undefined || errorText.includes("remote:") || !isOurs.test(lock)) return false;
  const first = host.stat(lock)?.version;
  for (let waited = 0; first !== undefined && host.stat(lock)?.version === first; waited += 50) {
    if (waited >= WATCH_MS) host.remove(lock);
    else await delay(50);
  }
  return true;
}
