// The steps for changing where a clone publishes: to a remote, to another one, or to none. The clone keeps its records
// throughout. Only the records go to the new remote, and not the history of how they were committed here.
import { host } from "../../host/mod.ts";
import { type Clone, REMOTE_REFS } from "../clone.ts";
import { deleteRefs, git, tryGit } from "../git/run.ts";
import { fetchedTips } from "../remote/fetched_refs.ts";
import { updateRemoteState } from "../remote/remote_state.ts";
import { deleteAcceptedRef } from "./accepted_tips.ts";
import { editBetween, mergeBase } from "./commits.ts";
import { dequeue, enqueueFirst } from "./queue.ts";
import { localTips } from "./read_branch.ts";
import { acceptedNames, acceptedSnapshot, acceptedTip, localRef, readSnapshot } from "./snapshot.ts";
import { asCloneWithRemote, snapshotFolder, snapshotPath } from "./snapshot_cache.ts";

/** In a clone that now has a remote, this queues what was committed while it had none. It is safe to repeat. */
export async function queueLocalCommits(clone: Clone): Promise<void> {
  const { dataRepository } = clone;
  const cloneWithoutRemote = { ...clone, remote: undefined };
  for (const [name, commit] of await localTips(clone)) {
    const published = acceptedTip(clone, name) ?? (await fetchedTips(clone)).get(name);
    const base = await mergeBase(dataRepository, commit, published);
    const snapshot = await readSnapshot(cloneWithoutRemote, name);
    dequeue(clone, snapshot?.applied ?? []);
    if (base !== commit) {
      enqueueFirst(clone, name, await editBetween(dataRepository, { base, commit, published }));
    }
    // If another process has committed locally meanwhile, the ref is not deleted, and the next call handles it.
    await tryGit(dataRepository, ["update-ref", "-d", localRef(name), commit]);
    host.remove(snapshotPath(cloneWithoutRemote, name));
  }
}

/** Makes the tips that were accepted from the remote the clone's local tips. Call it before `forgetRemote`. */
export async function keepAcceptedLocally(clone: Clone): Promise<void> {
  const tips = await localTips(clone);
  for (const name of acceptedNames(clone)) {
    const snapshot = await acceptedSnapshot(clone, name);
    if (snapshot === undefined || tips.has(name)) continue;
    dequeue(clone, snapshot.applied);
    await git(clone.dataRepository, ["update-ref", localRef(name), snapshot.commit]);
  }
}

/** Removes the refs, snapshots and problems that came from the remote, so that another remote starts afresh. */
export async function forgetRemote(clone: Clone): Promise<void> {
  await deleteRefs(clone.dataRepository, REMOTE_REFS);
  for (const name of acceptedNames(clone)) await deleteAcceptedRef(clone, name);
  host.remove(snapshotFolder(asCloneWithRemote(clone)));
  updateRemoteState(clone, {
    name: undefined,
    fetchedAt: undefined,
    problems: {},
    refusals: {},
    wantsSignatures: undefined,
  });
}
