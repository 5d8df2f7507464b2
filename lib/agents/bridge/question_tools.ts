// Each client's own question tools: what they ask, what they return, and how an answer gets in from outside.
import * as v from "valibot";
import { host } from "../../host/mod.ts";
import type { QuestionInput } from "../../model/ask_input.ts";
import type { QuestionReport } from "../../model/report.ts";
import { clipped } from "../../model/text.ts";
import { threadLines } from "../../service/render.ts";
import type { HookClient, HookReply, ToolCall } from "../hooks.ts";
import type { Spoken } from "./dialogs.ts";
import { joinWords, outcomesText, questionFrom, spokenOf } from "./wording.ts";

/** A call that does not have the expected form throws, which leaves it to the client. */
export interface QuestionTool {
  /**
   * `live`: the dialog stays up while a hook waits, and takes that hook's answer.
   * `modal`: no dialog shows while a hook waits, so it is either the terminal or the viewer.
   * `async`: the tool returns at once, and the answer comes as a message.
   */
  mode: "live" | "modal" | "async";
  isPlan?: boolean;
  /** Whether a permission mode or another hook can let it through with no person asked. */
  mayPassUnasked?: boolean;
  /** The same in each hook of one call. */
  nameOf(call: ToolCall): string;
  questions(input: object): QuestionInput[];
  /** For each question, its answer in the tool's result. */
  answers(call: ToolCall): (Spoken | null)[];
  /** Ends a live dialog with the viewer's outcomes. */
  deliver?(input: object, reports: readonly QuestionReport[]): HookReply;
  /** Whether the client gave up on a person who is away, and made do with what was preselected. */
  hasTimedOut?(call: ToolCall): boolean;
  /** Whether what was asked has changed since. */
  isOutdated?(input: object): boolean;
}

const Options = v.optional(
  v.array(
    v.object({ label: v.string(), description: v.optional(v.string()), preview: v.optional(v.string()) }),
  ),
);

/** Four of the tools agree on most of this. */
const Asking = v.object({
  questions: v.pipe(
    v.array(v.object({
      question: v.string(),
      options: Options,
      multiSelect: v.optional(v.boolean()),
      multiple: v.optional(v.boolean()),
      type: v.optional(v.string()),
      id: v.optional(v.string()),
    })),
    v.nonEmpty(),
  ),
});

const askedIn = (input: object) => v.parse(Asking, input).questions;

const YES_OR_NO = [{ label: "Yes" }, { label: "No" }];

function usualQuestions(input: object): QuestionInput[] {
  return askedIn(input).map(({ question, options, multiSelect, multiple, type }) =>
    type === "yesno"
      ? questionFrom(question, YES_OR_NO)
      : questionFrom(question, type === "text" ? [] : options, multiSelect ?? multiple)
  );
}

const byCallId = ({ id }: ToolCall): string => v.parse(v.string(), id);
/** A client may tidy the white space between one hook and the next. */
const byWording = ({ input }: ToolCall): string =>
  askedIn(input).map(({ question }) => question.replace(/\s|\\[rn]/g, "")).join();

const JsonText = v.pipe(v.string(), v.parseJson());
const Texts = v.record(v.string(), v.string());

const ClaudeResult = v.object({
  answers: Texts,
  annotations: v.optional(v.record(v.string(), v.object({ notes: v.optional(v.string()) })), {}),
});

const claudeQuestion: QuestionTool = {
  mode: "live",
  mayPassUnasked: true,
  nameOf: byWording,
  questions: usualQuestions,
  answers({ input, response }) {
    const { answers, annotations } = v.parse(ClaudeResult, response);
    return askedIn(input).map(({ question }) => ({
      words: answers[question] ?? "",
      note: annotations[question]?.notes,
    }));
  },
  hasTimedOut: ({ response }) => v.is(v.object({ afkTimeoutMs: v.number() }), response),
  deliver(input, reports) {
    const each = askedIn(input).map(({ question, multiSelect }, index) => {
      const { words, note } = spokenOf(reports[index]!);
      return { question, answer: multiSelect ? joinWords(words) : words.join(), notes: note };
    });
    const answers = Object.fromEntries(each.map(({ question, answer }) => [question, answer]));
    const annotations = Object.fromEntries(each.map(({ question, notes }) => [question, { notes }]));
    return { toolInput: { ...input, answers, annotations } };
  },
};

const Plan = v.object({ plan: v.pipe(v.string(), v.regex(/\S/)), planFilePath: v.optional(v.string()) });
const APPROVE = { key: "A", label: "Approve" };
const SEND_BACK = { key: "B", label: "Send back", description: "Say in a note what should change." };

