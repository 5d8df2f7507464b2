// Carries out the changes that a checkout with a token sends. The store that it is given decides what a token may do.
import { Refusal } from "../../../errors.ts";
import { host } from "../../../host/mod.ts";
import { withEntry, withoutEntry } from "../../../model/format/files.ts";
import type { Operation } from "../../../model/operations/operations.ts";
import { recordedOperationId } from "../../../model/operations/token_rights.ts";
import { itemIdOfKey } from "../../../model/records/items.ts";
import type { Records } from "../../../model/records/types.ts";
import { maskCredentials, refuseCredentials } from "../../../model/text/credentials.ts";
import { readQueue, readSetAside } from "../../../storage/branch/queue.ts";
import { acceptedTip, operationsIn } from "../../../storage/branch/snapshot.ts";
import type { Clone } from "../../../storage/clone.ts";
import { tryGit } from "../../../storage/git/run.ts";
import { withRemoteLock } from "../../../storage/remote/remote.ts";
import type { ClaimsRequest, OperationsResponse } from "../../../storage/server/protocol.ts";
import type { Store } from "../../../storage/store.ts";
import { attempt, type Task } from "../../../storage/task.ts";
import type { AgentVisit } from "./agent_visit.ts";
import { inboxItems } from "../../../model/operations/inbox.ts";
import { claimKey } from "../../../model/operations/sessions.ts";

/** An operation that is sent again is looked for in this many commits. Any older one has no effect a second time. */
const COMMITS_SEARCHED = 1000;

/** Returns the ids of the operations that the server has queued, or has published lately. */
async function knownOperations(copy: Clone, branch: string): Promise<Set<string>> {
  // An operation leaves the queue only after the tip has moved, so reading the queue first misses none.
  const queued = readQueue(copy).map(({ operation }) => operation.id);
  const log = ["log", `--max-count=${COMMITS_SEARCHED}`, "--format=%B", acceptedTip(copy, branch)!, "--"];
  return new Set([...queued, ...operationsIn(await tryGit(copy.dataRepository, log) ?? "")]);
}

/**
 * Takes out of the server's queue those of the operations that its git remote has refused, since the sender keeps them
 * and may correct them. Returns the remote's reason for each, or undefined for one that only waited for a refused one.
 */
async function handBackSetAside(
  copy: Clone,
  ids: ReadonlySet<string>,
  task: Task,
): Promise<Map<string, string | undefined>> {
  const reasons = new Map<string, string | undefined>();
  const ownSetAside = () =>
    readSetAside(copy)
      .flatMap(({ refused, dependents }) => [...dependents, refused])
      .filter(({ operation }) => ids.has(operation.id));
  if (ownSetAside().length === 0) return reasons;
  await withRemoteLock(copy, task, () => {
    for (const { operation, refusal, path } of ownSetAside()) {
      reasons.set(operation.id, refusal?.reason);
      host.remove(path);
    }
    return Promise.resolve();
  });
  return reasons;
}

/** Records and publishes the operations in order, up to the first that the token may not perform. */
export async function receiveOperations(
  { token }: AgentVisit,
  store: Store,
  operations: readonly Operation[],
  task: Task,
): Promise<Pick<OperationsResponse, "published" | "refused">> {
  const copy = store.clone!;
  const known = await knownOperations(copy, store.name!);
  const refused: Record<string, string> = {};
  /** The sender's id of each recorded operation, by the id that it has here. */
  const sentIds = new Map<string, string>();
  for (const operation of operations) {
    const id = recordedOperationId(token, operation.id);
    try {
      if (!known.has(id) && !sentIds.has(id)) await store.record([operation]);
      sentIds.set(id, operation.id);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      refused[operation.id] = maskCredentials(error.message);
      break;
    }
  }

  // What could not be published stays queued here, and is left out of the result.
  await attempt(() => store.publish(task));
  const queued = new Set(readQueue(copy).map(({ operation }) => operation.id));
  const handedBack = await handBackSetAside(copy, new Set(sentIds.keys()), task);
  // An earlier request for the same operation, which its sender gave up on, may have taken it out of the queue just
  // now to hand it back. So one that was known before counts as published only if a commit names it.
  const isResent = [...sentIds.keys()].some((id) => known.has(id));
  const stillKnown = isResent ? await knownOperations(copy, store.name!) : known;
  const hasVanished = (id: string) => known.has(id) && !stillKnown.has(id);
  const published: string[] = [];
  for (const [id, sentId] of sentIds) {
    const reason = handedBack.get(id);
    if (reason !== undefined) refused[sentId] = reason;
    else if (!queued.has(id) && !hasVanished(id)) published.push(sentId);
  }
  return { published, refused };
}

/** Changes the claims if the branch is still at the commit on which the sender decided. Returns whether it was. */
export async function receiveClaims(
  agent: AgentVisit,
  store: Store,
  { claims: sent, holdings }: ClaimsRequest,
  task: Task,
): Promise<boolean> {
  refuseCredentials(sent);
  let isCurrent = false;
  // This runs again after a lost race with the git remote, so only the last run's `isCurrent` counts.
  const decide = (records: Records): Records => {
    isCurrent = acceptedTip(store.clone!, store.name!) === holdings[store.name!]?.commit;
    if (!isCurrent) return records;
    const inboxKeys = inboxItems(records, store.name).map(({ kind, id }) => claimKey(kind, id));
    let { claims } = records;
    for (const [key, claim] of Object.entries(sent)) {
      if (claim !== null && !inboxKeys.includes(key)) {
        throw new Refusal("only an item of the inbox can be taken", { code: "invalid-input" });
      }
      claims = claim === null
        ? withoutEntry(claims, key)
        : withEntry(claims, key, { sessionId: agent.session(claim.sessionId), claimedAt: claim.claimedAt });
    }
    return { ...records, claims };
  };
  await store.editExclusively({ subject: "claim", about: Object.keys(sent).map(itemIdOfKey), decide }, task);
  return isCurrent;
}
