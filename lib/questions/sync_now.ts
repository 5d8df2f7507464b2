// Syncing because somebody has asked for it, with `idd sync` or the viewer's button.
import { remedyFor, whySetAside } from "../model/records/set_aside_report.ts";
import type { Caller } from "../project/caller.ts";
import type { Project } from "../project/project.ts";
import { type Recovery, type Synced, syncOnce } from "../sync/sync_once.ts";
import { clearDeadWaiters } from "../presence/blocked.ts";
import { sendWaitingNotifications } from "./announce.ts";

/**
 * Takes in what the remote holds and publishes what this clone holds, and fails if it cannot. It then names each
 * change that is still set aside because the remote refused it.
 *
 * `recovery` says what to do if the remote's history was rewritten, and `yes` allows that to drop records.
 */
export async function syncNow(
  project: Project,
  caller: Caller,
  recovery?: Recovery,
  { yes = false } = {},
): Promise<Synced> {
  const remedy = recovery && { way: recovery, isConfirmed: yes };
  const beforePublishing = () => clearDeadWaiters(project.store);
  const synced = await syncOnce(project, caller, { remedy, beforePublishing });
  await sendWaitingNotifications(project, caller);
  const { setAside } = await project.store.read();
  for (const report of setAside) caller.progress(`${whySetAside(report)}. ${remedyFor(report)}`);
  return synced;
}
