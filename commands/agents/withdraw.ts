import { about, defineCommand, v } from "../../lib/api.ts";
import { IdPrefix, isPerson } from "../../lib/questions/inputs.ts";
import { summaryLine } from "../../lib/questions/text/summary.ts";

export default defineCommand({
  name: "withdraw",
  summary: "Retire an open question or a standing note that no longer matters",
  description: "It stays on record, nobody is asked to answer it, and agents that wait for it wake.",
  section: "agents",
  effect: "write",
  needs: "project",
  mcp: {
    description: "Retire an open question that no longer matters.",
    members: { id: "", note: "Why" },
    destructive: true,
    idempotent: true,
  },
  input: v.strictObject({
    id: about("Its id, or the start of that", IdPrefix),
    note: about("Why, for whoever asked", v.optional(v.string())),
  }),
  positionals: ["id"],
  examples: [{ about: "After finding the answer in the code", argv: ["3fa9c1"] }, {
    about: "Tell the agent why",
    argv: ["3fa9c1", "--note", "We are dropping that page"],
  }],
  run({ id, note }, context) {
    const byPerson = isPerson(context);
    return context.questions.withdraw(id, { note: note?.trim() || undefined, byPerson });
  },
  render: summaryLine,
});
