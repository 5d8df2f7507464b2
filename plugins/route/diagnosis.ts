// Builds the diagnosis: the result of `idd route`, as `--json` prints it. It holds the verdict (how much
// process the work needs) and an audit trail of two checks: whether the request is too vague, and the hard
// gate, which forces at least a plan when a change reaches many files.
import type { Assessment, VaguenessScores } from "./assessment.ts";
import type { Consultation, Obstacle } from "./consult.ts";
import {
  type Choice,
  defaultChoice,
  hardGateSignals,
  highestScore,
  isVague,
  nextSteps,
  type ProcessTier,
  type RouteVerdict,
  type Routing,
  type Signal,
  STEP,
  type StepAfterRouting,
  TIER_BY_VERDICT,
  unmetSkipConditions,
} from "./rules.ts";

/** The vagueness scores, and what was chosen if they were too high. */
export interface VaguenessAudit
  extends VaguenessScores, Pick<Consultation, "choice" | "chosenBy" | "chosenIn" | "reportedBy" | "note"> {
  /** The higher of the two scores. */
  max: number;
  /** Whether the request counts as vague. */
  triggered: boolean;
  defaultChoice?: Choice;
}

/** The result of routing one piece of work. Its members are documented, so they keep their names. */
export interface Diagnosis extends Pick<Consultation, "questionId" | "clarification"> {
  title: string;
  /** The outcome and its reason, in plain words. */
  summary: string;
  state: "routed" | Obstacle;
  verdict: RouteVerdict | null;
  tier: ProcessTier | null;
  /** The step that decided, or at which the routing waits. */
  step: number;
  /** The facts that led to the verdict. */
  fired: Signal[];
  /** Null for a meeting. */
  vagueness: VaguenessAudit | null;
  /** Null for a meeting, and until there is a verdict. */
  hardGate: { triggered: boolean; reason: string } | null;
  next: StepAfterRouting[];
  /**
   * For the Spectra tier: whether the discussion before the spec is skipped, and the
   * conditions that prevent that.
   */
  discussion?: { skipped: boolean; unmet: string[] };
  /** The interpretations that the person can pick from, while the request is being clarified. */
  interpretations?: string[];
}

const ADVICE: Record<ProcessTier, string> = {
  meeting: "Talk it through, and build nothing",
  Simple: "Go ahead with no plan or spec",
  Plan: "Have a person approve a plan before you change anything",
  Spectra: "Write a spec before you change anything",
};

function summaryOf({ verdict, fired }: Routing): string {
  const reasons = fired.map(({ meaning }) => meaning).join(", and ") || "nothing calls for one";
  return `${ADVICE[TIER_BY_VERDICT[verdict]]}, because ${reasons}.`;
}

function auditVagueness(
  scores: VaguenessScores,
  { choice, chosenBy, chosenIn, reportedBy, note }: Consultation,
): VaguenessAudit {
  const audit = { ...scores, max: highestScore(scores), triggered: isVague(scores) };
  if (!audit.triggered) return audit;
  return { ...audit, defaultChoice: defaultChoice(scores), choice, chosenBy, chosenIn, reportedBy, note };
}

function auditHardGate(work: Assessment, decidingStep: number): Diagnosis["hardGate"] {
  if (decidingStep === STEP.meeting) return null;
  if (decidingStep <= STEP.vagueness) {
    const cause = decidingStep === STEP.disqualifiers ? "the kind of work" : "the person's choice";
    return { triggered: false, reason: `not reached, as ${cause} decided` };
  }
  const { interdependentFiles: files, sharedAbstractionUsers: users, hardGateReason } = work;
  const estimate = files + users === 0
    ? "insufficient signal"
    : `interdependent files: ${files}; users of a shared abstraction: ${users}`;
  return { triggered: hardGateSignals(work).length > 0, reason: hardGateReason ?? estimate };
}

/** The diagnosis of a vague request that has no verdict yet. */
function pendingDiagnosis(work: Assessment, consultation: Consultation): Diagnosis {
  return {
    title: work.title,
    summary: "Do not start yet, because the request is too vague.",
    state: consultation.obstacle ?? "needs-new-score",
    verdict: null,
    tier: null,
    step: STEP.vagueness,
    fired: [],
    vagueness: auditVagueness(work.vagueness!, consultation),
    hardGate: null,
    next: [],
    questionId: consultation.questionId,
    interpretations: consultation.choice === "clarify" ? work.interpretations : undefined,
    clarification: consultation.clarification,
  };
}

/** Combines the routing, which is undefined while there is no verdict, with what the person has said. */
export function diagnose(
  work: Assessment,
  routing: Routing | undefined,
  consultation: Consultation,
): Diagnosis {
  if (routing === undefined) return pendingDiagnosis(work, consultation);
  const { verdict, step, fired } = routing;
  const tier = TIER_BY_VERDICT[verdict];
  const unmet = unmetSkipConditions(work);
  return {
    title: work.title,
    summary: summaryOf(routing),
    state: "routed",
    verdict,
    tier,
    step,
    fired,
    vagueness: step === STEP.meeting ? null : auditVagueness(work.vagueness!, consultation),
    questionId: consultation.questionId,
    hardGate: auditHardGate(work, step),
    next: nextSteps(tier, work),
    discussion: tier === "Spectra" ? { skipped: unmet.length === 0, unmet } : undefined,
  };
}
