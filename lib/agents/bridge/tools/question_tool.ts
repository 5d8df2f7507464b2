// What the bridge needs to know about a client's own question tool, and the input format that most of them share.
import * as v from "valibot";
import { Refusal } from "../../../errors.ts";
import type { QuestionReport } from "../../../model/records/report.ts";
import type { HookReply, ToolCall } from "../../hooks/hooks.ts";
import type { TranscriptReader } from "../preceding_text.ts";
import type { ClientQuestion } from "../questions.ts";
import type { TerminalAnswer } from "../terminal_answers.ts";

/** Every method throws for a call that does not have the expected form, which leaves that call to the client. */
export interface QuestionTool {
  /**
   * - `live`: the dialog stays on screen while a hook waits, and accepts that hook's answer.
   * - `modal`: no dialog shows while a hook waits, so a question is either in the terminal or in the viewer.
   * - `async`: the tool returns at once, and the answer reaches the model later as a message.
   */
  mode: "live" | "modal" | "async";
  /** The tool asks for approval of a plan. */
  isPlan?: boolean;
  /** A permission mode or another hook can let the call through without showing it to anybody. */
  canSkipUser?: boolean;
  readQuestions(input: object): ClientQuestion[];
  /** Reads the answer to each question from the tool's result. Returns undefined if the dialog was dismissed. */
  readAnswers?(call: ToolCall): TerminalAnswer[] | undefined;
  /** Reads the client's transcript, to find the text that the model wrote before the call. */
  readTranscript?: TranscriptReader;
  /** Builds the hook's reply that ends a live dialog with the outcomes from the viewer. */
  deliver?(input: object, reports: readonly QuestionReport[]): HookReply;
  /** Whether the client stopped waiting for an absent user, and filled in the answers itself. */
  hasTimedOut?(call: ToolCall): boolean;
  /** Whether the user has edited what was asked. `response` is the tool's result, once there is one. */
  wasEdited?(input: object, response?: unknown): boolean;
}

/** A string that holds JSON. */
export const JsonText = v.pipe(v.string(), v.parseJson());

const CommonOption = v.object({
  label: v.string(),
  description: v.optional(v.string()),
  preview: v.optional(v.string()),
});

const CommonQuestion = v.object({
  question: v.string(),
  header: v.optional(v.string()),
  options: v.optional(v.array(CommonOption), []),
  multiSelect: v.optional(v.boolean()),
  /** OpenCode's name for `multiSelect`. */
  multiple: v.optional(v.boolean()),
  /** Only in Gemini CLI: `choice`, `text` or `yesno`. */
  type: v.optional(v.string()),
  /** Only in Codex. */
  id: v.optional(v.string(), ""),
});

const CommonInput = v.object({ questions: v.pipe(v.array(CommonQuestion), v.nonEmpty()) });

export function parseCommonInput(input: object): v.InferOutput<typeof CommonQuestion>[] {
  return v.parse(CommonInput, input).questions;
}

export function readCommonQuestions(input: object): ClientQuestion[] {
  return parseCommonInput(input).map(({ question: text, header, options, multiSelect, multiple, type }) => {
    if (type === "yesno") return { header, text, options: [{ label: "Yes" }, { label: "No" }] };
    if (type === "text") return { header, text, options: [] };
    return { header, text, options, allowsMany: multiSelect ?? multiple };
  });
}

/** A client that reports answers by key has only one answer for two questions that share a key. */
export function requireDistinctKeys(keys: readonly string[]): void {
  if (new Set(keys).size < keys.length) {
    throw new Refusal(
      "this dialog is not recorded, because the answers to its questions could not be told apart",
    );
  }
}
