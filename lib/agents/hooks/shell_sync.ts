// Syncs the clone from a hook, on behalf of a command that could not reach the remote from the agent's shell.
// Gemini CLI's shell withholds git's credentials, but its hooks have them. The command leaves a request for the hook.
import type { Caller } from "../../project/caller.ts";
import type { Project } from "../../project/project.ts";
import { publish } from "../../sync/publish.ts";
import { takeSyncRequest } from "../../storage/remote/restricted_shell.ts";

/** Returns what to tell the agent, or undefined if no command has asked for a sync. */
export async function syncForShell(project: Project, hookCaller: Caller): Promise<string | undefined> {
  const { store } = project;
  if (store.clone === undefined || !takeSyncRequest(store.clone)) return undefined;
  // The agent reads the outcome in the returned text, so it is not also printed as a remark.
  const caller = { ...hookCaller, progress() {} };
  const fetchFailure = await project.refresh(caller);
  const { unpublishedBecause } = await publish(project.store, caller);
  const problem = unpublishedBecause ?? fetchFailure?.message;
  if (problem !== undefined) return `idd could not sync this clone from outside the shell either: ${problem}`;
  const exception = store.setAside().length > 0 ? ", except what the remote has refused" : "";
  return `idd has now synced this clone from outside the shell. What you recorded there is published${exception}.`;
}
