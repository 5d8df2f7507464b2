// Sends what a person does to decisions, such as retiring them.
import type { AmendRequest } from "../../../lib/questions/decisions/effects.ts";
import type { AmendResponse } from "../../../lib/server/protocol.ts";
import { postAction } from "../core.ts";

export interface AmendOutcome {
  /** Why each request was refused, or undefined for one that was recorded. */
  refusals: (string | undefined)[];
  /** A sentence for each path that matches no file. */
  unmatched: string[];
  /** What a toast needs to say whether the change was published. */
  saved: { id: string; unpublishedBecause?: string };
}

export async function amend(
  requests: readonly AmendRequest[],
  repo: string | undefined,
): Promise<AmendOutcome> {
  const response = await postAction<AmendResponse>("amend", { requests }, { repo });
  const { results, unmatched, unpublishedBecause } = response;
  const refusals = results.map(({ refusal }) => refusal);
  return { refusals, unmatched, saved: { id: "", unpublishedBecause } };
}
