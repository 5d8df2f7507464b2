// Renders the diagnosis (the result of `idd route`) as a Markdown comment for an issue. Other tools read
// these comments, so the headings and labels are fixed. Users' text is escaped and never starts a line, so it
// cannot imitate a heading or a verdict.
//
// In the output, V1 and V4 are the two vagueness scores, and "Layer V" is the check of those scores.
import { markdownText, reportedByText, shortId } from "../../lib/api.ts";
import type { Diagnosis, VaguenessAudit } from "./diagnosis.ts";
import { CHOICE_LABELS, STEP, type StepAfterRouting } from "./rules.ts";

const STEP_TEXTS: Record<StepAfterRouting, string> = {
  "deliberate": "plan the agenda, the decision points and the action items; nothing is built",
  "plan": "present the whole plan, and change nothing until it is approved",
  "implement": "make the change, tests first",
  "spectra-discuss": "state the assumptions, and have the person correct them",
  "spectra-propose": "write the proposal, the spec and the tasks",
  "spectra-apply": "work through the tasks",
  "verify": "check the result against the request",
  "close": "close the issue with a summary",
  "archive": "archive the spec change",
};

const SCORES_LEGEND =
  "Below, V1 scores how unclear it is what to do, and V4 when it is done, from 1 (clear) to 6.";

/** Says how the vagueness of the request affected the verdict. */
function describeEffect({ step, state }: Diagnosis, { v1, v4, choice, chosenBy }: VaguenessAudit): string {
  const scores = `V1=${v1.score} V4=${v4.score}`;
  if (step === STEP.disqualifiers) return "none, as this kind of work is always Simple (Layer 1)";
  if (state !== "routed") return "no verdict yet";
  if (choice === "escalate") return "the verdict is set to Plan, and the later steps are skipped";
  return chosenBy === "unattended"
    ? `[Layer V: ${scores}, clarify-default skipped under unattended mode, defaulting to proceed]`
    : `Layer V triggered (${scores}), user opted to proceed`;
}

/** Says what was chosen about a vague request, and where the choice came from. */
function describeChoice({ step, clarification }: Diagnosis, audit: VaguenessAudit): string {
  const { choice, chosenBy, chosenIn = "", reportedBy } = audit;
  if (choice === undefined) {
    if (step === STEP.disqualifiers) return "not asked";
    return clarification ? "their own words" : "none yet";
  }
  const unconfirmed = reportedBy ? `; unconfirmed: ${markdownText(reportedByText(reportedBy))}` : "";
  const sources = {
    person: `question ${shortId(chosenIn)}${unconfirmed}`,
    flag: "given with --choice",
    unattended: "unattended; nobody was asked",
  };
  return `${CHOICE_LABELS[choice]} (${sources[chosenBy!]})`;
}

/** Records that an unattended run skipped the choice, so that a person can be asked later. */
function deferredChoiceBlocks({ v1, v4 }: VaguenessAudit): string[] {
  const lines = [
    "- **Reason**: unattended-auto-Step-3.4-layerV-deferred",
    `- **V1**: ${v1.score}`,
    `- **V4**: ${v4.score}`,
    "- **Catch-up**: run `idd route` again without `--unattended` to put the choice to a person",
  ];
  return ["#### Layer V Deferred Record", lines.join("\n")];
}

function vaguenessBlocks(diagnosis: Diagnosis, audit: VaguenessAudit): string[] {
  const { v1, v4, max, triggered, note, chosenBy } = audit;
  const lines = [
    `- **V1**: ${v1.score} — ${markdownText(v1.reason)}`,
    `- **V4**: ${v4.score} — ${markdownText(v4.reason)}`,
  ];
  if (triggered) {
    lines.push(`- **Triggered**: yes (max=${max})`);
    lines.push(`- **User choice**: ${describeChoice(diagnosis, audit)}`);
    if (note) lines.push(`- **Note**: ${markdownText(note)}`);
    lines.push(`- **Effect**: ${describeEffect(diagnosis, audit)}`);
  } else {
    lines.push("- **Triggered**: no — both axes ≤ 3");
  }
  const blocks = ["### Vagueness Pre-check", lines.join("\n")];
  if (chosenBy === "unattended") blocks.push(...deferredChoiceBlocks(audit));
  return blocks;
}

