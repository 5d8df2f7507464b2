import { defineCommand } from "../../lib/api.ts";
import { ClaimRequest, releaseClaim } from "../../lib/model/operations/sessions.ts";
import { editRecords } from "../../lib/plumbing/editing.ts";

export default defineCommand({
  name: "release",
  summary: "Remove a session's own claim on a work item",
  section: "plumbing",
  effect: "write",
  needs: "project",
  input: ClaimRequest,
  positionals: ["kind", "itemId", "sessionId"],
  examples: [{ about: "Leave a thought for another agent", argv: ["thought", "<thought-id>", "codex-1"] }],
  async run(request, context) {
    await editRecords(context, { scope: ["claims"] }, (records) => releaseClaim(records, request));
    return request;
  },
  render: () => "",
});
