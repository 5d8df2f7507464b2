// Records the replies that a person submits together. A reply that is refused does not hold back the others, and the
// page is told what became of each.
import { Refusal } from "../../errors.ts";
import { maskCredentials } from "../../model/text/credentials.ts";
import type { ReplyRequest } from "../../questions/reply.ts";
import { unknownItem, type Visit } from "../auth/visit.ts";
import type { BatchResult, ReplyResult } from "../protocol.ts";

/** What became of each reply so far. */
type Outcomes = Map<ReplyRequest, ReplyResult>;

/** Ends a change that published nothing, so that it is not taken as a sign that the remote can be reached. */
const NOTHING_RECORDED = new Refusal("every reply was refused");

/** A refusal's message is a lower-case clause, and the page shows it as a sentence. */
function refusedResult({ id }: ReplyRequest, { message }: Refusal): ReplyResult {
  return { id, refusal: maskCredentials(`${message.charAt(0).toUpperCase()}${message.slice(1)}.`) };
}

/** A machine may have several clones of one repository, each with questions of its own. */
async function groupByClone(
  visit: Visit,
  replies: readonly ReplyRequest[],
  outcomes: Outcomes,
): Promise<ReplyRequest[][]> {
  const groups = new Map<string, ReplyRequest[]>();
  for (const reply of replies) {
    try {
      const { clone } = await visit.locate({ id: reply.id });
      groups.set(clone.key, [...groups.get(clone.key) ?? [], reply]);
    } catch (error) {
      // A question may have been purged since it was shown.
      if (!(error instanceof Refusal && error.code === "unknown-id")) throw error;
      outcomes.set(reply, refusedResult(reply, error));
    }
  }
  return [...groups.values()];
}

/** Records one clone's replies in one commit. Returns the reason if that could not be published. */
async function recordGroup(
  visit: Visit,
  group: readonly ReplyRequest[],
  outcomes: Outcomes,
): Promise<string | undefined> {
  try {
    const { unpublishedBecause } = await visit.change({ id: group[0]!.id }, async ({ questions }) => {
      const recorded = await questions.replyToAll(group, (reply, refusal) => {
        outcomes.set(reply, refusedResult(reply, refusal));
      });
      if (recorded.length === 0) throw NOTHING_RECORDED;
      const notRefused = group.filter((reply) => !outcomes.has(reply));
      for (const [index, reply] of notRefused.entries()) {
        const { id: currentId, accepted } = recorded[index]!;
        outcomes.set(reply, { id: reply.id, currentId, accepted });
      }
      // The replies may be on several branches, and a failure to publish any of them should be shown.
      return recorded.find((each) => each.unpublishedBecause !== undefined) ?? recorded[0]!;
    });
    return unpublishedBecause;
  } catch (error) {
    if (error === NOTHING_RECORDED) return undefined;
    throw error;
  }
}

/** Records the replies. The result's `id` is the first question whose reply was not accepted, or else the first of all. */
export async function replyInBatch(visit: Visit, replies: readonly ReplyRequest[]): Promise<BatchResult> {
  const outcomes: Outcomes = new Map();
  const groups = await groupByClone(visit, replies, outcomes);
  if (groups.length === 0) throw unknownItem();

  let unpublishedBecause: string | undefined;
  for (const group of groups) {
    const reason = await recordGroup(visit, group, outcomes);
    unpublishedBecause ??= reason;
  }

  const results = replies.map((reply) => outcomes.get(reply)!);
  const firstFailure = results.find(({ accepted }) => !accepted);
  const { id, currentId = id } = firstFailure ?? results[0]!;
  return { id: currentId, accepted: firstFailure === undefined, unpublishedBecause, results };
}
