import { about, defineCommand, flag, Refusal, Text, v } from "../../lib/api.ts";
import type { AmendRequest } from "../../lib/questions/decisions/effects.ts";
import { amendedText, onlyResult, UNTIL_AGREED } from "../../lib/questions/text/amended.ts";

export default defineCommand({
  name: "retire",
  summary: "End a decision that is no longer true",
  description:
    "It stays on record, and agents are no longer shown it. It works on an answer, a ledger entry, an ADR or a " +
    "phase's decision. When an agent retires a person's decision, that is a proposal until a person agrees.",
  section: "upkeep",
  effect: "write",
  needs: "project",
  mcp: {
    description: "Propose to end an outdated decision.",
    members: { id: "", note: "Why", except: "Keep it for just these paths" },
    hidden: ["undo"],
    destructive: false,
  },
  input: v.strictObject({
    id: about("The decision's id, or a short form of it", Text),
    note: about("The reason", v.optional(v.string())),
    undo: flag("Put it back in force, or take back a proposal to retire it"),
    except: about("Keep it in force for just these files, as `scope` does", v.optional(v.array(Text), [])),
  }),
  positionals: ["id"],
  examples: [
    { about: "Its code is gone", argv: ["3fa9c1", "--note", "We removed the cache"] },
    { about: "That was a mistake", argv: ["3fa9c1", "--undo"] },
  ],
  async run({ id, note, undo, except }, context) {
    let request: AmendRequest = { id, note, action: undo ? "restore" : "retire" };
    if (except.length > 0) {
      if (undo) throw new Refusal("give either --undo or --except, not both", { code: "usage" });
      const checkout = await context.checkout();
      const paths = checkout.fromTop(except);
      await checkout.reportUnmatched(paths);
      request = { id, note, action: "scope", paths };
    }
    return onlyResult(await context.questions.amend([request]));
  },
  advise: ({ outcome }) => ({ next: outcome === "proposed" ? UNTIL_AGREED : undefined, omit: ["decision"] }),
  render: amendedText,
});
