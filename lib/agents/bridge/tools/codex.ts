// Codex's two question tools: request_user_input_async, which returns at once and is answered by a later prompt, and
// request_user_input, the dialog of its plan mode.
import * as v from "valibot";
import type { TranscriptEvent } from "../preceding_text.ts";
import {
  JsonText,
  parseCommonInput,
  type QuestionTool,
  readCommonQuestions,
  requireDistinctKeys,
} from "./question_tool.ts";

const ResponseItemLine = v.object({
  type: v.literal("response_item"),
  payload: v.object({ type: v.string() }),
});
const AssistantMessage = v.object({
  type: v.literal("message"),
  role: v.literal("assistant"),
  content: v.array(v.object({ text: v.optional(v.string(), "") })),
});
const Call = v.object({ name: v.string(), call_id: v.string() });

function eventsOfLine(line: unknown): TranscriptEvent[] {
  if (!v.is(ResponseItemLine, line) || line.payload.type === "reasoning") return [];
  const item: unknown = line.payload;
  if (v.is(AssistantMessage, item)) return item.content.map(({ text = "" }) => ({ type: "text", text }));
  return v.is(Call, item) ? [{ type: "call", tool: item.name, id: item.call_id }] : [{ type: "input" }];
}

function readTranscript(lines: readonly unknown[]): TranscriptEvent[] {
  return lines.flatMap(eventsOfLine);
}

const AsyncQuestion = v.object({ title: v.string(), options: v.nullish(v.array(v.string()), []) });
const AsyncInput = v.object({ questions: v.pipe(v.array(AsyncQuestion), v.nonEmpty()) });

export const requestUserInputAsync: QuestionTool = {
  mode: "async",
  readQuestions(input) {
    const { questions } = v.parse(AsyncInput, input);
    return questions.map(({ title, options }) => ({
      text: title,
      options: options.map((label) => ({ label })),
    }));
  },
  readTranscript,
};

/** An answer to one question of `request_user_input_async`. */
export interface CodexReply {
  callId: string;
  questionIndex: number;
  text: string;
}

const REPLY_PROMPT = /^\s*<(send_user_message_question_reply)>(?<json>.*)<\/\1>\s*$/s;
const QuestionItemId = v.pipe(JsonText, v.tuple([v.string(), v.string(), v.pipe(v.number(), v.integer())]));
const Replies = v.pipe(JsonText, v.array(v.object({ answer: v.string(), questionItemId: QuestionItemId })));

/** Codex sends the answers from its form as a prompt. Returns none for an ordinary prompt. */
export function readCodexReplies(prompt: string): CodexReply[] {
  const replies = v.safeParse(Replies, REPLY_PROMPT.exec(prompt)?.groups?.json);
  if (!replies.success) return [];
  return replies.output.map(({ answer, questionItemId }) => {
    const [, callId, questionIndex] = questionItemId;
    return { callId, questionIndex, text: answer };
  });
}

/** The answers are keyed by the question's `id`. */
const DialogResult = v.pipe(
  JsonText,
  v.object({ answers: v.record(v.string(), v.object({ answers: v.array(v.string()) })) }),
);
const NOTE_PREFIX = "user_note: ";

export const requestUserInput: QuestionTool = {
  mode: "modal",
  readQuestions(input) {
    requireDistinctKeys(parseCommonInput(input).map(({ id }) => id));
    return readCommonQuestions(input);
  },
  readAnswers({ input, response }) {
    const { answers } = v.parse(DialogResult, response);
    return parseCommonInput(input).map(({ id }) => {
      const parts = answers[id]?.answers ?? [];
      const note = parts.find((part) => part.startsWith(NOTE_PREFIX));
      return { items: parts.filter((part) => part !== note), note: note?.slice(NOTE_PREFIX.length) };
    });
  },
  readTranscript,
};
