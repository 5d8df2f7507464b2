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
import { refuseCredentials } from "../../model/credentials.ts";
import { shortId } from "../../model/ids.ts";
import { DIGEST_ADVICE, digestText } from "../../model/memory/digest.ts";
import { outcomeKey } from "../../model/offers.ts";
import type { QuestionReport } from "../../model/report.ts";
import { oneLine } from "../../model/text.ts";
import type { Agents } from "../../service/agents.ts";
import type { SwitchName } from "../../service/clone_settings.ts";
import { draftsFrom } from "../../service/drafts.ts";
import { Reading } from "../../service/find.ts";
import { settingsOf } from "../../service/links.ts";
import { hold } from "../../service/memory/recall.ts";
import { agentsOf } from "../../service/offers.ts";
import type { Caller, Project } from "../../service/project.ts";
import { Questionnaire } from "../../service/questionnaire.ts";
import type { HookClient, HookReply, ToolCall } from "../hooks.ts";
import { AGENT_TITLES } from "../names.ts";
import { endWatch, queueInCodex, wakeOnNews } from "../waking.ts";
import { sourceOfAnswers } from "./answer_source.ts";
import { type CallIdentity, type Dialog, Dialogs, fingerprintOf } from "./dialogs.ts";
import { describeOutcome, outcomesText } from "./outcomes.ts";
import { quotePrecedingText, readPrecedingText } from "./preceding_text.ts";
import { toQuestionInput } from "./questions.ts";
import { Recorder } from "./recorder.ts";
import { readCodexReplies } from "./tools/codex.ts";
import { findQuestionTool } from "./tools/mod.ts";
import type { QuestionTool } from "./tools/question_tool.ts";
import { waitForViewer } from "./viewer_wait.ts";

/** The notes with which a dialog's questions are withdrawn. */
const CLOSED_NOTE = "Closed in the terminal.";
const CHANGED_NOTE = "It was changed after it was asked.";

/** What the client has told the running hook. */
interface HookInput {
  client: HookClient;
  session: string;
  caller: Caller;
  subagent?: string;
  /** The path of the session's transcript. */
  transcript?: string;
}

export class Bridge {
  readonly #project: Project;
  readonly #hook: HookInput;
  readonly #caller: Caller;
  readonly #agents: Agents;
  readonly #dialogs: Dialogs;

  constructor(project: Project, hook: HookInput) {
    const { client, session, caller } = hook;
    this.#project = project;
    this.#hook = hook;
    this.#caller = { ...caller, session, client: { session, tool: AGENT_TITLES[client] } };
    this.#agents = agentsOf(project, caller);
    this.#dialogs = new Dialogs(this.#agents, session);
  }

