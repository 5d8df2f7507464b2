import { about, defineCommand, Text, v } from "../../lib/api.ts";
import { amendedText, onlyResult } from "../../lib/questions/text/amended.ts";

export default defineCommand({
  name: "scope",
  summary: "Set the files that a decision governs",
  description:
    "The paths take the place of all that the decision had, including those that its text names. It works on an " +
    "answer, a ledger entry, an ADR or a phase's decision. An agent can add files to a person's decision, but taking " +
    "any away is a proposal until a person agrees.",
  section: "upkeep",
  effect: "write",
  needs: "project",
  input: v.strictObject({
    id: about("The decision's id, or a short form of it", Text),
    paths: about("Files, folders or globs", v.pipe(v.array(Text), v.minLength(1, "needs at least one path"))),
    note: about("The reason", v.optional(v.string())),
  }),
  positionals: ["id", "paths"],
  examples: [
    { about: "Tie an answer to a folder", argv: ["3fa9c1", "src/cart"] },
    { about: "Tie an ADR to its code", argv: ["ADR-7", "src/dns", "deploy/*.zone"] },
  ],
  async run({ id, paths, note }, context) {
    const checkout = await context.checkout();
    const request = { id, action: "scope", paths: checkout.fromTop(paths), note } as const;
    const result = onlyResult(await context.questions.amend([request]));
    await checkout.reportUnmatched(request.paths);
    return result;
  },
  render: amendedText,
});
