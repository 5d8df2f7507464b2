// The table of the question tools that the bridge handles, by client and by the client's name for the tool.
import type { HookClient } from "../../hooks/hooks.ts";
import { askUserQuestion, exitPlanMode } from "./claude.ts";
import { requestUserInput, requestUserInputAsync } from "./codex.ts";
import { askUser } from "./gemini.ts";
import { question } from "./opencode.ts";
import type { QuestionTool } from "./question_tool.ts";

const QUESTION_TOOLS: Readonly<Record<HookClient, Readonly<Record<string, QuestionTool>>>> = {
  claude: { AskUserQuestion: askUserQuestion, ExitPlanMode: exitPlanMode },
  codex: { request_user_input_async: requestUserInputAsync, request_user_input: requestUserInput },
  gemini: { ask_user: askUser },
  opencode: { question },
  copilot: {},
};

/** Returns undefined for any other tool. In particular, permission prompts are never bridged. */
export function findQuestionTool(client: HookClient, name: string): QuestionTool | undefined {
  return Object.hasOwn(QUESTION_TOOLS[client], name) ? QUESTION_TOOLS[client][name] : undefined;
}
