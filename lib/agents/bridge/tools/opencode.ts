// OpenCode's question tool. OpenCode has no transcript file, so idd's plugin passes the text that precedes a call.
import * as v from "valibot";
import { describeOutcome } from "../outcomes.ts";
import { type QuestionTool, readCommonQuestions } from "./question_tool.ts";

/** For each question in order, the picked labels and any typed text. */
const Result = v.object({ answers: v.array(v.array(v.string())) });

export const question: QuestionTool = {
  mode: "live",
  readQuestions: readCommonQuestions,
  readAnswers: ({ response }) => v.parse(Result, response).answers.map((items) => ({ items })),
  deliver(_input, reports) {
    // An answer has no member for a note, so the note follows as one more item.
    const answers = reports.map(describeOutcome).map(({ items, note }) => [...items, `(${note})`]);
    return { toolInput: { answers } };
  },
};