/** The verdict and the facts that led to it. */
function verdictBlocks({ verdict, fired, hardGate }: Diagnosis): string[] {
  const signals = fired.map(({ layer, signal, meaning }) => `- ${meaning} (${layer}, \`${signal}\`)`);
  const blocks = [
    // Other tools expect the verdict on the line directly after the heading.
    `### Complexity\n${verdict}`,
    signals.join("\n") || "- Nothing calls for a plan or a spec",
  ];
  if (hardGate) {
    const state = hardGate.triggered ? "triggered" : "not triggered";
    blocks.push(`Hard-gate: ${state} — ${markdownText(hardGate.reason)}`);
  }
  return blocks;
}

function nextStepBlocks({ next, fired, discussion }: Diagnosis): string[] {
  const steps = next.map((step, index) => `${index + 1}. **${step}**: ${STEP_TEXTS[step]}`);
  const blocks = [steps.join("\n")];
  if (fired.some(({ signal }) => signal === "shared-abstraction")) {
    blocks.push("Family-wide scope: list every call site of the shared abstraction before changing it.");
  }
  if (discussion?.skipped) {
    blocks.push("All four conditions for going straight to the proposal hold.");
  } else if (discussion !== undefined) {
    const unmet = discussion.unmet.map((condition) => `\`${condition}\``).join(", ");
    blocks.push(`The discussion stays, since these conditions do not hold: ${unmet}.`);
  }
  return blocks;
}

/** Tells the agent what has to happen before there can be a verdict. */
function obstacleBlocks(
  { state, questionId = "", clarification, interpretations = [] }: Diagnosis,
): string[] {
  const id = shortId(questionId);
  const rescore = "score its vagueness again, and run `idd route` with the new scores and reasons.";
  if (clarification !== undefined) {
    return [
      `Add the clarification below to the request, ${rescore}`,
      "## Clarification (added during diagnose)",
      `**Q**: ${markdownText(clarification.question)}\n**A**: ${markdownText(clarification.answer)}`,
    ];
  }
  if (state === "needs-new-score") {
    const readings = interpretations.map((text, index) => `${index + 1}. ${markdownText(text)}`);
    return [`Have the person pick a reading. Then ${rescore}`, readings.join("\n")];
  }
  const adviceByState: Record<string, string> = {
    "waiting": `Question ${id} waits for a person, who answers in the viewer or with \`idd reply ${id}\`. ` +
      "Run this again with the same assessment, or add `--wait`.",
    "conflict": `Question ${id} has conflicting answers. A person settles them with ` +
      `\`idd reply ${id} <key> --change\`; then run this again.`,
    "withdrawn": `Question ${id} was withdrawn. Running this again asks a new one.`,
    "needs-interpretations": "Add one to three `interpretations` of the request, and run this again.",
  };
  return [adviceByState[state]!];
}

/** Returns the whole comment. */
export function renderDiagnosis(diagnosis: Diagnosis): string {
  const { title, summary, state, vagueness } = diagnosis;
  const isRouted = state === "routed";
  const blocks = ["## Diagnosis", `**Work**: ${markdownText(title)}`, summary];
  if (vagueness !== null) blocks.push(SCORES_LEGEND);
  if (isRouted) blocks.push(...verdictBlocks(diagnosis));
  if (vagueness !== null) blocks.push(...vaguenessBlocks(diagnosis, vagueness));
  const nextBlocks = isRouted ? nextStepBlocks(diagnosis) : obstacleBlocks(diagnosis);
  return [...blocks, "### Next steps", ...nextBlocks].join("\n\n");
}
