// The routing rules: from an agent's assessment of some work to a verdict on how much process it needs.
//
// The verdict names a tier: Simple (go ahead), Plan (have a plan approved first), Spectra (write a spec
// first) or meeting (build nothing). Seven steps are tried in order, and the first that applies decides.
import {
  type Assessment,
  DISQUALIFIERS,
  isMeeting,
  keysOf,
  PLAN_SIGNALS,
  SKIP_CONDITIONS,
  SPECTRA_SIGNALS,
  type VaguenessScores,
} from "./assessment.ts";

/** The steps, by the numbers under which the result reports them. */
export const STEP = {
  meeting: 1,
  disqualifiers: 2,
  vagueness: 3,
  publishedApi: 4,
  hardGate: 5,
  planSignals: 6,
  fallback: 7,
} as const;

/** Every verdict with its tier. The words after "via" name the rule; "Layer V" is the vagueness check. */
export const TIER_BY_VERDICT = {
  "meeting": "meeting",
  "Simple": "Simple",
  "Plan": "Plan",
  "Plan via Layer V": "Plan",
  "Plan via hard-gate": "Plan",
  "Spectra": "Spectra",
  "Spectra via hard-gate (sdd_bias)": "Spectra",
} as const;

/** What a person can choose to do about a vague request, from the least cautious to the most. */
export const CHOICE_LABELS = {
  proceed: "proceed anyway",
  clarify: "clarify now",
  escalate: "escalate to Plan",
};

/** The outcome of routing: a tier, and for some rules also the rule that led to it. */
export type RouteVerdict = keyof typeof TIER_BY_VERDICT;
/** How much process the work needs. */
export type ProcessTier = typeof TIER_BY_VERDICT[RouteVerdict];
/** What a person chose to do about a vague request. */
export type Choice = keyof typeof CHOICE_LABELS;
/** The `sdd_bias` setting. With "high", the hard gate calls for a spec instead of a plan. */
export type SddBias = "default" | "high";
/** Something that the agent has to do after the verdict. */
export type StepAfterRouting =
  | "deliberate"
  | "plan"
  | "implement"
  | `spectra-${"discuss" | "propose" | "apply"}`
  | "verify"
  | "close"
  | "archive";

/** A fact about the work that led to the verdict. */
export interface Signal {
  /** The documented name of the group of rules that the fact belongs to. */
  layer: "type" | "Layer 1" | "Layer V" | "Layer 2" | "Layer 3" | "Hard gate" | "Layer P";
  signal: string;
  meaning: string;
}

/** A verdict and the reasons for it. */
export interface Routing {
  verdict: RouteVerdict;
  /** The number of the step that decided. */
  step: number;
  fired: Signal[];
}

const MIN_VAGUE_SCORE = 4;
const HARD_GATE_MIN_FILES = 5;
const HARD_GATE_MIN_USERS = 2;

/** Returns the higher, and so the less clear, of the two vagueness scores. */
export const highestScore = ({ v1, v4 }: VaguenessScores): number => Math.max(v1.score, v4.score);
/** Whether the request is so unclear that a person has to choose how to go on. */
export const isVague = (scores: VaguenessScores): boolean => highestScore(scores) >= MIN_VAGUE_SCORE;

/** Returns the choice to recommend: proceed for a score of 4, clarify for 5, and escalate for 6. */
export function defaultChoice(scores: VaguenessScores): Choice {
  return keysOf(CHOICE_LABELS)[highestScore(scores) - MIN_VAGUE_SCORE]!;
}

/** Turns the given keys into signals, in the table's order and without repeats. */
function signalsOf<Key extends string>(
  layer: Signal["layer"],
  meanings: Record<Key, string>,
  given: readonly Key[],
): Signal[] {
  const present = keysOf(meanings).filter((key) => given.includes(key));
  return present.map((signal) => ({ layer, signal, meaning: meanings[signal] }));
}

/** Applies the hard gate: a change that reaches this many files needs at least a plan. */
export function hardGateSignals({ interdependentFiles, sharedAbstractionUsers }: Assessment): Signal[] {
  const signals: Signal[] = [];
  if (interdependentFiles >= HARD_GATE_MIN_FILES) {
    const meaning = `one concept spreads over ${interdependentFiles} files`;
    signals.push({ layer: "Hard gate", signal: "interdependent-files", meaning });
  }
  if (sharedAbstractionUsers >= HARD_GATE_MIN_USERS) {
    const meaning = `an abstraction that ${sharedAbstractionUsers} other files use changes`;
    signals.push({ layer: "Hard gate", signal: "shared-abstraction", meaning });
  }
  return signals;
}

/**
 * Returns the verdict, or undefined if the request is vague and `choice` does not let the routing go on.
 * `getBias` reads configuration files, so it is called only when the hard gate applies.
 */
export function route(
  work: Assessment,
  choice: Choice | undefined,
  getBias: () => SddBias,
): Routing | undefined {
  if (isMeeting(work.type)) {
    const meaning = "it is a meeting";
    return { verdict: "meeting", step: STEP.meeting, fired: [{ layer: "type", signal: "meeting", meaning }] };
  }

  const disqualifiers = signalsOf("Layer 1", DISQUALIFIERS, work.disqualifiers);
  if (disqualifiers.length > 0) return { verdict: "Simple", step: STEP.disqualifiers, fired: disqualifiers };

  if (isVague(work.vagueness!) && choice !== "proceed") {
    if (choice !== "escalate") return undefined;
    const meaning = "the request is too vague to act on without an approved plan";
    return {
      verdict: "Plan via Layer V",
      step: STEP.vagueness,
      fired: [{ layer: "Layer V", signal: choice, meaning }],
    };
  }

  const specSignals = signalsOf("Layer 3", SPECTRA_SIGNALS, work.spectraSignals);
  if (work.publishedApi && specSignals.length > 0) {
    const meaning = "future callers will depend on this contract";
    const fired: Signal[] = [{ layer: "Layer 2", signal: "published-api", meaning }, ...specSignals];
    return { verdict: "Spectra", step: STEP.publishedApi, fired };
  }

  const gate = hardGateSignals(work);
  if (gate.length > 0) {
    const verdict = getBias() === "high" ? "Spectra via hard-gate (sdd_bias)" : "Plan via hard-gate";
    return { verdict, step: STEP.hardGate, fired: gate };
  }

  const planSignals = signalsOf("Layer P", PLAN_SIGNALS, work.planSignals);
  if (planSignals.length > 0) return { verdict: "Plan", step: STEP.planSignals, fired: planSignals };

  return { verdict: "Simple", step: STEP.fallback, fired: [] };
}

/** Returns the conditions for skipping the discussion before a spec that do not hold. */
export function unmetSkipConditions({ skipDiscussion }: Assessment): string[] {
  return keysOf(SKIP_CONDITIONS).filter((condition) => !skipDiscussion.includes(condition));
}

/** Lists what the agent has to do, in order, for work of this tier. */
export function nextSteps(tier: ProcessTier, work: Assessment): StepAfterRouting[] {
  if (tier === "meeting") return ["deliberate", "close"];
  if (tier === "Simple") return ["implement", "verify", "close"];
  if (tier === "Plan") return ["plan", "implement", "verify", "close"];
  const discussion: StepAfterRouting[] = unmetSkipConditions(work).length > 0 ? ["spectra-discuss"] : [];
  return [...discussion, "spectra-propose", "spectra-apply", "verify", "close", "archive"];
}
