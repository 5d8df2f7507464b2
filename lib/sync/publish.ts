// Recording and publishing. Once an operation is recorded, a failure to publish it loses nothing.
import { host } from "../host/mod.ts";
import type { Action } from "../model/operations/operations.ts";
import type { SetAsideReport } from "../model/records/set_aside_report.ts";
import type { Author } from "../model/records/types.ts";
import { SilentRemote } from "../storage/clone.ts";
import { mainCheckout } from "../storage/git/repository.ts";
import { newOperation } from "../storage/branch/queue.ts";
import { SetAsideFailure } from "../storage/remote/rejections.ts";
import type { Store } from "../storage/store.ts";
import { attempt } from "../storage/task.ts";
import type { Caller } from "../project/caller.ts";
import { isLocal } from "../project/actor.ts";

export interface Publication {
  /** Whether the remote holds everything that this clone has recorded, apart from what was set aside earlier. */
  published: boolean;
  /** Why not, when there is a remote. */
  unpublishedBecause?: string;
  /** Set when the remote turns it down, so that waiting will not help. */
  refused?: true;
  /** The refused changes that keep this one from being published. */
  setAside?: SetAsideReport[];
}

export function unpublishedReason({ message, hint }: { message: string; hint?: string }): string {
  return `${message.replace(/\.$/, "")}. ${
    hint ?? "The next `idd sync`, or any later change, publishes it."
  }`;
}

/** Starts a process that outlives this command, and goes on with what could not be done in time. */
export function startBackgroundSync({ repository, name }: Store): void {
  if (repository === undefined) return;
  // An agent's worktree may be removed long before the remote is back.
  const [program, ...args] = host.selfCommand();
  const cwd = mainCheckout(repository);
  host.startDetached(program!, [...args, "sync", "--background", "--branch", name!], { cwd });
}

export async function publish(store: Store, caller: Caller): Promise<Publication> {
  const failure = await attempt(() => store.publish(caller));
  const hasRemote = await store.remote() !== undefined;
  if (failure === undefined) return { published: hasRemote };
  // The remedies are commands, and somebody who has signed in to a server has no terminal there.
  const unpublishedBecause = isLocal(caller.actor) ? unpublishedReason(failure) : failure.message;
  caller.progress(`kept in this clone, not ${hasRemote ? "published" : "committed"}: ${unpublishedBecause}`);
  // A remote that is only slow may answer a process that has more time.
  if (!caller.keepsInSync && failure instanceof SilentRemote) startBackgroundSync(store);
  if (!["push-refused", "login-refused", "set-aside"].includes(failure.code)) {
    return { published: false, unpublishedBecause };
  }
  caller.setExitCode?.(1);
  const refused: Publication = { published: false, unpublishedBecause, refused: true };
  return failure instanceof SetAsideFailure ? { ...refused, setAside: failure.setAside } : refused;
}

export async function recordAndPublish(
  store: Store,
  caller: Caller,
  action: Action,
  actor?: Author,
): Promise<Publication> {
  await store.record([newOperation(action, actor, caller.now())]);
  return publish(store, caller);
}
