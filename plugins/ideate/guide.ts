// The text of `idd ideate guide`, which tells an agent how to test an idea and how to write
// its verdict as JSON.
import { LIMITS } from "./verdict_document.ts";
import { VERDICT_FOLDER } from "./verdict_files.ts";

/** A valid verdict document, shown in the guide and in the help. */
export const EXAMPLE_VERDICT = {
  schema_version: 1,
  prompt_version: "1.0.0",
  idea: "Keep carts in the browser and drop the carts table",
  legs: [
    {
      kind: "research",
      claims: [{
        claim: "No report reads the carts table",
        primary_source: "reports/abandoned.sql",
        status: "falsified",
      }],
    },
    { kind: "record-grill", hits: [] },
    {
      kind: "adversarial-review",
      kill_attempts: [{ attempt: "A cart would not follow a customer to another device", outcome: "fatal" }],
    },
  ],
  verdict: "killed",
  rejected_alternatives: [{ alternative: "Keep both copies", why_rejected: "They would drift apart" }],
};

/** The guide, in Markdown. */
export const GUIDE = `# Putting an idea to the test

For a large, unproven idea. It is optional: nothing else in idd asks for it. You do the judging; idd checks the
document, proves its citations and keeps the verdict, whether the idea lives or dies.

First run \`idd ideate list\` and \`idd search <words>\`. If the idea was killed before, read that record in
${VERDICT_FOLDER}/ and go on only if one of its findings no longer holds.

Write the idea down in the words that it came in, then run the three legs in this order.

1. **research**. List the claims that the idea rests on. Check each against its primary source: the code, the
   specification, the measurement, not a summary of one. Each has a \`primary_source\`, even where that settles
   nothing, and a \`status\`: verified, falsified or unverifiable. Unverifiable is not a pass.
2. **record-grill**. Search what the project has already written down. Each hit is
   \`{"record": id, "relation": covered | contradicted | superseded, "note": optional text}\`. The id must exist:
   itd-N, spc-N, iss-N or adr-N from .abcd/, or that of an idd question, an idd decision or an earlier verdict.
   Name anything without an id in a note. Finding no hit is fine.
3. **adversarial-review**. Give the idea and the findings to a fresh agent that did none of the above. Do not say
   whose idea it is. Its job is to kill the idea. Record each \`attempt\` and its \`outcome\`: survived, partial or
   fatal.

The \`verdict\` is survives, killed or reframed. An idea with a fatal attempt does not survive. For reframed, state
the new framing in the attempt that led to it.

List the \`rejected_alternatives\`, each with its reason. If there truly were none, set
\`"no_rejected_alternatives": true\` instead.

\`\`\`json
${JSON.stringify(EXAMPLE_VERDICT, null, 2)}
\`\`\`

Record it with \`idd ideate record <slug> --verdict-json <file>\`, after \`idd ideate init\` if the repository has no
decision log. A refusal names everything that is wrong, and writes nothing. Commit the two files that it names.

Limits: ${LIMITS.entries} entries a list; ${LIMITS.idea} bytes for the idea, ${LIMITS.source} for a source and ${LIMITS.prose} for other text.
Secrets and personal details are redacted, but leave them out: if \`redactions\` is not 0, tell the person.`;
