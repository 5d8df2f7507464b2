// One run of `idd discuss`, which interviews a person about a phase. A run finds or starts the phase's
// interview, takes in the agent's document (the JSON that the previous run asked for), asks whatever is due,
// and reports what comes next. When nothing is left to ask, it writes the outcome to the files under .jdi.
import { type Checkout, type Context, Refusal } from "../../../lib/api.ts";
import { readBaseline } from "../jdi/context_file.ts";
import { decisionsInForce, readDecisions } from "../jdi/decision_log.ts";
import { type MarkdownFiles, withMarkdown } from "../jdi/markdown_text.ts";
import { contextPathOf, findPhase, type Phase, readRoadmap, type RoadmapEntry } from "../jdi/roadmap.ts";
import { QuestionTracker, type WaitFlags } from "../question_tracker.ts";
import { advance, markAnswersHandled, retireSteps, withdrawOrphans, withdrawRetired } from "./advance.ts";
import { versionOf } from "./context_versions.ts";
import { acceptDocument, type ProjectKnowledge } from "./document/accept.ts";
import { parseDocument } from "./document/parse.ts";
import { Document } from "./document/schema.ts";
import { type Interview, type InterviewMode, interviewsOf, newInterview, updateInterview } from "./record.ts";
import {
  abandonedReport,
  agentTurnReport,
  alreadyDiscussedReport,
  finishedReport,
  reportBase,
  waitingReport,
} from "./report/build_report.ts";
import type { Report } from "./report/report.ts";
import { type InterviewState, readInterviewState } from "./state.ts";
import { writeOutcome } from "./write_outcome.ts";

/** The command's input. */
export interface DiscussRequest extends WaitFlags {
  /** The phase's slug or position. */
  phase: string;
  document?: unknown;
  /** Only the settings that the caller gave on this run. */
  mode: Partial<InterviewMode>;
  again: boolean;
  abandon: boolean;
}

const FLAG_BY_SETTING = { auto: "--auto", autoOnly: "--dod", brief: "--brief" } as const;

/** What all parts of a run work with. */
interface Run {
  request: DiscussRequest;
  phase: RoadmapEntry;
  checkout: MarkdownFiles<Checkout>;
  tracker: QuestionTracker;
  context: Context;
}

function alreadyDiscussedError({ slug }: Phase): Refusal {
  return new Refusal(`phase ${slug} has been discussed`, {
    code: "discussed",
    hint: "--again starts a new interview, which replaces its CONTEXT.md.",
  });
}

/** Returns the interview to continue, or undefined if a new one has to start. */
function interviewToContinue(interviews: readonly Interview[], again: boolean): Interview | undefined {
  // An interview that was abandoned before it wrote anything is ignored, so the one before it counts again.
  const latest = interviews.findLast(({ abandoned, written }) => !abandoned || written);
  if (latest?.abandoned || (again && latest?.written)) return undefined;
  return latest;
}

/**
 * Returns whether the flags change the interview's settings. Throws if they do and it is too late for that.
 */
function checkModeChange(interview: Interview, mode: Partial<InterviewMode>): boolean {
  const given = Object.keys(mode) as (keyof InterviewMode)[];
  const changed = given.filter((setting) => mode[setting] !== interview[setting]);
  if (changed.length === 0) return false;
  if (interview.grayAreas === undefined) return true;
  throw new Refusal(
    changed.map((setting) =>
      `${FLAG_BY_SETTING[setting]} differs from the setting that this interview started with`
    ),
    {
      hint: interview.written
        ? "--again starts a new one."
        : "Leave it out to go on, or end this one with --abandon.",
    },
  );
}

/** Reads what the project has settled already, as far as it can bear on the document. */
async function readProjectKnowledge(
  { grayAreas }: Document,
  { phase, checkout, context }: Run,
): Promise<ProjectKnowledge> {
  const baseline = readBaseline(checkout);
  if (grayAreas === undefined) return { phase, baseline, decisions: [], questions: [] };
  const decisions = decisionsInForce(readDecisions(checkout));
  const withSameTitle = await Promise.all(
    grayAreas.map(({ title }) => context.questions.list({ state: ["answered"], title })),
  );
  return { phase, baseline, decisions, questions: withSameTitle.flat() };
}

/**
 * Stores what the agent's document adds to the interview. A document that was sent before changes nothing.
 */
