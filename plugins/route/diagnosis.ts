// The routing's result with its audit trail, as `--json` prints it.
import type { Assessment, Scores } from "./assessment.ts";
import type { Consultation, Obstacle } from "./consult.ts";
import {
  type Choice,
  defaultChoice,
  hardGateSignals,
  isVague,
  type NextStep,
  nextSteps,
  type Routing,
  type Signal,
  type Tier,
  TIER_OF,
  unmetConditions,
  type Verdict,
  worstScore,
} from "./rules.ts";

export interface VaguenessAudit
  extends Scores, Pick<Consultation, "choice" | "chosenBy" | "chosenIn" | "note"> {
  max: number;
  triggered: boolean;
  defaultChoice?: Choice;
}

export interface Diagnosis extends Pick<Consultation, "questionId" | "clarification"> {
  title: string;
  /** The outcome and its reason, in none of the method's own terms. */
  summary: string;
  state: "routed" | Obstacle;
  verdict: Verdict | null;
  tier: Tier | null;
  /** The step that decided, or at which the routing waits. */
  step: number;
  fired: Signal[];
  /** Null for a meeting. */
  vagueness: VaguenessAudit | null;
  /** Null for a meeting, and until there is a verdict. */
  hardGate: { triggered: boolean; reason: string } | null;
  next: NextStep[];
  /** For the Spectra tier. */
  discussion?: { skipped: boolean; unmet: string[] };
  /** The readings on offer, while the request is being clarified. */
  interpretations?: string[];
}

const ADVICE: Record<Tier, string> = {
  meeting: "Talk it through, and build nothing",
  Simple: "Go ahead with no plan or spec",
  Plan: "Have a person approve a plan before you change anything",
  Spectra: "Write a spec before you change anything",
};

function summaryOf({ verdict, fired }: Routing): string {
  const reasons = fired.map(({ meaning }) => meaning).join(", and ") || "nothing calls for one";
  return `${ADVICE[TIER_OF[verdict]]}, because ${reasons}.`;
}

function auditVagueness(scores: Scores, { choice, chosenBy, chosenIn, note }: Consultation): VaguenessAudit {
  const audit = { ...scores, max: worstScore(scores), triggered: isVague(scores) };
  return audit.triggered
    ? { ...audit, defaultChoice: defaultChoice(scores), choice, chosenBy, chosenIn, note }
    : audit;
}

function auditHardGate(work: Assessment, step: number): Diagnosis["hardGate"] {
  if (step === 1) return null;
  if (step <= 3) {
    return {
      triggered: false,
      reason: `not reached, as ${step === 2 ? "the kind of work" : "the person's choice"} decided`,
    };
  }
  const signals = hardGateSignals(work);
  const { interdependentFiles: files, sharedAbstractionUsers: users, hardGateReason } = work;
  const estimate = files + users === 0
    ? "insufficient signal"
    : `interdependent files: ${files}; users of a shared abstraction: ${users}`;
  return { triggered: signals.length > 0, reason: hardGateReason ?? estimate };
}

export function diagnose(work: Assessment, routing: Routing | undefined, asked: Consultation): Diagnosis {
  const { title } = work;
  const { questionId, clarification, obstacle = "needs-new-score" } = asked;
  const vagueness = routing?.step === 1 ? null : auditVagueness(work.vagueness!, asked);
  if (routing === undefined) {
    const undecided = { verdict: null, tier: null, step: 3, fired: [], vagueness, hardGate: null, next: [] };
    const interpretations = asked.choice === "clarify" ? work.interpretations : undefined;
    const summary = "Do not start yet, because the request is too vague.";
    return { title, summary, state: obstacle, ...undecided, questionId, interpretations, clarification };
  }
  const { verdict, step, fired } = routing;
  const tier = TIER_OF[verdict];
  const unmet = unmetConditions(work);
  return {
    title,
    summary: summaryOf(routing),
    state: "routed",
    verdict,
    tier,
    step,
    fired,
    vagueness,
    questionId,
    hardGate: auditHardGate(work, step),
    next: nextSteps(tier, work),
    discussion: tier === "Spectra" ? { skipped: unmet.length === 0, unmet } : undefined,
  };
}
