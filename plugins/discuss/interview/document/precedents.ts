// Looks for what the project has already decided about a gray area (an open decision that the agent wants to
// ask about), by the gray area's title. The same title can mean different things in two phases, so a
// precedent settles the gray area only when it clearly applies. Otherwise it is offered to the
// person as an option.
import { clipped, oneLine, type QuestionSummary } from "../../../../lib/api.ts";
import { UNCONFIRMED_MARK } from "../../jdi/context_file.ts";
import { belongsToPhase, type LoggedDecision, SUPERSEDES_SUFFIX } from "../../jdi/decision_log.ts";
import { escapeInline, normalizeWords } from "../../jdi/markdown_text.ts";
import type { Phase } from "../../jdi/roadmap.ts";
import { GrayArea, OPTION_KEYS } from "./schema.ts";

/**
 * Where precedents are looked for: the logged decisions in force, and the answered questions
 * with the same titles.
 */
export interface Precedents {
  phase: Phase;
  decisions: readonly LoggedDecision[];
  questions: readonly QuestionSummary[];
}

/** An earlier answer that the person may confirm. */
interface Offer {
  /** The gray area with that answer among its options. */
  area: GrayArea;
  /** A sentence for the question's body that says where the answer comes from. */
  remark: string;
  /** The id of the question that the answer comes from, if it does not come from the log. */
  question?: string;
}

const MAX_OPTION_LENGTH = 500;
const MARKDOWN_ESCAPE = /\\([!-/:-@[-`{-~])/g;

/**
 * A logged decision reads "<title> — <answer>". Returns the answer, or undefined if the title
 * is a different one.
 */
function answerIn({ text }: LoggedDecision, title: string): string | undefined {
  const wantedWords = normalizeWords(escapeInline(title));
  // The logged title may be longer than the given one, because of escapes and punctuation.
  const start = text.slice(0, title.length + 100);
  const possibleEnds = [...`${start} — `.matchAll(/ — |\?/g)];
  const titleEnd = possibleEnds.find(({ index }) => normalizeWords(start.slice(0, index)) === wantedWords);
  if (titleEnd === undefined) return undefined;

  const answer = text.slice(titleEnd.index).replace(/^[?\s—]+/, "");
  const withoutSuffixes = answer.replace(SUPERSEDES_SUFFIX, "").replace(` (auto: ${UNCONFIRMED_MARK})`, "");
  return withoutSuffixes.replace(MARKDOWN_ESCAPE, "$1");
}

function hasOption({ options }: GrayArea, answer: string): boolean {
  return options.some((option) => normalizeWords(option) === normalizeWords(answer));
}

/**
 * Returns the latest decision that settles the gray area. It has the same title, and it either belongs to
 * this phase or the whole project, or its answer is one of the gray area's options.
 */
export function settlingDecision(
  area: GrayArea,
  { phase, decisions }: Precedents,
): LoggedDecision | undefined {
  return decisions.findLast((decision) => {
    const answer = answerIn(decision, area.title);
    if (answer === undefined) return false;
    return decision.phase === undefined || belongsToPhase(decision, phase) || hasOption(area, answer);
  });
}

function offerAsOption(area: GrayArea, answer: string, remark: string): Offer {
  const options = [...area.options];
  const option = clipped(answer, MAX_OPTION_LENGTH);
  if (options.length < OPTION_KEYS.length) {
    return { area: { ...area, options: [...options, option] }, remark };
  }
  // The question has no room for another option, so the last one that is not recommended moves into its text.
  const isLastRecommended = area.recommended === OPTION_KEYS.at(-1);
  const [moved] = options.splice(isLastRecommended ? -2 : -1, 1, option);
  return {
    area: { ...area, options },
    remark: `${remark} A further choice, to write as your note: ${oneLine(moved!)}`,
  };
}

/**
 * For a gray area that nothing settles, returns another phase's decision or an earlier answer
 * under the same title.
 */
export function offerFor(area: GrayArea, { decisions, questions }: Precedents): Offer | undefined {
  const decision = decisions.findLast((decision) => answerIn(decision, area.title));
  if (decision !== undefined) {
    const answer = answerIn(decision, area.title)!;
    return offerAsOption(
      area,
      answer,
      `Phase ${decision.phase} decided "${answer}" (${decision.id}). Choose that if it holds here too.`,
    );
  }
  const wantedWords = normalizeWords(area.title);
  const question = questions.findLast(({ state, answer, title, reportedBy }) => {
    const isAnsweredByPerson = state === "answered" && reportedBy === undefined;
    if (!isAnsweredByPerson || normalizeWords(title) !== wantedWords) return false;
    // A note may qualify the choice, so only an answer without one can be offered as an option.
    return answer!.note === "" && area.options.includes(answer!.text);
  });
  if (question === undefined) return undefined;
  const { text } = question.answer!;
  return {
    area: { ...area, recommended: OPTION_KEYS[area.options.indexOf(text)] },
    remark: `A question with this title was answered "${oneLine(text)}". Choose that if it holds here too.`,
    question: question.id,
  };
}
