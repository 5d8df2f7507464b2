import { defineCommand, v } from "../../lib/api.ts";
import { describeMerge, recordReview } from "../../lib/plumbing/merge_gate/gate.ts";
import { requireRepository } from "../../lib/project/project.ts";

export default defineCommand({
  name: "merge-hook reviewed",
  summary: "Record that the questionnaires of the merge in progress are reconciled",
  description:
    "Fetches, and fails unless the target's data branch contains the merged branch's. If either code commit or " +
    "either data branch changes afterwards, the merge needs a new review.",
  section: "upkeep",
  effect: "write",
  needs: "repository",
  input: v.strictObject({}),
  examples: [{ about: "After `idd reconcile`, before `git commit`", argv: [] }],
  run: (_, context) => recordReview(requireRepository(context), context),
  render(merge) {
    const outcome = merge.pairs.length === 0
      ? "This merge needs no review"
      : `Recorded the review of ${describeMerge(merge)}`;
    return `${outcome}. Finish it with \`git commit\`.`;
  },
});
