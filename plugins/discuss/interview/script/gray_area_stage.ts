// The first stage of an interview's script: the person decides the phase's gray areas (its open decisions),
// one at a time. The functions are generators, which yield when an answer or the agent's help is missing, and
// otherwise add each decision to the playback's outcome.
import { UNCONFIRMED_MARK } from "../../jdi/context_file.ts";
import { normalizeWords } from "../../jdi/markdown_text.ts";
import { AgentForm, GrayArea, OPTION_KEYS } from "../document/schema.ts";
import { stepOfGrayArea } from "../record.ts";
import { Playback, type ScriptPart, STOP_WORDS } from "./playback.ts";
import { grayAreaQuestion, type StepQuestion } from "./questions.ts";

function recordDecision({ outcome }: Playback, step: string, area: GrayArea, choice: string): void {
  outcome.decisions[step] = `${area.title} — ${choice}`;
}

/**
 * Asks about one gray area, and asks again for as long as the answer decides nothing. Returns true if the
 * person wants no more questions about decisions. `hasStopped` says that they have said so before.
 */
function* decideGrayArea(
  playback: Playback,
  firstStep: string,
  area: GrayArea,
  question: StepQuestion,
  hasStopped: boolean,
): ScriptPart<boolean> {
  let step = firstStep;
  while (true) {
    const response = yield* playback.ask(step, question);
    if (response === undefined) return false;
    playback.progress.decidingSteps.push(step);

    const isStopWord = STOP_WORDS.includes(normalizeWords(response.words));
    const needsForm = response.words !== "" && !isStopWord;
    const form: AgentForm = needsForm ? yield* playback.formFor({ kind: "decision", ...response }) : {};
    const chosen = response.action === "stop" ? undefined : response.chosen;
    const decision = [chosen, form.decision].filter(Boolean).join(" — ");
    if (decision !== "") recordDecision(playback, firstStep, area, decision);

    const wantsToStop = isStopWord || response.action === "stop" || form.stop === true;
    if (wantsToStop || decision !== "") return wantsToStop;
    step = `again-${response.id}`;
    if (hasStopped && !playback.isAnswered(step)) return true;
  }
}

/** Records what the brief has already decided, and then goes through the gray areas in order. */
export function* playGrayAreas(playback: Playback, areas: readonly GrayArea[]): ScriptPart {
  const { interview: { constraints, auto, borrowed, offers }, answers, outcome } = playback;
  for (const [index, text] of constraints.entries()) {
    outcome.decisions[`constraint-${index + 1}`] = `${text} (from the brief; ${UNCONFIRMED_MARK})`;
  }

  let hasStopped = false;
  for (const [index, area] of areas.entries()) {
    const step = stepOfGrayArea(index);
    // Stopping only ends the asking. An answer that the person has already given in
    // this interview still counts.
    const hasOwnAnswer = playback.isAnswered(step) && !borrowed.includes(step);
    if (auto && !answers.has(step)) {
      const recommended = area.options[OPTION_KEYS.indexOf(area.recommended!)];
      recordDecision(playback, step, area, `${recommended} (auto: ${UNCONFIRMED_MARK})`);
    } else if (!hasStopped || hasOwnAnswer) {
      const question = grayAreaQuestion(area, index + 1, areas.length, offers?.[step]?.remark);
      const wantsToStop: boolean = yield* decideGrayArea(playback, step, area, question, hasStopped);
      if (wantsToStop) hasStopped = true;
    }
    if (!(step in outcome.decisions)) outcome.notes.push(`Left undecided: ${area.title}`);
  }
}
