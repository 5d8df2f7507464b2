// How a command publishes what it has just recorded. A recorded operation is safe in the clone's queue, so a failure
// to publish it does not throw: the result says what happened, and a later command or the sync loop tries again.
import { host } from "../host/mod.ts";
import type { Action } from "../model/operations/operations.ts";
import type { SetAsideReport } from "../model/records/set_aside_report.ts";
import type { Author } from "../model/records/types.ts";
import { REFUSAL_CODES, SilentRemote } from "../storage/remote/remote_state.ts";
import { mainCheckout } from "../storage/git/repository.ts";
import { newOperation } from "../storage/branch/queue.ts";
import { SetAsideFailure } from "../storage/remote/rejections.ts";
import type { Store } from "../storage/store.ts";
import { attempt } from "../storage/task.ts";
import type { Caller } from "../project/caller.ts";
import { isLocal } from "../project/actor.ts";

/** How an attempt to publish went. Commands include these members in their results. */
export interface Publication {
  /** Whether the remote holds everything that this clone has recorded, apart from what was set aside earlier. */
  published: boolean;
  /** Why publishing failed, if it did. */
  unpublishedBecause?: string;
  /** Set when the remote has turned the change down, so that waiting will not help. */
  refused?: true;
  /** The refused changes that keep this one from being published. */
  setAside?: SetAsideReport[];
}

/** Returns a failure's message, followed by what the user can do about it. */
export function unpublishedReason({ message, hint }: { message: string; hint?: string }): string {
  const advice = hint ?? "The next `idd sync`, or any later change, publishes it.";
  return `${message.replace(/\.$/, "")}. ${advice}`;
}

/** Starts `idd sync --background`, which outlives this command and goes on trying to publish and to notify. */
export function startBackgroundSync({ repository, name }: Store): void {
  if (repository === undefined) return;
  const [program, ...args] = host.selfCommand();
  // An agent's worktree may be removed long before the remote is back, so the process runs in the main checkout.
  const cwd = mainCheckout(repository);
  host.startDetached(program!, [...args, "sync", "--background", "--branch", name!], { cwd });
}

/** Publishes all that the clone has queued. If that fails it tells the user why, and after a refusal sets exit code 1. */
export async function publish(store: Store, caller: Caller): Promise<Publication> {
  const failure = await attempt(() => store.publish(caller));
  const hasRemote = await store.remote() !== undefined;
  if (failure === undefined) return { published: hasRemote };

  // The advice names commands, and somebody who has signed in to a server has no terminal there.
  const unpublishedBecause = isLocal(caller.actor) ? unpublishedReason(failure) : failure.message;
  caller.progress(`kept in this clone, not ${hasRemote ? "published" : "committed"}: ${unpublishedBecause}`);
  // A remote that is only slow may answer a process that has more time.
  // So may a team server that is restarting, and a sandbox may run no later command that would send this.
  const mayPass = failure instanceof SilentRemote || (store.clone?.server && failure.code === "unreachable");
  if (!caller.keepsInSync && mayPass) startBackgroundSync(store);
  if (!REFUSAL_CODES.includes(failure.code)) return { published: false, unpublishedBecause };

  caller.setExitCode?.(1);
  const refused: Publication = { published: false, unpublishedBecause, refused: true };
  return failure instanceof SetAsideFailure ? { ...refused, setAside: failure.setAside } : refused;
}

/** Publishes each of the stores' branches once, and returns how that went by the branch's name. */
export async function publishEach(
  stores: readonly Store[],
  caller: Caller,
): Promise<Map<Store["name"], Publication>> {
  const publications = new Map<Store["name"], Publication>();
  for (const store of stores) {
    if (!publications.has(store.name)) publications.set(store.name, await publish(store, caller));
  }
  return publications;
}

/** Records one operation in the name of `author`, and publishes it. */
export async function recordAndPublish(
  store: Store,
  caller: Caller,
  action: Action,
  author?: Author,
): Promise<Publication> {
  await store.record([newOperation(action, author, caller.now())]);
  return publish(store, caller);
}
