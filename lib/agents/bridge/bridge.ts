// The bridge records the questions that an agent asks through its client's own question tool, and lets people answer
// them in the viewer. One call of such a tool is a dialog, and up to three hooks run for it:
//
// 1. `asking`, before the tool runs, saves the dialog.
// 2. `showing`, while the client shows it, puts its questions in the viewer and hands their answers to the client.
// 3. `answered`, after the tool has returned, records what was answered in the terminal.
//
// Where it is unclear which question an answer belongs to, or who gave it, nothing is recorded. If anything here
// throws, the client's dialog works as it would without idd.
import { host } from "../../host/mod.ts";
import { refuseCredentials } from "../../model/text/credentials.ts";
import { shortId } from "../../model/records/ids.ts";
import { DIGEST_ADVICE, digestText } from "../../memory/search/digest.ts";
import { oneLine } from "../../model/text/text.ts";
import { draftsFrom } from "../../questions/ask/drafts.ts";
import { QuestionnaireReader } from "../../project/find.ts";
import { hold } from "../../questions/ask/hold.ts";
import type { Project } from "../../project/project.ts";
import { Questionnaire } from "../../questions/questionnaire.ts";
import type { HookReply, ToolCall } from "../hooks/hooks.ts";
import { queueInCodex } from "../hooks/codex_queue.ts";
import { wakeOnNews } from "../hooks/waking.ts";
import { sourceOfAnswers } from "./answer_source.ts";
import { type CallIdentity, type Dialog, fingerprintOf } from "./dialogs.ts";
import { describeOutcome } from "./outcomes.ts";
import { quotePrecedingText, readPrecedingText } from "./preceding_text.ts";
import { toQuestionInput } from "./questions.ts";
import { BridgeSession, CHANGED_NOTE, CLOSED_NOTE, type HookInput } from "./session.ts";
import { readCodexReplies } from "./tools/codex.ts";
import type { QuestionTool } from "./tools/question_tool.ts";
import { answerFromViewer } from "./viewer_answers.ts";

export class Bridge {
  readonly #session: BridgeSession;

  constructor(project: Project, hook: HookInput) {
    this.#session = new BridgeSession(project, hook);
  }

  /** Runs before the tool. It uses no network, unless the user is away and the tool cannot wait in `showing`. */
  async asking(call: ToolCall): Promise<HookReply | void> {
    const tool = this.#session.toolNamed(call.name);
    if (tool === undefined) return;
    if (tool.isPlan) await this.#closeEarlierPlans(call);
    if (!this.#session.isOn("bridge") || (tool.isPlan && !this.#session.isOn("bridge-plans"))) return;

    const { project, caller, hook, dialogs } = this.#session;
    const questions = tool.readQuestions(call.input).map(toQuestionInput);
    const { drafts } = await draftsFrom(questions, project, caller);
    refuseCredentials(drafts);
    if (!tool.isPlan) {
      // Once in a session, the call is refused so that the model first sees earlier decisions that may answer it.
      const request = { drafts, sessions: [hook.session], once: true };
      const held = await hold(project, new QuestionnaireReader(project), caller, request);
      if (held !== undefined) return { refusal: `${digestText(held)}\n${DIGEST_ADVICE}` };
    }

    const { subagent, fingerprint } = this.#identify(tool, call);
    const quotation = await this.#quotePrecedingText(tool, call);
    const token = host.randomHex(8);
    const dialog: Dialog = {
      name: call.id ?? host.sha256(JSON.stringify({ subagent, fingerprint, quotation })),
      tool: call.name,
      subagent,
      fingerprint,
      input: tool.wasEdited && call.input,
      questions: questions.map((question, index) => ({
        ...question,
        body: [question.body, quotation].filter(Boolean).join("\n\n"),
        // No agent may report an answer to a question whose key starts with `approve-plan/`.
        key: `${tool.isPlan ? "approve-plan/" : "dialog "}${token} ${index}`,
      })),
      outlivesTurn: tool.mode === "async",
    };
    const repeated = dialogs.get(dialog.name);
    if (repeated?.outlivesTurn === false) await this.#session.close(repeated, CLOSED_NOTE);
    dialogs.save(dialog);
    if (tool.mode === "modal" && this.#session.isOn("away")) {
      return answerFromViewer(this.#session, tool, call, dialog);
    }
  }

  /** Runs while the client shows the dialog. */
  async showing(call: ToolCall): Promise<HookReply | void> {
    const tool = this.#session.toolNamed(call.name);
    if (tool === undefined) return;
    const identity = this.#identify(tool, call);
    const dialog = this.#session.dialogs.find(
      identity,
      ({ wasShown, hasReturned }) => !wasShown && !hasReturned,
    );
    if (dialog === undefined || dialog.hasReturned) return;
    if (hasChanged(tool, dialog, identity)) return this.#session.close(dialog, CHANGED_NOTE);
    if (tool.canSkipUser) this.#session.dialogs.save({ ...dialog, wasShown: true });
    if (tool.mode === "live") return answerFromViewer(this.#session, tool, call, dialog);

    const { project, caller, hook } = this.#session;
    await new Questionnaire(() => Promise.resolve(project), caller).askMany(dialog.questions);
    // The turn may have ended before the questions existed, and then no other hook is waiting to wake the agent.
    const { session } = hook;
    const deliver = (news: string) => queueInCodex(session, news);
    await wakeOnNews(project, { ...caller, progress() {} }, session, { deliver });
  }

  /** Runs after the tool has returned, whether the answers came from the terminal or from the viewer. */
  async answered(call: ToolCall): Promise<HookReply | void> {
    const tool = this.#session.toolNamed(call.name);
    if (tool === undefined) return;
    const identity = this.#identify(tool, call);
    const dialog = this.#session.dialogs.find(identity, ({ hasReturned }) => !hasReturned);
    if (dialog === undefined) return;
    if (hasChanged(tool, dialog, identity, call.response)) return this.#session.close(dialog, CHANGED_NOTE);
    if (tool.hasTimedOut?.(call)) return this.#session.keepOpen(dialog);
    const answers = tool.readAnswers?.(call);
    const wasSkipped = tool.canSkipUser && !dialog.wasShown;
    if (answers?.length !== dialog.questions.length || wasSkipped || !this.#session.isOn("bridge")) {
      return this.#session.close(dialog, CLOSED_NOTE);
    }

    this.#session.dialogs.save({ ...dialog, hasReturned: true });
    try {
      const source = sourceOfAnswers(dialog, answers);
      if (source === "terminal") {
        await this.#session.record((recorder) => recorder.recordAnswers(dialog.questions, answers));
      } else if (source === "unknown") {
        await this.#session.record(async (recorder) => recorder.markUnseen(await recorder.reportsOf(dialog)));
      } else {
        const [report] = await this.#session.markDeliveredDone(dialog);
        // The approval of a plan cannot carry who gave it or their note, so they are added here.
        if (tool.isPlan && report !== undefined) return { context: describeOutcome(report).note };
      }
    } finally {
      this.#session.dialogs.remove(dialog);
    }
  }

  /** Runs for each prompt, which may carry answers from Codex's form. Returns a reminder for the model, if any. */
  async prompted(prompt: string): Promise<string | undefined> {
    // A modal dialog has surely ended by now. A live one may still be open, as a prompt can be sent during a turn.
    for (const dialog of this.#dialogsOfThisTurn()) {
      if (this.#session.toolNamed(dialog.tool)?.mode === "modal") {
        await this.#session.close(dialog, CLOSED_NOTE);
      }
    }
    const replies = this.#session.isOn("bridge") ? readCodexReplies(prompt) : [];
    if (replies.length === 0) return this.#remindOfOpenQuestions();
    await this.#session.record(async (recorder) => {
      for (const { callId, questionIndex, text } of replies) {
        const question = this.#session.dialogs.get(callId)?.questions[questionIndex];
        if (question !== undefined) await recorder.recordAnswers([question], [{ items: [text] }]);
      }
    });
  }