const claudePlan: QuestionTool = {
  mode: "live",
  isPlan: true,
  mayPassUnasked: true,
  // Its last hook is given no input, and a session has one plan at a time.
  nameOf: () => "plan",
  questions(input) {
    const { plan } = v.parse(Plan, input);
    const heading = plan.trim().split("\n", 1)[0]!.replace(/^#+\s*/, "");
    return [{
      title: `Approve this plan? ${clipped(heading, 120)}`,
      body: plan,
      options: [APPROVE, SEND_BACK],
    }];
  },
  answers: () => [{ words: APPROVE.label }],
  deliver(input, [report]) {
    if (report!.state === "answered" && report!.answer!.choice === APPROVE.key) return { toolInput: input };
    const said = report!.state === "open" ? threadLines(report!).join("\n") : spokenOf(report!).note;
    return { refusal: `The plan is not approved. ${said}` };
  },
  // A person can edit the plan while the dialog is up, and Claude Code goes on with the file.
  isOutdated(input) {
    const { plan, planFilePath } = v.parse(Plan, input);
    return planFilePath !== undefined &&
      new TextDecoder().decode(host.readFile(planFilePath)).trim() !== plan.trim();
  },
};

const CodexAsking = v.object({
  questions: v.pipe(
    v.array(v.object({ title: v.string(), options: v.nullish(v.array(v.string()), []) })),
    v.nonEmpty(),
  ),
});

const codexMessage: QuestionTool = {
  mode: "async",
  nameOf: byCallId,
  questions: (input) =>
    v.parse(CodexAsking, input).questions
      .map(({ title, options }) => questionFrom(title, options.map((label) => ({ label })))),
  answers: () => [],
};

const CodexReplies = v.pipe(
  JsonText,
  v.array(v.object({
    answer: v.string(),
    questionItemId: v.pipe(JsonText, v.tuple([v.string(), v.string(), v.pipe(v.number(), v.integer())])),
  })),
);

/** Codex sends what is answered in its form as a prompt. `name` is that of the dialog. */
export function codexRepliesIn(prompt: string): { name: string; index: number; words: string }[] {
  const json = /^\s*<(send_user_message_question_reply)>(.*)<\/\1>\s*$/s.exec(prompt)?.[2];
  const { success, output } = v.safeParse(CodexReplies, json);
  return success
    ? output.map(({ answer, questionItemId: [, name, index] }) => ({ name, index, words: answer }))
    : [];
}

const CodexResult = v.pipe(
  JsonText,
  v.object({ answers: v.record(v.string(), v.object({ answers: v.array(v.string()) })) }),
);
const CODEX_NOTE = "user_note: ";

const codexForm: QuestionTool = {
  mode: "modal",
  nameOf: byCallId,
  questions: usualQuestions,
  answers({ input, response }) {
    const { answers } = v.parse(CodexResult, response);
    return askedIn(input).map(({ id = "" }) => {
      const all = answers[id]?.answers ?? [];
      const note = all.find((each) => each.startsWith(CODEX_NOTE));
      return { words: all.filter((each) => each !== note), note: note?.slice(CODEX_NOTE.length) };
    });
  },
};

const GeminiResult = v.object({ llmContent: v.pipe(JsonText, v.object({ answers: Texts })) });

const geminiQuestion: QuestionTool = {
  mode: "modal",
  nameOf: byWording,
  questions: usualQuestions,
  answers({ input, response }) {
    // For a dialog that was dismissed, the result is a sentence.
    const { success, output } = v.safeParse(GeminiResult, response);
    return askedIn(input).map((_, index) =>
      success ? { words: output.llmContent.answers[index] ?? "" } : null
    );
  },
};

const OpenCodeResult = v.object({ answers: v.array(v.array(v.string())) });

const openCodeQuestion: QuestionTool = {
  mode: "live",
  nameOf: byCallId,
  questions: usualQuestions,
  answers: ({ response }) => v.parse(OpenCodeResult, response).answers.map((words) => ({ words })),
  deliver: (_, reports) => ({
    toolInput: { answers: reports.map(spokenOf).map(({ words, note }) => [...words, `(${note})`]) },
  }),
};

const QUESTION_TOOLS: Readonly<Record<HookClient, Readonly<Record<string, QuestionTool>>>> = {
  claude: { AskUserQuestion: claudeQuestion, ExitPlanMode: claudePlan },
  codex: { request_user_input_async: codexMessage, request_user_input: codexForm },
  gemini: { ask_user: geminiQuestion },
  opencode: { question: openCodeQuestion },
};

/** Undefined for any other tool: a permission prompt is never bridged. */
export function questionTool(client: HookClient, name: string): QuestionTool | undefined {
  return Object.hasOwn(QUESTION_TOOLS[client], name) ? QUESTION_TOOLS[client][name] : undefined;
}

export function deliveryOf(tool: QuestionTool, input: object, reports: readonly QuestionReport[]): HookReply {
  return tool.deliver?.(input, reports) ?? { refusal: outcomesText(reports) };
}
