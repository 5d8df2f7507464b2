// Writes the outcome of a finished interview to the files under .jdi: the phase's CONTEXT.md, new entries in
// the decision log, and todos. Nothing is added that the files already hold, so this is safe to run after
// every correction.
import {
  type Checkout,
  type CheckoutWrites,
  clipped,
  type Context,
  Failure,
  shortId,
} from "../../../lib/api.ts";
import { renderContext } from "../jdi/context_file.ts";
import {
  belongsToPhase,
  decisionsInForce,
  DecisionWriter,
  type LoggedDecision,
  readDecisions,
  RETIREMENT_TEXT,
  SUPERSEDES_SUFFIX,
} from "../jdi/decision_log.ts";
import { escapeInline, type MarkdownFiles } from "../jdi/markdown_text.ts";
import { contextPathOf, type RoadmapEntry } from "../jdi/roadmap.ts";
import { todoWrites } from "../jdi/todos.ts";
import { isKnownVersion, versionOf, withTicksOf } from "./context_versions.ts";
import { changesBetween } from "./decision_changes.ts";
import { markCorrectionsWritten } from "./earlier_interviews.ts";
import { updateInterview } from "./record.ts";
import type { InterviewState } from "./state.ts";

/** A longer CONTEXT.md gets a warning, because it suggests that the phase is too large. */
const MAX_CONTEXT_TOKENS = 1500;
const MAX_CITED_LENGTH = 240;
const CHARACTERS_PER_TOKEN = 4;

/**
 * The text of each decision by step (its place in the interview). Undefined means that nothing is decided.
 */
type TextByStep = Record<string, string | undefined>;

/**
 * Returns the decisions as they were last written and as they are now, with
 * corrections to earlier interviews.
 */
function decisionsToCompare(
  { interview, outcome, earlier }: InterviewState,
): { former: TextByStep; current: TextByStep } {
  const corrections = changesBetween(earlier.written, earlier.decisions);
  const beforeCorrection = Object.fromEntries(corrections.map(({ step, was }) => [step, was]));
  const afterCorrection = Object.fromEntries(corrections.map(({ step, now }) => [step, now]));
  return {
    former: { ...beforeCorrection, ...interview.written?.decisions },
    current: { ...afterCorrection, ...outcome.decisions },
  };
}

interface LogPlan {
  /** The entries for the interview's own decisions, whether they are new or already logged. */
  made: LoggedDecision[];
  /**
   * The other entries in force that CONTEXT.md lists: the phase's earlier ones, and those
   * that settled a question.
   */
  cited: { id: string; text: string }[];
  writes: CheckoutWrites;
}

/** The log is append-only, so a corrected answer becomes a new entry that names the one that it replaces. */
function planLogEntries(
  files: MarkdownFiles,
  phase: RoadmapEntry,
  state: InterviewState,
  date: string,
): LogPlan {
  const { former, current } = decisionsToCompare(state);
  const logged = readDecisions(files);
  const writer = new DecisionWriter(files, logged, phase, date);
  const inForce = decisionsInForce(logged);
  const inForceForPhase = inForce.filter((decision) => belongsToPhase(decision, phase));

  function findEntry(wanted: string | undefined): LoggedDecision | undefined {
    if (wanted === undefined) return undefined;
    return inForceForPhase.find(({ text }) => text.replace(SUPERSEDES_SUFFIX, "") === escapeInline(wanted));
  }

  const stillCurrent = new Set(Object.values(current).map(findEntry));
  const replacedIds = new Set<string>();
  const made: LoggedDecision[] = [];
  for (const step of new Set([...Object.keys(current), ...Object.keys(former)])) {
    const text = current[step];
    const formerEntry = findEntry(former[step]);
    const replaced = stillCurrent.has(formerEntry) ? undefined : formerEntry;
    const suffix = replaced ? ` (supersedes ${replaced.id})` : "";
    if (replaced) replacedIds.add(replaced.id);
    if (text !== undefined) made.push(findEntry(text) ?? writer.add(escapeInline(text) + suffix));
    else if (replaced) writer.add(RETIREMENT_TEXT + suffix);
  }

  function isCited(decision: LoggedDecision): boolean {
    if (made.includes(decision) || replacedIds.has(decision.id)) return false;
    if (decision.text.startsWith(RETIREMENT_TEXT)) return false;
    return belongsToPhase(decision, phase) || state.interview.cited.includes(decision.id);
  }

  const cited = inForce.filter(isCited).map(({ id, text }) => ({
    id,
    text: clipped(text, MAX_CITED_LENGTH),
  }));
  return { made, cited, writes: writer.writes() };
}

