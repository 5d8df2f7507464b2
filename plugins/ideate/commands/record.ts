// `idd ideate record`: takes an agent's verdict on an idea as JSON, checks it, and writes it to the checkout
// as Markdown. A "grill hit" is an existing record of the project that bears on the idea.
import { about, defineCommand, shortId, v } from "../../../lib/api.ts";
import { EXAMPLE_VERDICT } from "../guide.ts";
import { type RecordResult, recordVerdict } from "../record_verdict.ts";

function renderResult(result: RecordResult): string {
  const { slug, verdict, graduates, claims, cited_records: cited } = result;
  const claimCounts = Object.entries(claims).map(([status, count]) => `${count} ${status}`).join(", ");
  const citedIds = cited.length > 0 ? ` (${cited.map(shortId).join(", ")})` : "";
  return [
    `${slug}: ${verdict}${graduates ? ", and may graduate to planned work" : ""}`,
    `  record:        ${result.path}`,
    `  pointer in:    ${result.decision_path}`,
    `  claims:        ${claimCounts}`,
    `  grill hits:    ${result.grill_hits}${citedIds}`,
    `  kill attempts: ${result.kill_attempts}`,
    `  alternatives:  ${result.rejected_alternatives}`,
    `  redactions:    ${result.redactions}`,
  ].join("\n");
}

export default defineCommand({
  name: "ideate record",
  summary: "Check and record the verdict on an idea",
  description:
    "Writes the verdict, with its evidence and the rejected alternatives, and a dated pointer to it in the " +
    "decision log: both or neither. Citations must resolve, and secrets and personal details are redacted. " +
    "`idd ideate guide` says how to reach a verdict and shows the document.",
  effect: "write",
  needs: "nothing",
  mcp: {
    description: "Check and record the verdict on an idea. `idd ideate guide` shows the document.",
    needsCheckout: true,
  },
  // These schemas are loose because `run` checks both inputs. One error can then name their problems and the
  // unresolved citations together.
  input: v.strictObject({
    slug: about("The idea's name in its file's name: lowercase letters, digits and hyphens", v.string()),
    verdict: about(
      "A JSON object with schema_version, prompt_version, idea, legs, verdict and rejected_alternatives",
      v.looseObject({}),
    ),
  }),
  positionals: ["slug"],
  stdin: { member: "verdict", fileFlag: "verdict-json" },
  examples: [
    { about: "Record a killed idea", argv: ["browser-carts"], stdin: EXAMPLE_VERDICT },
    { about: "Record from a file", argv: ["browser-carts", "--verdict-json", "verdict.json"] },
  ],
  run: ({ slug, verdict }, context) => recordVerdict(slug, verdict, context),
  render: renderResult,
});
