import { about, defineCommand, SessionId, v } from "../../lib/api.ts";
import { setStatus } from "../../lib/model/operations/sessions.ts";
import { editRecords } from "../../lib/plumbing/editing.ts";

export default defineCommand({
  name: "status",
  summary: "Record whether an agent session is blocked",
  section: "plumbing",
  effect: "write",
  needs: "project",
  input: v.strictObject({
    sessionId: about("The agent session", SessionId),
    state: about(
      "The new state; clear removes the session's entry",
      v.picklist(["blocked", "working", "clear"]),
    ),
  }),
  positionals: ["sessionId", "state"],
  examples: [{ about: "Before waiting for an answer", argv: ["codex-1", "blocked"] }],
  async run({ sessionId, state }, context) {
    const { status } = await editRecords(
      context,
      { scope: ["status"] },
      (records) => setStatus(records, sessionId, state, context.now()),
    );
    return { sessionId, ...status.get(sessionId) };
  },
  render: () => "",
});
