// Sends one action for many questions, which may be in several repositories.
import type { TriageAction } from "../../../lib/questions/triage.ts";
import type { BatchResult, Row } from "../../../lib/server/protocol.ts";
import type { RequestError } from "../client/requests.ts";
import { errorText, postAction } from "../core.ts";

export interface TriageOutcome {
  done: Row[];
  /** The questions that were not done, each with the reason as a sentence. */
  failures: { row: Row; reason: string }[];
  unpublishedBecause?: string;
}

const OVERTAKEN = "It was answered or reworded at the same moment. Look at it again.";

/** Sends one request for each repository. A request that fails holds back no other. */
export async function sendTriage(rows: Row[], action: TriageAction): Promise<TriageOutcome> {
  const outcome: TriageOutcome = { done: [], failures: [] };
  for (const repo of new Set(rows.map((row) => row.repo))) {
    const group = rows.filter((row) => row.repo === repo);
    try {
      const ids = group.map(({ id }) => id);
      const { results, unpublishedBecause } = await postAction<BatchResult>("triage", { ids, action }, {
        repo,
      });
      for (const [index, row] of group.entries()) {
        const { accepted, refusal = OVERTAKEN } = results[index]!;
        if (accepted) outcome.done.push(row);
        else outcome.failures.push({ row, reason: refusal });
      }
      outcome.unpublishedBecause ??= unpublishedBecause;
    } catch (error) {
      const reason = errorText(error as RequestError);
      outcome.failures.push(...group.map((row) => ({ row, reason })));
    }
  }
  return outcome;
}
