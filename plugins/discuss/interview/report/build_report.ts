// Builds the result of a run of `idd discuss` for each way in which the run can end: the interview about the
// phase is finished, waits for a person, needs something from the agent, was abandoned, or is not needed.
import type { Markdown, QuestionReport } from "../../../../lib/api.ts";
import type { Criterion } from "../../jdi/context_file.ts";
import { parseDod } from "../../jdi/dod.ts";
import type { MarkdownFiles } from "../../jdi/markdown_text.ts";
import type { Phase, RoadmapEntry } from "../../jdi/roadmap.ts";
import type { Interview } from "../record.ts";
import type { AgentNeed, InterviewOutcome } from "../script/types.ts";
import type { WriteResult } from "../write_outcome.ts";
import { fullBriefing, shortBriefing } from "./briefing.ts";
import { nextStepForAgent, nextStepForPerson } from "./next_step.ts";
import type { Report } from "./report.ts";

/** The members that every report has, whatever its status. */
export type ReportBase = Omit<Report, "status" | "next">;

/**
 * Returns the common members for what is settled so far. `skipped` says what was left out
 * of the agent's document.
 */
export function reportBase(
  { position, slug, name, goal }: Phase,
  { items = [], deferred = [], decisions = {} }: Partial<InterviewOutcome> = {},
  skipped: string[] = [],
): ReportBase {
  return {
    phase: { position, slug, name, goal },
    decisions: Object.values(decisions).map((text) => ({ text })),
    dod: {
      auto: items.filter(({ verify }) => verify !== undefined),
      manual: items.filter(({ verify }) => verify === undefined),
      deferred,
    },
    skipped,
    warnings: [],
  };
}

/** Reports an interview whose outcome has been written to the files. */
export function finishedReport(base: ReportBase, { path, decisions, warnings }: WriteResult): Report {
  return {
    ...base,
    status: "done",
    path,
    decisions: decisions.map(({ id, text }) => ({ id, text })),
    warnings,
    next: {
      instructions: "Commit the files under .jdi, then plan and build the phase. Check it when it is built.",
      command: `idd dod verify ${base.phase.slug}`,
    },
  };
}

/** Reports that a person has to answer the question, or settle conflicting answers to it. */
export function waitingReport(base: ReportBase, question: QuestionReport): Report {
  const { id, title, options, state } = question;
  return {
    ...base,
    status: state === "conflict" ? "conflict" : "waiting",
    question: { id, title, options },
    next: nextStepForPerson(question, base.phase.slug),
  };
}

/** Reports what the agent has to send next, together with what it must know in order to write that. */
export function agentTurnReport(
  base: ReportBase,
  need: AgentNeed,
  interview: Interview,
  phase: RoadmapEntry,
  files: MarkdownFiles,
): Report {
  const next = nextStepForAgent(need, interview, files.markdown);
  switch (need.kind) {
    case "gray-areas":
      return {
        ...base,
        status: "needs-gray-areas",
        context: fullBriefing(files, phase, interview.brief),
        next,
      };
    case "candidates":
      return { ...base, status: "needs-candidates", context: shortBriefing(files, interview.brief), next };
    case "decision":
    case "items": {
      const { question, item, chosen, words, listed } = need;
      return { ...base, status: "needs-form", said: { question, item, chosen, words }, listed, next };
    }
    case "review": {
      const changed = need.changed.map(({ was, now }) => ({ was, now }));
      return { ...base, status: "needs-review", changed, listed: need.listed, next };
    }
  }
}

/** Reports the result of `--abandon`. */
export function abandonedReport(phase: Phase): Report {
  const instructions = "The interview is abandoned, and no file was changed. Its answers stay on record.";
  return {
    ...reportBase(phase),
    status: "abandoned",
    next: { instructions, command: `idd discuss ${phase.slug}` },
  };
}

/**
 * Reports a phase that has a CONTEXT.md, with the text `source`, which none of the stored interviews wrote.
 */
export function alreadyDiscussedReport(
  phase: Phase,
  path: string,
  source: string,
  markdown: Markdown,
): Report {
  const items: Criterion[] = [];
  for (const { kind, text, command, evidence } of parseDod(source, path, markdown) ?? []) {
    if (kind === "auto") items.push({ text, verify: command ?? "" });
    if (kind === "manual") items.push({ text, evidence });
  }
  const instructions =
    "The phase was discussed before. --again starts a new interview, which replaces that file.";
  return {
    ...reportBase(phase, { items }),
    status: "done",
    path,
    next: { instructions, command: `idd dod list ${phase.slug}` },
  };
}
