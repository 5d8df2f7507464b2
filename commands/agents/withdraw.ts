import { about, defineCommand, v } from "../../lib/api.ts";
import { requirePermission } from "../../lib/project/actor.ts";
import { openProject } from "../../lib/project/project.ts";
import { IdPrefix, isPerson } from "../../lib/questions/inputs.ts";
import { summaryLine } from "../../lib/questions/text/summary.ts";
import { withdraw } from "../../lib/questions/withdraw.ts";

export default defineCommand({
  name: "withdraw",
  summary: "Cancel an open question or a standing note that no longer matters",
  description: "It stays on record, nobody is asked to answer it, and agents that wait for it wake.",
  section: "agents",
  effect: "write",
  needs: "project",
  mcp: {
    description: "Cancel an open question that no longer matters.",
    members: { id: "", note: "Why" },
    destructive: true,
    idempotent: true,
  },
  input: v.strictObject({
    id: about("The question's or the note's id, or its start", IdPrefix),
    note: about("The reason, which the agent that asked is told", v.optional(v.string())),
  }),
  positionals: ["id"],
  examples: [
    { about: "After finding the answer in the code", argv: ["3fa9c1"] },
    { about: "Tell the agent why", argv: ["3fa9c1", "--note", "We are dropping that page"] },
  ],
  async run({ id, note }, context) {
    const withdrawal = { note: note?.trim() || undefined, byPerson: isPerson(context) };
    if (withdrawal.byPerson) requirePermission(context, "answer");
    return withdraw(await openProject(context), context, id, withdrawal);
  },
  render: summaryLine,
});