async function takeDocument(
  interview: Interview,
  run: Run,
): Promise<{ interview: Interview; skipped: string[] }> {
  const { request, phase, checkout, tracker, context } = run;
  const parsed = parseDocument(request.document);
  const { document, schemaProblems } = parsed;
  const digest = context.sha256(JSON.stringify(schemaProblems.length === 0 ? document : request.document));
  if (interview.received.includes(digest)) return { interview, skipped: [] };
  if (interview.written && document.grayAreas) throw alreadyDiscussedError(phase);

  const { need } = await readInterviewState(interview, tracker, context);
  const known = await readProjectKnowledge(document, run);
  let skipped: string[] = [];
  const updated = await updateInterview(context, interview, (stored) => {
    if (stored.received.includes(digest)) return {};
    const accepted = acceptDocument(parsed, { ...stored, ...request.mode }, need, known, checkout.markdown);
    skipped = accepted.skipped;
    return { ...request.mode, ...accepted.change, received: [...stored.received, digest] };
  });
  // Asking a question reports its paths, but an automatic interview asks none.
  if (updated.auto && document.grayAreas) {
    await checkout.reportUnmatched(updated.grayAreas?.flatMap(({ paths = [] }) => paths) ?? []);
  }
  return { interview: updated, skipped };
}

/** Ends the interview and withdraws its open questions. */
async function abandon(interview: Interview | undefined, { phase, tracker, context }: Run): Promise<Report> {
  if (interview === undefined) throw new Refusal(`phase ${phase.slug} has no interview to abandon`);
  const state = await readInterviewState(interview, tracker, context);
  const openSteps = Object.keys(interview.questions).filter((step) =>
    state.reports.get(step)?.state === "open"
  );
  const abandoned = await retireSteps(interview, openSteps, context, { abandoned: true });
  await withdrawRetired(abandoned, tracker);
  // Corrections to decisions that are already in the files stay in the inbox, since they still
  // have to be applied.
  await markAnswersHandled(state, context, (step) => !interview.written && !state.earlier.reports.has(step));
  return abandonedReport(phase);
}

/** Writes the files if the interview is finished, and otherwise says whose turn it is. */
async function conclude(
  state: InterviewState,
  skipped: string[],
  { phase, checkout, context }: Run,
): Promise<Report> {
  const { interview, need, outcome, reports } = state;
  const base = reportBase(phase, outcome, skipped);
  if (need === undefined) {
    const written = await writeOutcome(checkout, phase, state, context);
    await markAnswersHandled(state, context);
    return finishedReport(base, written);
  }
  if (need.kind === "answer") {
    context.setExitCode(3);
    return waitingReport(base, reports.get(need.step)!);
  }
  return agentTurnReport(base, need, interview, phase, checkout);
}

/**
 * Takes in the request's document or flags, and moves the interview forward. `isNew` means that it is not
 * stored yet.
 */
async function continueInterview(interview: Interview, isNew: boolean, run: Run): Promise<Report> {
  const { request: { document, mode, again }, phase, tracker, context } = run;
  const changesMode = checkModeChange(interview, mode);
  const startsWithFlags = isNew && (again || Object.keys(mode).length > 0);
  let skipped: string[] = [];
  if (document !== undefined) {
    const taken = await takeDocument(interview, run);
    interview = taken.interview;
    skipped = taken.skipped;
  } else if (changesMode || startsWithFlags) {
    // The flags are stored, so that any agent can continue the interview with the same plain command line.
    interview = await updateInterview(context, interview, () => mode);
  }
  const state = await advance(interview, phase, tracker, context);
  return await conclude(state, skipped, run);
}

/** Runs the command once. */
export async function discuss(request: DiscussRequest, context: Context): Promise<Report> {
  const checkout = await withMarkdown(await context.checkout());
  const phase = findPhase(readRoadmap(checkout), request.phase);
  const run = { request, phase, checkout, tracker: new QuestionTracker(context, request), context };
  await context.questions.refresh();
  const interviews = await interviewsOf(context, phase.slug);
  if (request.abandon) return await abandon(interviews.at(-1), run);

  const path = contextPathOf(checkout, phase);
  const existingText = checkout.readText(path);
  const current = interviewToContinue(interviews, request.again);
  if (current !== undefined) return await continueInterview(current, false, run);

  await withdrawOrphans(phase, run.tracker, context);
  if (existingText && !request.again) {
    if (request.document !== undefined) throw alreadyDiscussedError(phase);
    return alreadyDiscussedReport(phase, path, existingText, checkout.markdown);
  }
  const mode = { auto: false, autoOnly: false, ...request.mode };
  const interview = newInterview(phase.slug, interviews.at(-1), mode, context.now());
  // With --again, the new interview may replace the CONTEXT.md that is there now.
  if (existingText) interview.versions.push(versionOf(existingText, context));
  return await continueInterview(interview, true, run);
}
