// Recording several replies at once. One that is refused does not hold back the others.
import { Refusal } from "../../errors.ts";
import { maskCredentials } from "../../model/text/credentials.ts";
import type { ReplyRequest } from "../../questions/reply.ts";
import type { BatchResult, ReplyResult } from "../protocol.ts";
import { unknownItem, type Visit } from "../auth/visit.ts";

/** Ends a change that published nothing, which must not be taken as a sign that the remote can be reached. */
const NOTHING_RECORDED = new Refusal("every reply was refused");

/** A refusal's message is a lower-case clause. */
function asSentence({ message }: Refusal): string {
  return maskCredentials(`${message.charAt(0).toUpperCase()}${message.slice(1)}.`);
}

export async function replyInBatch(visit: Visit, replies: readonly ReplyRequest[]): Promise<BatchResult> {
  const outcomes = new Map<ReplyRequest, ReplyResult>();
  const onRefusal = (reply: ReplyRequest, refusal: Refusal) => {
    outcomes.set(reply, { id: reply.id, refusal: asSentence(refusal) });
  };

  // A machine may have several clones of one repository, each with questions of its own.
  const byClone = new Map<string, ReplyRequest[]>();
  for (const reply of replies) {
    try {
      const { key } = (await visit.place({ id: reply.id })).clone;
      byClone.set(key, [...byClone.get(key) ?? [], reply]);
    } catch (error) {
      // A question may have been purged since it was shown. If none is known, the request itself is refused below.
      if (!(error instanceof Refusal && error.code === "unknown-id")) throw error;
      onRefusal(reply, error);
    }
  }
  if (byClone.size === 0) throw unknownItem();

  let unpublishedBecause: string | undefined;
  for (const batch of byClone.values()) {
    try {
      const done = await visit.change({ id: batch[0]!.id }, async ({ questions }) => {
        const recorded = await questions.replyToAll(batch, onRefusal);
        if (recorded.length === 0) throw NOTHING_RECORDED;
        batch.filter((reply) => !outcomes.has(reply)).forEach((reply, index) => {
          const { id: currentId, accepted } = recorded[index]!;
          outcomes.set(reply, { id: reply.id, currentId, accepted });
        });
        return recorded.find((each) => each.unpublishedBecause !== undefined) ?? recorded[0]!;
      });
      unpublishedBecause ??= done.unpublishedBecause;
    } catch (error) {
      if (error !== NOTHING_RECORDED) throw error;
    }
  }

  const results = replies.map((reply) => outcomes.get(reply)!);
  const firstFailure = results.find(({ accepted }) => !accepted);
  const { id, currentId = id } = firstFailure ?? results[0]!;
  return { id: currentId, accepted: firstFailure === undefined, unpublishedBecause, results };
}
