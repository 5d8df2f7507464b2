// Tells who gave the answers in a question tool's result. A client reports the answers that idd delivered from the
// viewer in the same form as those from its terminal, and it may change them on the way.
import { sameJson } from "../../model/format/json.ts";
import type { Dialog, DialogQuestion } from "./dialogs.ts";
import type { TerminalAnswer } from "./terminal_answers.ts";

/** Whether the answer picks an option that idd did not deliver. No trimming or joining of idd's words can give that. */
function picksAnotherOption(
  question: DialogQuestion,
  answer: TerminalAnswer,
  delivered: TerminalAnswer,
): boolean {
  const labels = (question.options ?? []).map((option) => typeof option === "string" ? option : option.label);
  return answer.items.some((item) => labels.includes(item) && !delivered.items.includes(item));
}

/**
 * - `terminal`: the person at the terminal gave them.
 * - `viewer`: they are exactly what idd delivered.
 * - `unknown`: either could be true, so they must not be recorded as a person's.
 */
export function sourceOfAnswers(
  { questions, delivered }: Pick<Dialog, "questions" | "delivered">,
  answers: readonly TerminalAnswer[],
): "terminal" | "viewer" | "unknown" {
  if (delivered === undefined) return "terminal";
  const comparable = (list: readonly TerminalAnswer[]) =>
    list.map(({ items, note = "" }) => ({ items, note }));
  if (sameJson(comparable(answers), comparable(delivered))) return "viewer";
  // A dialog is answered as a whole, so one answer that must be the terminal's settles it for all.
  const isFromTerminal = questions.some((question, index) =>
    picksAnotherOption(question, answers[index]!, delivered[index]!)
  );
  return isFromTerminal ? "terminal" : "unknown";
}
