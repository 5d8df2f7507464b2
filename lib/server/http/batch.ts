// Records what a person submits for several questions together, such as replies or withdrawals. A request that is
// refused does not hold back the others, and the page is told what became of each.
import { Refusal } from "../../errors.ts";
import { maskCredentials } from "../../model/text/credentials.ts";
import type { Context } from "../../registry/types.ts";
import type { Publication } from "../../sync/publish.ts";
import { unknownItem, type Visit } from "../auth/visit.ts";
import type { BatchResult, ReplyResult } from "../protocol.ts";

/** What is asked for one question. */
interface Request {
  id: string;
}

/** Records one clone's requests. It returns a result for each that it has not passed to `onRefusal`, in order. */
type Recorder<Each extends Request> = (
  questions: Context["questions"],
  requests: readonly Each[],
  onRefusal: (request: Request, refusal: Refusal) => void,
) => Promise<({ id: string; accepted: boolean } & Publication)[]>;

/** What became of each request so far. */
type Outcomes = Map<Request, ReplyResult>;

/** Ends a change that published nothing, so that it is not taken as a sign that the remote can be reached. */
const NOTHING_RECORDED = new Refusal("every request was refused");

/** A refusal's message is a lower-case clause, and the page shows it as a sentence. */
function refusedResult({ id }: Request, { message }: Refusal): ReplyResult {
  return { id, refusal: maskCredentials(`${message.charAt(0).toUpperCase()}${message.slice(1)}.`) };
}

/** A machine may have several clones of one repository, each with questions of its own. */
async function groupByClone<Each extends Request>(
  visit: Visit,
  requests: readonly Each[],
  outcomes: Outcomes,
): Promise<Each[][]> {
  const groups = new Map<string, Each[]>();
  for (const request of requests) {
    try {
      const { clone } = await visit.locate({ id: request.id });
      groups.set(clone.key, [...groups.get(clone.key) ?? [], request]);
    } catch (error) {
      // A question may have been purged since it was shown.
      if (!(error instanceof Refusal && error.code === "unknown-id")) throw error;
      outcomes.set(request, refusedResult(request, error));
    }
  }
  return [...groups.values()];
}

/** Records one clone's requests in one commit. Returns the reason if that could not be published. */
async function recordGroup<Each extends Request>(
  visit: Visit,
  group: readonly Each[],
  record: Recorder<Each>,
  outcomes: Outcomes,
): Promise<string | undefined> {
  try {
    const { unpublishedBecause } = await visit.change({ id: group[0]!.id }, async ({ questions }) => {
      const recorded = await record(questions, group, (request, refusal) => {
        outcomes.set(request, refusedResult(request, refusal));
      });
      if (recorded.length === 0) throw NOTHING_RECORDED;
      const notRefused = group.filter((request) => !outcomes.has(request));
      for (const [index, request] of notRefused.entries()) {
        const { id: currentId, accepted } = recorded[index]!;
        outcomes.set(request, { id: request.id, currentId, accepted });
      }
      // The requests may be on several branches, and a failure to publish any of them should be shown.
      return recorded.find((each) => each.unpublishedBecause !== undefined) ?? recorded[0]!;
    });
    return unpublishedBecause;
  } catch (error) {
    if (error === NOTHING_RECORDED) return undefined;
    throw error;
  }
}

/** Records the requests. The result's `id` is the first question whose request was not accepted, or else the first of all. */
export async function recordBatch<Each extends Request>(
  visit: Visit,
  requests: readonly Each[],
  record: Recorder<Each>,
): Promise<BatchResult> {
  const outcomes: Outcomes = new Map();
  const groups = await groupByClone(visit, requests, outcomes);
  if (groups.length === 0) throw unknownItem();

  let unpublishedBecause: string | undefined;
  for (const group of groups) {
    const reason = await recordGroup(visit, group, record, outcomes);
    unpublishedBecause ??= reason;
  }

  const results = requests.map((request) => outcomes.get(request)!);
  const firstFailure = results.find(({ accepted }) => !accepted);
  const { id, currentId = id } = firstFailure ?? results[0]!;
  return { id: currentId, accepted: firstFailure === undefined, unpublishedBecause, results };
}
