import { defineCommand } from "../../lib/api.ts";
import { claimItem, claimKey, ClaimRequest } from "../../lib/model/operations/sessions.ts";
import { editRecords } from "../../lib/plumbing/editing.ts";

export default defineCommand({
  name: "claim",
  summary: "Record that a session owns a work item",
  description:
    "A claim allows work only once it is committed and pushed. If the push is rejected, sync and look " +
    "at the claim again before starting. `idd inbox --take` does all of that.",
  section: "plumbing",
  effect: "write",
  needs: "project",
  input: ClaimRequest,
  positionals: ["kind", "itemId", "sessionId"],
  examples: [{ about: "Before acting on an answer", argv: ["answer", "<question-id>", "codex-1"] }],
  async run(request, context) {
    const { claims } = await editRecords(
      context,
      { scope: ["claims"] },
      (records) => claimItem(records, request, context.now()),
    );
    return { ...request, ...claims.get(claimKey(request.kind, request.itemId)) };
  },
  render: () => "",
});
