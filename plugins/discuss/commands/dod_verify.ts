// `idd dod verify`: checks whether a phase is finished. It runs the commands of the phase's Definition of
// Done (DoD), and then asks a person to confirm the items that no command can check.
import { about, clipped, defineCommand, oneLine, Text, v, WAIT_INPUTS } from "../../../lib/api.ts";
import { type Verification, type VerifiedItem, verifyPhase } from "../verify/verify.ts";

const SHOWN_OUTPUT_LINES = 15;
const TIME_LIMIT_RANGE = "must be more than 0 and at most 86400";

function itemLines(item: VerifiedItem): string[] {
  const lines = [`${item.status.padEnd(15)} ${clipped(item.text, 100)}`];
  if (item.reason) lines.push(`  ${item.at}: ${clipped(item.reason, 400)}`);
  if ("condition" in item && item.condition) lines.push(`  note: ${oneLine(item.condition)}`);
  if ("output" in item && item.output?.trim()) {
    const lastLines = item.output.trimEnd().split("\n").slice(-SHOWN_OUTPUT_LINES);
    lines.push(...lastLines.map((line) => `  | ${line}`));
  }
  return lines;
}

/** An item with a `condition` has been answered, and waits for the agent instead. */
function waitsForPerson(item: VerifiedItem): boolean {
  return item.status === "MANUAL_REQUIRED" && Boolean(item.question) && !item.condition;
}

function renderVerification({ phase, verdict, items }: Verification): string {
  const lines = items.flatMap(itemLines);
  if (items.every(({ status }) => status === "DEFERRED")) {
    lines.push("The Definition of Done has no item to check.");
  }
  if (items.some(waitsForPerson)) {
    lines.push(
      `The person answers in the viewer or with \`idd reply\`. Next: idd dod verify ${phase} --wait`,
    );
  }
  lines.push(verdict);
  return lines.join("\n");
}

export default defineCommand({
  name: "dod verify",
  summary: "Run a phase's Definition of Done, and have a person confirm the rest",
  description:
    "Runs each Verify command of .jdi/PROJECT.md and then of the phase with bash, at the top of the " +
    "checkout; `idd dod list` shows them beforehand. If all pass, the person is asked to confirm each manual item " +
    "for this commit. Exits 0 for APPROVED, 3 for APPROVED_PENDING_MANUAL and 1 for BLOCKED. " +
    "An item that cannot be run blocks.",
  effect: "write",
  needs: "nothing",
  input: v.strictObject({
    phase: about("The phase's slug or position", Text),
    timeLimit: about(
      "Seconds that each command may take",
      v.optional(
        v.pipe(v.number(), v.gtValue(0, TIME_LIMIT_RANGE), v.maxValue(86_400, TIME_LIMIT_RANGE)),
        1800,
      ),
    ),
    ...WAIT_INPUTS,
  }),
  positionals: ["phase"],
  examples: [
    { about: "Is the phase done?", argv: ["saved-carts"] },
    {
      about: "Give each command five minutes, and wait for the person",
      argv: ["saved-carts", "--time-limit", "300", "--wait"],
    },
  ],
  async run({ phase, timeLimit, ...waitFlags }, context) {
    const verification = await verifyPhase(phase, timeLimit, waitFlags, context);
    if (verification.verdict === "BLOCKED") context.setExitCode(1);
    if (verification.verdict === "APPROVED_PENDING_MANUAL") context.setExitCode(3);
    return verification;
  },
  render: renderVerification,
});
