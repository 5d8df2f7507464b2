// The result of one run of `idd discuss`, and its rendering for a terminal. It says how far the interview
// about a phase has come, and what the agent has to do next.
import { oneLine, type QuestionReport, shortId } from "../../../../lib/api.ts";
import type { Criterion } from "../../jdi/context_file.ts";
import type { Phase } from "../../jdi/roadmap.ts";
import type { DecisionChange } from "../decision_changes.ts";
import { describeChange } from "../script/questions.ts";
import type { FormNeed } from "../script/types.ts";
import type { Briefing } from "./briefing.ts";
import type { NextStep } from "./next_step.ts";

/**
 * The result, as `--json` prints it. A status that starts with "needs-" means that it is the agent's turn.
 */
export interface Report {
  phase: Phase;
  status:
    | "needs-gray-areas"
    | "needs-candidates"
    | "needs-form"
    | "needs-review"
    | "waiting"
    | "conflict"
    | "done"
    | "abandoned";
  /** What the agent has to know before it proposes anything. */
  context?: Briefing;
  /** The question that waits for a person. */
  question?: Pick<QuestionReport, "id" | "title" | "options">;
  /** With "needs-form": the answer whose free text the agent has to structure. */
  said?: Pick<FormNeed, "question" | "item" | "chosen" | "words">;
  /** With "needs-review": the decisions that have changed since the items were proposed. */
  changed?: Omit<DecisionChange, "step">[];
  /** The texts that `remove` may name, in the order in which the person saw them. */
  listed?: string[];
  /** The path of the phase's CONTEXT.md, once it is written. */
  path?: string;
  /** The decisions made in the interview. They get ids when they are written to the log. */
  decisions: { id?: string; text: string }[];
  /** The items of the Definition of Done so far. */
  dod: { auto: Criterion[]; manual: Criterion[]; deferred: Criterion[] };
  /** What the agent sent but the person is not asked, because the project has it already. */
  skipped: string[];
  warnings: string[];
  next: NextStep;
}

/** Returns a titled, indented section, or no lines at all if there is nothing to put in it. */
function section(title: string, texts: readonly string[] | undefined): string[] {
  if (!texts?.length) return [];
  const lines = texts.flatMap((text) => text.split("\n"));
  return ["", `${title}:`, ...lines.map((line) => `  ${line}`.trimEnd())];
}

function briefingLines({ project, decisions, previous = [], baseline, brief }: Briefing): string[] {
  return [
    ...section("Project (.jdi/PROJECT.md)", project ? [project] : []),
    ...section("Decided already; never ask these again", decisions?.map(({ id, text }) => `${id}: ${text}`)),
    ...previous.flatMap(({ position, slug, goal, path, context }) =>
      section(`Phase ${position}, ${slug} (${path ?? "not discussed"})`, [context ?? `Goal: ${goal}`])
    ),
    ...section("Baseline that every phase inherits", baseline.map(({ text }) => `- ${text}`)),
    ...section("Brief", brief && [brief.text.trim()]),
  ];
}

function doneLines({ path, decisions, dod }: Report): string[] {
  const ids = decisions.length > 0 ? ` Decisions: ${decisions.map(({ id }) => id).join(", ")}.` : "";
  const deferred = dod.deferred.length > 0 ? `, ${dod.deferred.length} deferred` : "";
  return ["", `${path} ok.${ids} DoD: ${dod.auto.length} auto + ${dod.manual.length} manual${deferred}.`];
}

function answerLines({ question, item, chosen, words }: NonNullable<Report["said"]>): string[] {
  const lines = [`On: ${question}`];
  if (item) lines.push(`Item: ${JSON.stringify(item)}`);
  lines.push(`Chose: ${chosen === undefined ? "none of the options" : oneLine(chosen)}`);
  lines.push(`Wrote: ${JSON.stringify(words)}`);
  return section("The person said", lines);
}

function statusLines(report: Report): string[] {
  const { status, question, said, decisions } = report;
  if (status === "done") return doneLines(report);
  if (status === "needs-candidates") {
    return section(
      "Decided here",
      decisions.map(({ text }) => `- ${oneLine(text)}`),
    );
  }
  if (question) {
    const label = status === "conflict" ? "Conflict on" : "Waiting for";
    const options = question.options.map(({ key, text }) => `${key}. ${oneLine(text)}`);
    return section(`${label} ${shortId(question.id)}`, [question.title, ...options]);
  }
  return said ? answerLines(said) : [];
}

/** Returns the text that the command prints. It always ends with the command to run next. */
export function renderReport(report: Report): string {
  const { phase, context, skipped, warnings, next } = report;
  return [
    `Phase ${phase.position}: ${phase.name} (${phase.slug})`,
    ...context ? [`Goal: ${phase.goal}`, ...briefingLines(context)] : [],
    ...section("Not asked", skipped),
    ...statusLines(report),
    ...section("Changed", report.changed?.map(describeChange)),
    ...section("Listed items", report.listed?.map((text, index) => `${index + 1}. ${text}`)),
    ...warnings.map((warning) => `Warning: ${warning}`),
    "",
    next.instructions,
    ...next.document ? [`JSON, in the file or piped in: ${JSON.stringify(next.document)}`] : [],
    `Next: ${next.command}`,
  ].join("\n");
}