  /** Runs before the tool. It uses no network, unless the user is away and the tool cannot wait in `showing`. */
  async asking(call: ToolCall): Promise<HookReply | void> {
    const tool = this.#toolNamed(call.name);
    if (tool === undefined) return;
    if (tool.isPlan) await this.#closeEarlierPlans(call);
    if (!this.#isOn("bridge") || (tool.isPlan && !this.#isOn("bridge-plans"))) return;

    const questions = tool.readQuestions(call.input).map(toQuestionInput);
    const { drafts } = await draftsFrom(questions, this.#project, this.#caller);
    refuseCredentials(drafts);
    if (!tool.isPlan) {
      // Once in a session, the call is refused so that the model first sees earlier decisions that may answer it.
      const request = { drafts, sessions: [this.#hook.session], once: true };
      const held = await hold(this.#project, new Reading(this.#project), this.#caller, request);
      if (held !== undefined) return { refusal: `${digestText(held.earlier)}\n${DIGEST_ADVICE}` };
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
        key: `dialog ${token} ${index}`,
      })),
      outlivesTurn: tool.mode === "async",
    };
    const repeated = this.#dialogs.get(dialog.name);
    if (repeated?.outlivesTurn === false) await this.#close(repeated, CLOSED_NOTE);
    this.#dialogs.save(dialog);
    if (tool.mode === "modal" && this.#isOn("away")) return this.#answerFromViewer(tool, call, dialog);
  }

  /** Runs while the client shows the dialog. */
  async showing(call: ToolCall): Promise<HookReply | void> {
    const tool = this.#toolNamed(call.name);
    if (tool === undefined) return;
    const identity = this.#identify(tool, call);
    const dialog = this.#dialogs.find(identity, ({ wasShown, hasReturned }) => !wasShown && !hasReturned);
    if (dialog === undefined || dialog.hasReturned) return;
    if (hasChanged(tool, dialog, identity)) return this.#close(dialog, CHANGED_NOTE);
    if (tool.canSkipUser) this.#dialogs.save({ ...dialog, wasShown: true });
    if (tool.mode === "live") return this.#answerFromViewer(tool, call, dialog);

    await new Questionnaire(() => Promise.resolve(this.#project), this.#caller).askMany(dialog.questions);
    // The turn may have ended before the questions existed, and then no other hook is waiting to wake the agent.
    const { session } = this.#hook;
    const deliver = (news: string) => queueInCodex(session, news);
    await wakeOnNews(this.#project, { ...this.#caller, progress() {} }, session, { deliver });
  }

  /** Runs after the tool has returned, whether the answers came from the terminal or from the viewer. */
  async answered(call: ToolCall): Promise<HookReply | void> {
    const tool = this.#toolNamed(call.name);
    if (tool === undefined) return;
    const identity = this.#identify(tool, call);
    const dialog = this.#dialogs.find(identity, ({ hasReturned }) => !hasReturned);
    if (dialog === undefined) return;
    if (hasChanged(tool, dialog, identity, call.response)) return this.#close(dialog, CHANGED_NOTE);
    if (tool.hasTimedOut?.(call)) return this.#keepOpen(dialog);
    const answers = tool.readAnswers?.(call);
    const wasSkipped = tool.canSkipUser && !dialog.wasShown;
    if (answers?.length !== dialog.questions.length || wasSkipped || !this.#isOn("bridge")) {
      return this.#close(dialog, CLOSED_NOTE);
    }

    this.#dialogs.save({ ...dialog, hasReturned: true });
    try {
      const source = sourceOfAnswers(dialog, answers);
      if (source === "terminal") {
        await this.#record((recorder) => recorder.recordAnswers(dialog.questions, answers));
      } else if (source === "unknown") {
        await this.#record(async (recorder) => recorder.markUnseen(await recorder.reportsOf(dialog)));
      } else {
        const [report] = await this.#markDeliveredDone(dialog);
        // The approval of a plan cannot carry who gave it or their note, so they are added here.
        if (tool.isPlan && report !== undefined) return { context: describeOutcome(report).note };
      }
    } finally {
      this.#dialogs.remove(dialog);
    }
  }

  /** Runs for each prompt, which may carry answers from Codex's form. Returns a reminder for the model, if any. */
  async prompted(prompt: string): Promise<string | undefined> {
    // A modal dialog has surely ended by now. A live one may still be open, as a prompt can be sent during a turn.
    for (const dialog of this.#dialogsOfThisTurn()) {
      if (this.#toolNamed(dialog.tool)?.mode === "modal") await this.#close(dialog, CLOSED_NOTE);
    }
    const replies = this.#isOn("bridge") ? readCodexReplies(prompt) : [];
    if (replies.length === 0) return this.#remindOfOpenQuestions();
    await this.#record(async (recorder) => {
      for (const { callId, questionIndex, text } of replies) {
        const question = this.#dialogs.get(callId)?.questions[questionIndex];
        if (question !== undefined) await recorder.recordAnswers([question], [{ items: [text] }]);
      }
    });
  }

  /** Runs between turns, when no dialog can be on screen, and closes those whose end no hook has reported. */
  async closeLeftovers({ turnHasEnded = false } = {}): Promise<void> {
    for (const dialog of this.#dialogsOfThisTurn()) {
      if (turnHasEnded && dialog.hasReturned) await this.#markDeliveredDone(dialog);
      await this.#close(dialog, CLOSED_NOTE);
    }
  }

  #toolNamed(name: string): QuestionTool | undefined {
    return findQuestionTool(this.#hook.client, name);
  }

  #isOn(name: SwitchName): boolean {
    return settingsOf(this.#project)[name] === "on";
  }

  #dialogsOfThisTurn(): Dialog[] {
    return this.#dialogs.list().filter(({ outlivesTurn }) => !outlivesTurn);
  }

  #record<T>(work: (recorder: Recorder) => T | Promise<T>): Promise<T> {
    return Recorder.run(this.#project, this.#caller, work);
  }

  #identify(tool: QuestionTool, call: ToolCall): CallIdentity {
    const hasQuestions = (tool.isPlan ? "plan" : "questions") in call.input;
    const fingerprint = hasQuestions ? fingerprintOf(tool.readQuestions(call.input)) : undefined;
    return { id: call.id, tool: call.name, subagent: this.#hook.subagent || undefined, fingerprint };
  }

  async #quotePrecedingText({ readTranscript }: QuestionTool, call: ToolCall): Promise<string> {
    if (!this.#isOn("bridge-context")) return "";
    const { transcript } = this.#hook;
    const text = readTranscript && transcript
      ? await readPrecedingText(transcript, readTranscript, call)
      : call.precedingText;
    return quotePrecedingText(text ?? "");
  }

  /** The user may answer an open question in their own words, in any prompt, so the model is reminded of them. */
  #remindOfOpenQuestions(): Promise<string | undefined> {
    return this.#record(async (recorder) => {
      const lines: string[] = [];
      for (const dialog of this.#dialogs.list().filter(({ outlivesTurn }) => outlivesTurn)) {
        const reports = await recorder.reportsOf(dialog);
        const open = reports.filter(({ state }) => state === "open");
        if (reports.length > 0 && open.length === 0) this.#dialogs.remove(dialog);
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
      const isSameAgent = dialog.subagent === (this.#hook.subagent || undefined);
      if (dialog.tool === call.name && isSameAgent) await this.#close(dialog, CLOSED_NOTE);
    }
  }

  /** Ends a dialog that gave the model no answer from idd, and withdraws its open questions with this note. */
  #close(dialog: Dialog, note: string): Promise<void> {
    return this.#record(async (recorder) => {
      const answered = (await recorder.reportsOf(dialog)).filter(({ answer }) => answer !== undefined);
      // The model should still hear of a late answer, but must not act on a late approval of a plan.
      if (this.#toolNamed(dialog.tool)?.isPlan) await recorder.markDone(answered);
      else recorder.markUnseen(answered);
      this.#dialogs.remove(dialog);
      await recorder.withdrawOpenQuestions(dialog, note);
    });
  }

  /** Ends a dialog and keeps its questions open, like any that the agent has asked through idd. */
  #keepOpen(dialog: Dialog): void {
    this.#dialogs.save({ ...dialog, hasReturned: true, outlivesTurn: true });
  }

  /** Marks the delivered outcomes as done, and returns them. An answer that was corrected since stays in the inbox. */
  #markDeliveredDone(dialog: Dialog): Promise<QuestionReport[]> {
    return this.#record(async (recorder) => {
      const reports = await recorder.reportsOf(dialog);
      const delivered = reports.filter((report) =>
        this.#agents.wasShown(this.#hook.session, outcomeKey(report))
      );
      await recorder.markDone(delivered);
      return delivered;
    });
  }

  /** Waits for the viewer's answers and returns the reply that delivers them, unless the dialog ends in another way. */
  async #answerFromViewer(tool: QuestionTool, call: ToolCall, dialog: Dialog): Promise<HookReply | void> {
    const hasClientEnded = endWatch(this.#agents, this.#hook.session);
    const isUserBack = () => tool.mode === "modal" && !this.#isOn("away");
    const wasEdited = () => tool.wasEdited?.(call.input) ?? false;
    const isOver = () => {
      const current = this.#dialogs.reload(dialog);
      return current === undefined || current.hasReturned || wasEdited() || isUserBack() || hasClientEnded();
    };
    // The client may kill this process soon after asking it to stop, so the questions are withdrawn at once.
    const { signal } = this.#caller;
    let closing: Promise<void> | undefined;
    const closeNow = () => {
      closing = this.#close(dialog, CLOSED_NOTE).catch(() => {});
    };
    signal.addEventListener("abort", closeNow);
    const reports = await waitForViewer(this.#project, this.#caller, dialog, isOver);
    signal.removeEventListener("abort", closeNow);
    await closing;

    if (reports !== undefined && !isOver()) return this.#deliver(tool, call, dialog, reports);
    const wasTerminalFirst = this.#dialogs.reload(dialog)?.hasReturned;
    if (wasTerminalFirst) return this.#record((recorder) => recorder.markUnseen(reports ?? []));
    // If the client was killed, the questions stay open, and the next agent on its branch gets the answers.
    if (hasClientEnded() && !tool.isPlan) return this.#keepOpen(dialog);
    // The client now shows the dialog in the terminal, and `answered` records what the user says there.
    if (isUserBack() && !signal.aborted) return;
    await this.#close(dialog, wasEdited() ? CHANGED_NOTE : CLOSED_NOTE);
  }

  async #deliver(
    tool: QuestionTool,
    call: ToolCall,
    dialog: Dialog,
    reports: QuestionReport[],
  ): Promise<HookReply | void> {
    // A plan whose question was replaced is neither approved nor sent back, so it is left to the terminal.
    if (tool.isPlan && reports[0]!.state === "superseded") return this.#dialogs.remove(dialog);
    const reply = tool.deliver?.(call.input, reports) ?? { refusal: outcomesText(reports) };
    if (reply.toolInput !== undefined) {
      // The terminal may still be a moment faster. `answered` finds out, by comparing the result with this.
      const delivered = tool.readAnswers?.({ ...call, response: reply.toolInput });
      this.#dialogs.save({ ...dialog, wasShown: true, delivered });
    } else if (tool.isPlan) {
      await this.#record((recorder) => recorder.markDone(reports));
      await this.#close(dialog, "The agent will propose the plan again.");
    } else if (reports.some(({ state }) => state === "open")) {
      this.#keepOpen(dialog);
    } else {
      // Gemini CLI drops the reply if the user has pressed Esc, and tells no hook. So the answers are marked as done
      // only when the turn ends normally.
      this.#dialogs.save({ ...dialog, hasReturned: true });
    }
    return reply;
  }
}

/** Whether the call no longer asks what the dialog recorded, because another hook or the user has edited it. */
function hasChanged(tool: QuestionTool, dialog: Dialog, call: CallIdentity, response?: unknown): boolean {
  if (call.fingerprint !== undefined && call.fingerprint !== dialog.fingerprint) return true;
  return dialog.input !== undefined && tool.wasEdited?.(dialog.input, response) === true;
}
