// Finds the question that each entry of the phases' decision log came from, so that the viewer can link to
// it. The log does not name questions, so an entry is matched by its text to the decisions that the
// interviews' records say they wrote.
import type { Context } from "../../../lib/api.ts";
import type { FindSource } from "../jdi/listings.ts";
import { escapeInline } from "../jdi/markdown_text.ts";
import { grayAreaOfStep, type Interview } from "./record.ts";

/**
 * Returns a lookup from a logged decision's text to its question, or undefined if the
 * project has no questionnaire.
 */
export async function readSourceQuestions(context: Context): Promise<FindSource | undefined> {
  if (!await context.hasProject()) return undefined;
  const { records } = await context.collections.read<Interview>();
  const questionIdByText = new Map<string, string>();
  const pathsByText = new Map<string, string[] | undefined>();
  for (const interview of records) {
    const { written, questions } = interview;
    for (const [step, text] of Object.entries(written?.decisions ?? {})) {
      if (step in questions) questionIdByText.set(escapeInline(text), questions[step]!);
      pathsByText.set(escapeInline(text), grayAreaOfStep(interview, step)?.paths);
    }
  }
  const reports = await context.questions.latestOfAll([...questionIdByText.values()]);
  return (text) => {
    const question = reports.get(questionIdByText.get(text) ?? "");
    // With --auto, a gray area is decided without a question.
    return { question, paths: question?.paths ? undefined : pathsByText.get(text) };
  };
}
