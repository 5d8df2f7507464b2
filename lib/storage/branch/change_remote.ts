// Changing where a clone publishes. Either way its records stay, and only they go out, not their local history.
import { host } from "../../host/mod.ts";
import { deleteAcceptedRef } from "./accepted_tips.ts";
import { localTips } from "./read_branch.ts";
import { type Clone, REMOTE_REFS, updateRemoteState } from "../clone.ts";
import { editBetween, mergeBase } from "./commits.ts";
import { fetchedTips } from "../remote/fetched_refs.ts";
import { deleteRefs, git, tryGit } from "../git/run.ts";
import { dequeue, enqueueFirst } from "./queue.ts";
import {
  acceptedNames,
  acceptedSnapshot,
  acceptedTip,
  asCloneWithRemote,
  localRef,
  readSnapshot,
  snapshotFolder,
  snapshotPath,
} from "./snapshot.ts";

/** In a clone that has a remote: queues what was committed while it had none. Every step can be repeated. */
export async function queueLocalCommits(clone: Clone): Promise<void> {
  const local = { ...clone, remote: undefined };
  for (const [name, commit] of await localTips(clone)) {
    const published = acceptedTip(clone, name) ?? (await fetchedTips(clone)).get(name);
    const base = await mergeBase(clone.dataRepository, commit, published);
    dequeue(clone, (await readSnapshot(local, name))?.applied ?? []);
    if (base !== commit) {
      enqueueFirst(clone, name, await editBetween(clone.dataRepository, { base, commit, published }));
    }
    // A run that still commits locally keeps the ref, and the next one comes back to it.
    await tryGit(clone.dataRepository, ["update-ref", "-d", localRef(name), commit]);
    host.remove(snapshotPath(local, name));
  }
}

/** Makes what was taken in from the remote the clone's own, before that remote is forgotten. */
export async function keepAcceptedLocally(clone: Clone): Promise<void> {
  const tips = await localTips(clone);
  for (const name of acceptedNames(clone)) {
    const snapshot = await acceptedSnapshot(clone, name);
    if (snapshot === undefined || tips.has(name)) continue;
    dequeue(clone, snapshot.applied);
    await git(clone.dataRepository, ["update-ref", localRef(name), snapshot.commit]);
  }
}

/** Before the clone publishes to another remote. */
export async function forgetRemote(clone: Clone): Promise<void> {
  await deleteRefs(clone.dataRepository, REMOTE_REFS);
  for (const name of acceptedNames(clone)) await deleteAcceptedRef(clone, name);
  host.remove(snapshotFolder(asCloneWithRemote(clone)));
  const nothing = {
    name: undefined,
    fetchedAt: undefined,
    problems: {},
    refusals: {},
    wantsSignatures: undefined,
  };
  updateRemoteState(clone, nothing);
}
