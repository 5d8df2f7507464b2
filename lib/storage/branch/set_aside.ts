// Publishes the queue, except for any operation that the remote refuses for its content or size. Such an operation is
// "set aside": it stays in the queue with the reason, and is not pushed again until somebody asks for that.
//
// A remote does not say which part of a push it objects to, or whether it objects to every push. So after a refusal:
// 1. A commit that changes nothing is pushed. If that is refused too, content is not the cause and all stays queued.
// 2. The queue is pushed in ever smaller parts, until one operation is refused on its own.
// 3. The remote may have begun to refuse everything meanwhile, so the empty commit and that operation are tried again.
// 4. That operation is set aside, and the rest is pushed. If that is refused, the search starts again.
import type { Change } from "../../model/operations/operations.ts";
import { recordIds, recordsNamedBy } from "../../model/operations/set_aside.ts";
import type { Clone } from "../clone.ts";
import { RefusedPush } from "../remote/rejections.ts";
import type { PublishOptions } from "./next_commit.ts";
import { type QueuedOperation, saveRefusal } from "./queue.ts";
import { applyQueued, readPending } from "./read_branch.ts";
import { viewOf } from "./snapshot.ts";

/** Makes one commit and pushes it. */
type Push = (options: PublishOptions) => Promise<void>;

/** A copy of the records counts as a change, so this gives a commit with the same files as its parent. */
const EMPTY_CHANGE: Change = { subject: "test the remote's rules", decide: (records) => ({ ...records }) };

async function refusalOf(pushing: Promise<void>): Promise<RefusedPush | undefined> {
  try {
    await pushing;
  } catch (error) {
    if (error instanceof RefusedPush) return error;
    throw error;
  }
}

/** An operation may add records that it does not name: a correction adds a revision of its question, for example. */
async function recordsAddedBy(clone: Clone, name: string, queued: QueuedOperation): Promise<string[]> {
  const { snapshot } = await readPending(clone, name);
  const before = await viewOf(clone, name, snapshot, "all");
  const after = await applyQueued(before, [queued]);
  const named = recordsNamedBy(queued.operation);
  const existing = new Set(recordIds(await before.including(named)));
  return recordIds(await after.including(named)).filter((id) => !existing.has(id));
}

/** Publishes the queue up to the first operation that is refused on its own, and sets that one aside. */
async function setFirstRefusedAside(clone: Clone, name: string, push: Push): Promise<void> {
  let { queued } = await readPending(clone, name);
  let size = Math.ceil(queued.length / 2);
  while (queued.length > 0) {
    const part = queued.slice(0, size);
    const pushPart = () => refusalOf(push({ only: part.map(({ operation }) => operation.id) }));
    let refusal = await pushPart();
    if (refusal !== undefined && part.length === 1) {
      await push({ only: [], change: EMPTY_CHANGE });
      refusal = await pushPart();
    }
    if (refusal !== undefined && part.length === 1) {
      const refused = part[0]!;
      const adds = await recordsAddedBy(clone, name, refused);
      return saveRefusal(refused, { remote: clone.remote!, reason: refusal.reason, adds });
    }
    if (refusal !== undefined) size = Math.ceil(part.length / 2);
    queued = (await readPending(clone, name)).queued;
  }
}

/** Publishes as `push(options)` does, except for what the remote refuses. The caller must hold the remote's lock. */
export async function pushExceptRefused(
  clone: Clone,
  name: string,
  options: PublishOptions,
  push: Push,
): Promise<void> {
  const pushPart: Push = (part) => push({ ...part, seals: options.seals });
  while (true) {
    const refusal = await refusalOf(push(options));
    if (refusal === undefined) return;
    const { snapshot, queued } = await readPending(clone, name);
    if (queued.length === 0 || options.replacesHistory) throw refusal;
    // A new branch cannot start with an empty commit. Its first operation, which creates the page, is the test.
    const test = snapshot === undefined
      ? { only: [queued[0]!.operation.id] }
      : { only: [], change: EMPTY_CHANGE };
    if (await refusalOf(pushPart(test)) !== undefined) throw refusal;
    await setFirstRefusedAside(clone, name, pushPart);
  }
}