interface WritePlan {
  contextText: string;
  decisions: LoggedDecision[];
  /** The writes to the decision log and the todos. */
  otherWrites: CheckoutWrites;
}

function planWrites(
  files: MarkdownFiles,
  phase: RoadmapEntry,
  state: InterviewState,
  date: string,
): WritePlan {
  const { made, cited, writes } = planLogEntries(files, phase, state, date);
  return {
    contextText: renderContext({ ...state.outcome, phase, decisions: [...cited, ...made] }),
    decisions: made,
    otherWrites: { ...writes, ...todoWrites(files, phase, date, state.outcome.todos) },
  };
}

function warningsFor({ outcome, earlier }: InterviewState, path: string, contextText: string): string[] {
  const warnings = [...outcome.warnings];
  const tokens = Math.ceil(contextText.length / CHARACTERS_PER_TOKEN);
  if (tokens > MAX_CONTEXT_TOKENS) {
    warnings.push(
      `${path} is about ${tokens} tokens, past the cap of ${MAX_CONTEXT_TOKENS}. Consider splitting the phase.`,
    );
  }
  if (outcome.items.length === 0) {
    warnings.push("The phase has no item of its own in its Definition of Done.");
  }
  for (const { id } of earlier.overtaken) {
    warnings.push(
      `The correction ${shortId(id)} is to a question that a later interview has taken over. ` +
        "It changed nothing, and stays in the inbox.",
    );
  }
  return warnings;
}

function editedByHandError(path: string, { slug }: RoadmapEntry): Failure {
  return new Failure(
    `${path} was changed outside this interview, which now has to write it; nothing is written`,
    {
      code: "changed",
      hint: `Move it aside, run \`idd discuss ${slug}\` again, and bring the changes over.`,
    },
  );
}

/**
 * The path of the phase's CONTEXT.md, the log's entries for the interview's decisions, and
 * warnings for the agent.
 */
export interface WriteResult {
  path: string;
  decisions: LoggedDecision[];
  warnings: string[];
}

/**
 * Brings the files up to date. Throws, writing nothing, if that would overwrite
 * someone's edits to CONTEXT.md.
 */
export async function writeOutcome(
  checkout: MarkdownFiles<Checkout>,
  phase: RoadmapEntry,
  state: InterviewState,
  context: Context,
): Promise<WriteResult> {
  const { interview, outcome, earlier } = state;
  const path = contextPathOf(checkout, phase);
  const outcomeDigest = context.sha256(JSON.stringify(outcome));
  const correctsEarlier = changesBetween(earlier.written, earlier.decisions).length > 0;
  const hasNothingNew = interview.written?.outcome === outcomeDigest && !correctsEarlier;

  let plan!: WritePlan;
  let isUpToDate = false;
  await checkout.update(() => {
    const today = context.now().toISOString().slice(0, 10);
    plan = planWrites(checkout, phase, state, today);
    const existing = checkout.readText(path) ?? "";
    if (existing !== "") {
      // With nothing new to write, people's later edits stay. Only an older version that git
      // brought back is replaced.
      const olderVersions = interview.versions.slice(0, -1);
      isUpToDate = hasNothingNew && !isKnownVersion(olderVersions, existing, context);
      if (isUpToDate) return {};
      const replaceableVersions = [...interview.versions, versionOf(plan.contextText, context)];
      if (!isKnownVersion(replaceableVersions, existing, context)) throw editedByHandError(path, phase);
    }
    return { ...plan.otherWrites, [path]: withTicksOf(existing, plan.contextText) };
  });

  let { decisions } = plan;
  if (!isUpToDate) {
    const version = versionOf(plan.contextText, context);
    await updateInterview(context, interview, ({ versions }) => ({
      versions: [...versions.filter((other) => other !== version), version],
      written: { outcome: outcomeDigest, decisions: outcome.decisions },
    }));
  } else {
    // Nothing was written, so an entry that someone has removed from the log must not be
    // reported as being there.
    const loggedIds = new Set(readDecisions(checkout).map(({ id }) => id));
    decisions = decisions.filter(({ id }) => loggedIds.has(id));
  }
  if (correctsEarlier) await markCorrectionsWritten(earlier, context);
  return { path, decisions, warnings: warningsFor(state, path, plan.contextText) };
}
