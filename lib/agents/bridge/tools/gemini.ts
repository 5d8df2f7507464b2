// Gemini CLI's question tool, ask_user. Its hooks are not told the id of a call.
import * as v from "valibot";
import type { TranscriptEvent } from "../preceding_text.ts";
import { splitUnquoted } from "../terminal_answers.ts";
import { JsonText, type QuestionTool, readCommonQuestions } from "./question_tool.ts";

const MessageLine = v.object({ id: v.string(), type: v.picklist(["user", "gemini"]) });
const ModelMessage = v.object({
  type: v.literal("gemini"),
  content: v.string(),
  toolCalls: v.optional(v.array(v.object({ name: v.string() }))),
});

function eventsOfMessage(message: unknown): TranscriptEvent[] {
  if (!v.is(ModelMessage, message)) return [{ type: "input" }];
  const calls = (message.toolCalls ?? []).map(({ name }): TranscriptEvent => ({ type: "call", tool: name }));
  return [{ type: "text", text: message.content }, ...calls];
}

/** Gemini CLI appends a message again whenever it changes, so only the last version of each counts. */
function readTranscript(lines: readonly unknown[]): TranscriptEvent[] {
  const messagesById = new Map<string, unknown>();
  for (const line of lines) {
    if (v.is(MessageLine, line)) messagesById.set(line.id, line);
  }
  return [...messagesById.values()].flatMap(eventsOfMessage);
}

/** The answers are keyed by the question's position. A dismissed dialog gives a sentence in place of this JSON. */
const Result = v.object({
  llmContent: v.pipe(JsonText, v.object({ answers: v.record(v.string(), v.string()) })),
});

export const askUser: QuestionTool = {
  mode: "modal",
  readQuestions: readCommonQuestions,
  readAnswers({ input, response }) {
    const result = v.safeParse(Result, response);
    if (!result.success) return undefined;
    return readCommonQuestions(input).map(({ options, allowsMany }, index) => {
      const line = result.output.llmContent.answers[index] ?? "";
      return { items: allowsMany ? splitUnquoted(line, options.map(({ label }) => label)) : [line] };
    });
  },
  readTranscript,
};
