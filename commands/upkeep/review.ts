import { about, defineCommand, flag, Refusal, Text, v } from "../../lib/api.ts";
import { matchDecision } from "../../lib/memory/amendments/decision_book.ts";
import type { Finding } from "../../lib/memory/review/finding.ts";
import { requirePermission } from "../../lib/project/actor.ts";
import { openProject } from "../../lib/project/project.ts";
import { askAboutFindings } from "../../lib/questions/decisions/review_questions.ts";
import { amendedText, reviewText } from "../../lib/questions/text/amended.ts";
import { callerOf } from "../../lib/registry/context.ts";

const ACTIONS = ["keep", "accept", "decline", "change", "dispute"] as const;

export default defineCommand({
  name: "review",
  summary: "List the decisions that need a look, and settle them",
  description:
    "Lists proposals and disputes, decisions that no person has confirmed, those whose files are gone or " +
    "whose branch was never merged, and ended ones that code still cites. Nothing expires by itself. A decision that " +
    "you keep is not listed again until the evidence changes.",
  section: "upkeep",
  // Each flag that writes checks its own permission.
  effect: "read",
  needs: "project",
  input: v.strictObject({
    ids: about("Only these decisions", v.optional(v.array(Text), [])),
    ask: flag("Put them to the people who decided, as one group of questions"),
    keep: flag("They are still right. This also confirms an agent's decision"),
    accept: flag("Do what an agent proposed"),
    decline: flag("Turn down what an agent proposed"),
    proposal: about("Which proposal, where a decision has several", v.optional(Text)),
    change: about("Give a ledger entry or a phase's decision these words instead", v.optional(Text)),
    dispute: about("Object to it for this reason, and leave it in force", v.optional(Text)),
    note: about("A note in your own words", v.optional(v.string())),
  }),
  positionals: ["ids"],
  examples: [
    { about: "What needs a look?", argv: [] },
    { about: "Ask the people who decided", argv: ["--ask"] },
    { about: "These two are still right", argv: ["--keep", "3fa9c1", "ADR-7"] },
    { about: "Agree to an agent's proposal", argv: ["--accept", "3fa9c1"] },
    { about: "Correct a ledger entry", argv: ["DEC-008", "--change", "Keep prices in tenths of a cent"] },
  ],
  async run(input, context) {
    const { ids, ask, proposal, change, dispute, note } = input;
    const [action, ...otherActions] = ACTIONS.filter((name) => input[name]);
    if (otherActions.length > 0 || (action && ask)) {
      throw new Refusal("give only one of --ask, --keep, --accept, --decline, --change and --dispute", {
        code: "usage",
      });
    }
    if (action !== undefined) {
      if (ids.length === 0) throw new Refusal(`--${action} needs a decision's id`, { code: "usage" });
      if (change && ids.length > 1) throw new Refusal("--change takes one decision", { code: "usage" });
      const words = [dispute, note].filter(Boolean).join(" ");
      return context.questions.amend(ids.map((id) => ({ id, action, proposal, text: change, note: words })));
    }

    await context.questions.refresh();
    const findings = only(ids, await context.questions.review());
    if (!ask) return findings;
    requirePermission(context, "ask");
    return askAboutFindings(await openProject(context), callerOf(context), findings);
  },
  render: (result) => Array.isArray(result) ? reviewText(result) : result.results.map(amendedText).join("\n"),
});

/** With no ids, all the findings are wanted. */
function only(ids: readonly string[], findings: Finding[]): Finding[] {
  if (ids.length === 0) return findings;
  const decisions = findings.map(({ decision }) => decision);
  const wanted = ids.map((id) => matchDecision(decisions, id)?.id);
  return findings.filter(({ id }) => wanted.includes(id));
}
