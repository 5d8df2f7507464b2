// Sends what a person does to decisions, such as retiring them.
import type { AmendRequest } from "../../../lib/questions/decisions/effects.ts";
import type { AmendResponse } from "../../../lib/server/protocol.ts";
import { postAction } from "../core.ts";

export interface AmendOutcome {
  /** Why each request was refused, or undefined for one that was recorded. */
  refusals: (string | undefined)[];
  /** What a toast needs to say whether the change was published. */
  saved: { id: string; unpublishedBecause?: string };
}

export async function amend(
  requests: readonly AmendRequest[],
  repo: string | undefined,
): Promise<AmendOutcome> {
  const { results, unpublishedBecause } = await postAction<AmendResponse>("amend", { requests }, { repo });
  return { refusals: results.map(({ refusal }) => refusal), saved: { id: "", unpublishedBecause } };
}
