// Checks the references between a questionnaire's files, such as that every answer belongs to a question. The
// records may be malformed here, so that one run reports these problems together with those of check_file.ts.
import { filePath } from "./files.ts";
import { X_OPTION } from "../records/options.ts";
import { quoteKey } from "./problems.ts";
import { questionsById } from "../records/questions.ts";
import { format1Options } from "./format_1.ts";
import type { Answer, HistoryEntry, Question, Records } from "../records/types.ts";

/** Whether a stored answer may have this choice. */
export function offersChoice(question: Question, choice: string): boolean {
  const options = question.options.every(Boolean) ? format1Options(question) : question.options;
  return choice === "" || choice === X_OPTION.key || options.some((option) => option?.key === choice);
}

/** Returns the archived questions whose chain of replacements comes back to them. */
export function idsOnCycles(history: readonly HistoryEntry[]): Set<string> {
  const next = new Map(history.map((entry) => [entry.questionId, entry.replacedBy]));
  const walkedFrom = new Map<string, string>();
  const cyclic = new Set<string>();
  for (const start of next.keys()) {
    let id = start;
    while (next.has(id) && !walkedFrom.has(id)) {
      walkedFrom.set(id, start);
      id = next.get(id)!;
    }
    // A walk that has run into its own track has found a cycle, and goes round once more to collect it.
    while (walkedFrom.get(id) === start && !cyclic.has(id)) {
      cyclic.add(id);
      id = next.get(id)!;
    }
  }
  return cyclic;
}

/** Lists the broken references. `unreadable` names files that could not be parsed, and so only seem to be empty. */
export function linkProblems(records: Records, unreadable: ReadonlySet<string> = new Set()): string[] {
  const problems: string[] = [];
  const report = (file: string, noun: string, id: unknown, problem: string) =>
    problems.push(`${filePath(file)}: ${noun} ${quoteKey(String(id))}: ${problem}`);
  const questions = questionsById(records);
  const isUnknown = (id: string) =>
    !questions.has(id) && !unreadable.has("questions") && !unreadable.has("history");

  const checkAnswer = (file: string, noun: string, id: string, questionId: string, { choice }: Answer) => {
    const question = questions.get(questionId);
    if (isUnknown(questionId)) {
      report(file, noun, id, `${quoteKey(String(questionId))} is the id of no question`);
    } else if (
      Array.isArray(question?.options) && typeof choice === "string" && !offersChoice(question, choice)
    ) {
      report(file, noun, id, `choice ${quoteKey(choice)} is not an option of question ${questionId}`);
    }
  };

  if (records.history.length > 0) {
    const active = new Set(records.questions.map((question) => question.id));
    const cyclic = idsOnCycles(records.history);
    for (const { questionId, replacedBy } of records.history) {
      if (active.has(questionId)) report("history", "entry", questionId, "the question is also active");
      if (cyclic.has(questionId)) {
        report("history", "entry", questionId, "replacedBy leads back to this question");
      }
      if (isUnknown(replacedBy)) {
        report("history", "entry", questionId, "replacedBy is the id of no question");
      }
    }
  }
  records.answers.forEach((answer, id) => checkAnswer("answers", "answer", id, id, answer));
  records.pending.forEach((answer, id) => {
    checkAnswer("pending", "answer", id, id, answer);
    const accepted = records.answers.get(id);
    const differs = answer.choice !== accepted?.choice || answer.note !== accepted?.note ||
      answer.time !== accepted?.time;
    if (differs && !unreadable.has("answers")) {
      report(
        "pending",
        "answer",
        id,
        `${accepted ? "differs from the one" : "is not"} in ${filePath("answers")}`,
      );
    }
  });
  for (const conflict of records.conflicts) {
    checkAnswer("conflicts", "conflict", conflict.id, conflict.questionId, conflict);
  }
  return problems;
}