  /** Runs between turns, when no dialog can be on screen, and closes those whose end no hook has reported. */
  async closeLeftovers({ turnHasEnded = false } = {}): Promise<void> {
    for (const dialog of this.#dialogsOfThisTurn()) {
      if (turnHasEnded && dialog.hasReturned) await this.#session.markDeliveredDone(dialog);
      await this.#session.close(dialog, CLOSED_NOTE);
    }
  }

  #dialogsOfThisTurn(): Dialog[] {
    return this.#session.dialogs.list().filter(({ outlivesTurn }) => !outlivesTurn);
  }

  #identify(tool: QuestionTool, call: ToolCall): CallIdentity {
    const hasQuestions = (tool.isPlan ? "plan" : "questions") in call.input;
    const fingerprint = hasQuestions ? fingerprintOf(tool.readQuestions(call.input)) : undefined;
    return { id: call.id, tool: call.name, subagent: this.#session.hook.subagent || undefined, fingerprint };
  }

  async #quotePrecedingText({ readTranscript }: QuestionTool, call: ToolCall): Promise<string> {
    if (!this.#session.isOn("bridge-context")) return "";
    const { transcript } = this.#session.hook;
    const text = readTranscript && transcript
      ? await readPrecedingText(transcript, readTranscript, call)
      : call.precedingText;
    return quotePrecedingText(text ?? "");
  }

  /** The user may answer an open question in their own words, in any prompt, so the model is reminded of them. */
  #remindOfOpenQuestions(): Promise<string | undefined> {
    return this.#session.record(async (recorder) => {
      const lines: string[] = [];
      for (const dialog of this.#session.dialogs.list().filter(({ outlivesTurn }) => outlivesTurn)) {
        const reports = await recorder.reportsOf(dialog);
        const open = reports.filter(({ state }) => state === "open");
        if (reports.length > 0 && open.length === 0) this.#session.dialogs.remove(dialog);
        lines.push(...open.map(({ id, title }) => `- ${shortId(id)} ${oneLine(title)}`));
      }
      const heading =
        "These questions of yours are still open in idd. If this message settles one, `withdraw` it.";
      return lines.length === 0 ? undefined : [heading, ...lines].join("\n");
    });
  }

  /** An agent has one plan at a time, and no hook runs when a plan is sent back in the terminal. */
  async #closeEarlierPlans(call: ToolCall): Promise<void> {
    for (const dialog of this.#dialogsOfThisTurn()) {
      const isSameAgent = dialog.subagent === (this.#session.hook.subagent || undefined);
      if (dialog.tool === call.name && isSameAgent) await this.#session.close(dialog, CLOSED_NOTE);
    }
  }
}

/** Whether the call no longer asks what the dialog recorded, because another hook or the user has edited it. */
function hasChanged(tool: QuestionTool, dialog: Dialog, call: CallIdentity, response?: unknown): boolean {
  if (call.fingerprint !== undefined && call.fingerprint !== dialog.fingerprint) return true;
  return dialog.input !== undefined && tool.wasEdited?.(dialog.input, response) === true;
}
