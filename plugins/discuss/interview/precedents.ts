// What the project has said before under a gray area's title. One title can mean different things in two phases.
import { clipped, oneLine, type QuestionSummary } from "../../../lib/api.ts";
import { NO_PERSON } from "../jdi/context_file.ts";
import { isOfPhase, type LoggedDecision, SUPERSEDES } from "../jdi/decision_log.ts";
import type { Phase } from "../jdi/roadmap.ts";
import { inline, wordsOf } from "../jdi/text.ts";
import { type GrayArea, KEYS } from "./document.ts";

export interface Precedents {
  phase: Phase;
  decisions: readonly LoggedDecision[];
  questions: readonly QuestionSummary[];
}

/** An earlier answer that the person may confirm. */
interface Offer {
  /** The gray area with that answer among its options. */
  area: GrayArea;
  remark: string;
  question?: string;
}

const OPTION_LENGTH = 500;

/** What a logged decision says after the title. Undefined if it does not start with that title. */
function answerIn({ text }: LoggedDecision, title: string): string | undefined {
  const asked = wordsOf(inline(title));
  const head = text.slice(0, title.length + 100);
  const end = [...`${head} — `.matchAll(/ — |\?/g)].find(({ index }) =>
    wordsOf(head.slice(0, index)) === asked
  );
  return end &&
    text.slice(end.index).replace(/^[?\s—]+/, "").replace(SUPERSEDES, "").replace(` (auto: ${NO_PERSON})`, "")
      .replace(/\\([!-/:-@[-`{-~])/g, "$1");
}

const indexAmong = ({ options }: GrayArea, answer: string): number =>
  options.findIndex((option) => wordsOf(option) === wordsOf(answer));

/** A decision of this phase or of the whole project, or another phase's that is one of the options. */
export function settlingDecision(
  area: GrayArea,
  { phase, decisions }: Precedents,
): LoggedDecision | undefined {
  return decisions.findLast((decision) => {
    const answer = answerIn(decision, area.title);
    return answer !== undefined &&
      (decision.phase === undefined || isOfPhase(decision, phase) || indexAmong(area, answer) !== -1);
  });
}

function withOption(area: GrayArea, answer: string, remark: string): Offer {
  const options = [...area.options];
  const option = clipped(answer, OPTION_LENGTH);
  if (options.length < KEYS.length) return { area: { ...area, options: [...options, option] }, remark };
  // A question holds no more options, so the last one that is not recommended moves into its text.
  const [moved] = options.splice(area.recommended === KEYS.at(-1) ? -2 : -1, 1, option);
  return {
    area: { ...area, options },
    remark: `${remark} A further choice, to write as your note: ${oneLine(moved!)}`,
  };
}

/** For a gray area that no decision settles. */
export function offerFor(area: GrayArea, { decisions, questions }: Precedents): Offer | undefined {
  const decision = decisions.findLast((decision) => answerIn(decision, area.title));
  if (decision !== undefined) {
    const answer = answerIn(decision, area.title)!;
    return withOption(
      area,
      answer,
      `Phase ${decision.phase} decided "${answer}" (${decision.id}). Choose that if it holds here too.`,
    );
  }
  const asked = wordsOf(area.title);
  const question = questions.findLast(({ state, answer, title, reportedBy }) =>
    state === "answered" && reportedBy === undefined && answer!.note === "" &&
    area.options.includes(answer!.text) &&
    wordsOf(title) === asked
  );
  if (question === undefined) return undefined;
  const { text } = question.answer!;
  return {
    area: { ...area, recommended: KEYS[area.options.indexOf(text)] },
    remark: `A question with this title was answered "${oneLine(text)}". Choose that if it holds here too.`,
    question: question.id,
  };
}
