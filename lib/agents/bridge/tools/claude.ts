// Claude Code's two question tools: AskUserQuestion, and ExitPlanMode, which asks for approval of a plan.
import * as v from "valibot";
import { host } from "../../../host/mod.ts";
import { INPUT_BYTES } from "../../../limits.ts";
import { clipped } from "../../../model/text/text.ts";
import { threadLines } from "../../../questions/text/comments.ts";
import { describeOutcome } from "../outcomes.ts";
import type { TranscriptEvent } from "../preceding_text.ts";
import { joinQuoted, splitQuoted } from "../terminal_answers.ts";
import {
  parseCommonInput,
  type QuestionTool,
  readCommonQuestions,
  requireDistinctKeys,
} from "./question_tool.ts";

const UserLine = v.object({ type: v.literal("user") });
const AssistantLine = v.object({
  type: v.literal("assistant"),
  message: v.object({ content: v.array(v.unknown()) }),
});
const TextBlock = v.object({ type: v.literal("text"), text: v.string() });
const ToolUseBlock = v.object({ type: v.literal("tool_use"), name: v.string(), id: v.string() });

function eventsOfLine(line: unknown): TranscriptEvent[] {
  if (v.is(UserLine, line)) return [{ type: "input" }];
  if (!v.is(AssistantLine, line)) return [];
  return line.message.content.flatMap((block): TranscriptEvent[] => {
    if (v.is(TextBlock, block)) return [{ type: "text", text: block.text }];
    return v.is(ToolUseBlock, block) ? [{ type: "call", tool: block.name, id: block.id }] : [];
  });
}

/** Both members are keyed by the text of the question. */
const QuestionResult = v.object({
  answers: v.record(v.string(), v.string()),
  annotations: v.optional(v.record(v.string(), v.object({ notes: v.optional(v.string()) })), {}),
});

export const askUserQuestion: QuestionTool = {
  mode: "live",
  canSkipUser: true,
  readQuestions(input) {
    const questions = readCommonQuestions(input);
    requireDistinctKeys(questions.map(({ text }) => text));
    return questions;
  },
  readAnswers({ input, response }) {
    const { answers, annotations } = v.parse(QuestionResult, response);
    return readCommonQuestions(input).map(({ text, options, allowsMany }) => {
      const line = answers[text] ?? "";
      const items = allowsMany ? splitQuoted(line, options.map(({ label }) => label)) : [line];
      return { items, note: annotations[text]?.notes };
    });
  },
  readTranscript: (lines) => lines.flatMap(eventsOfLine),
  hasTimedOut: ({ response }) => v.is(v.object({ afkTimeoutMs: v.number() }), response),
  deliver(input, reports) {
    const answers: Record<string, string> = {};
    const annotations: Record<string, { notes: string }> = {};
    for (const [index, { question, multiSelect }] of parseCommonInput(input).entries()) {
      const { items, note } = describeOutcome(reports[index]!);
      answers[question] = multiSelect ? joinQuoted(items) : items[0]!;
      annotations[question] = { notes: note };
    }
    return { toolInput: { ...input, answers, annotations } };
  },
};

const PlanInput = v.object({ plan: v.pipe(v.string(), v.regex(/\S/)), planFilePath: v.optional(v.string()) });
const PlanResult = v.object({ plan: v.string() });
const APPROVE = { key: "A", label: "Approve" };
const SEND_BACK = { key: "B", label: "Send back", description: "Say in a note what should change." };

export const exitPlanMode: QuestionTool = {
  mode: "live",
  isPlan: true,
  canSkipUser: true,
  readQuestions(input) {
    const { plan } = v.parse(PlanInput, input);
    const heading = plan.trim().split("\n", 1)[0]!.replace(/^#+\s*/, "");
    return [{ text: `Approve this plan? ${clipped(heading, 120)}\n${plan}`, options: [APPROVE, SEND_BACK] }];
  },
  // The tool returns a result only if the plan was approved.
  readAnswers: () => [{ items: [APPROVE.label] }],
  deliver(input, reports) {
    const report = reports[0]!;
    if (report.state === "answered" && report.answer!.choice === APPROVE.key) return { toolInput: input };
    const reason = report.state === "open" ? threadLines(report).join("\n") : describeOutcome(report).note;
    return { refusal: `The plan is not approved. ${reason}` };
  },
  // The user can edit the plan while the dialog is open, and Claude Code then goes on with the edited one.
  wasEdited(input, response) {
    const { plan, planFilePath } = v.parse(PlanInput, input);
    const currentVersions = v.is(PlanResult, response) ? [response.plan] : [];
    if (planFilePath !== undefined) {
      currentVersions.push(new TextDecoder().decode(host.readFile(planFilePath, INPUT_BYTES)));
    }
    return currentVersions.some((version) => version.trim() !== plan.trim());
  },
};
