// The bridge: a question that an agent asks through its client's own tool reaches the viewer, and is remembered.
// Whatever throws here leaves the client's dialog as it would be without idd.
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
import { type Dialog, Dialogs } from "./dialogs.ts";
import { codexRepliesIn, deliveryOf, type QuestionTool, questionTool } from "./question_tools.ts";
import { Recording } from "./recording.ts";
import { answersFromInbox } from "./waiting.ts";
import { spokenOf } from "./wording.ts";

const CLOSED = "Closed in the terminal.";

export class Bridge {
  readonly #project: Project;
  readonly #caller: Caller;
  readonly #client: HookClient;
  readonly #session: string;
  readonly #agents: Agents;
  readonly #dialogs: Dialogs;

  constructor(
    project: Project,
    { client, session, caller }: { client: HookClient; session: string; caller: Caller },
  ) {
    this.#project = project;
    this.#client = client;
    this.#session = session;
    this.#caller = { ...caller, session, client: { session, tool: AGENT_TITLES[client] } };
    this.#agents = agentsOf(project, caller);
    this.#dialogs = new Dialogs(this.#agents, session);
  }

  /** Before the tool runs. It uses no network, unless the person is away and this is where the wait happens. */
  async asking(call: ToolCall): Promise<HookReply | void> {
    const tool = questionTool(this.#client, call.name);
    const project = this.#project;
    const caller = this.#caller;
    if (tool === undefined) return;
    const name = tool.nameOf(call);
    const earlier = this.#dialogs.get(name);
    if (earlier?.outlivesTurn === false) await this.#close(earlier, CLOSED);
    if (!this.#isOn("bridge") || (tool.isPlan && !this.#isOn("bridge-plans"))) return;

    const token = host.randomHex(8);
    const questions = tool.questions(call.input).map((each, index) => ({
      ...each,
      key: `dialog ${token} ${index}`,
    }));
    const { drafts } = await draftsFrom(questions, project, caller);
    refuseCredentials(drafts);
    const holding = { drafts, sessions: [this.#session], once: true };
    const held = tool.isPlan ? undefined : await hold(project, new Reading(project), caller, holding);
    if (held !== undefined) return { refusal: `${digestText(held.earlier)}\n${DIGEST_ADVICE}` };

    const dialog = { name, tool: call.name, questions, outlivesTurn: tool.mode === "async" };
    this.#dialogs.save(dialog);
    if (tool.mode === "modal" && this.#isOn("away")) return this.#answerFromInbox(tool, call, dialog);
  }

  /** While the client shows the questions. */
  async showing(call: ToolCall): Promise<HookReply | void> {
    const { tool, dialog } = this.#find(call) ?? {};
    if (tool === undefined || dialog === undefined || dialog.hasReturned) return;
    if (tool.mayPassUnasked) this.#dialogs.save({ ...dialog, wasShown: true });
    if (tool.mode === "live") return this.#answerFromInbox(tool, call, dialog);
    await new Questionnaire(() => Promise.resolve(this.#project), this.#caller).askMany(dialog.questions);
    // The turn may have ended before there was a question for its waker to wait for.
    const deliver = (news: string) => queueInCodex(this.#session, news);
    await wakeOnNews(this.#project, { ...this.#caller, progress() {} }, this.#session, { deliver });
  }

  /** After the tool has returned, with the terminal's answers or the viewer's. */
  async answered(call: ToolCall): Promise<HookReply | void> {
    const found = this.#find(call);
    if (found === undefined) return;
    if (found.tool.hasTimedOut?.(call)) return this.#leaveOpen(found.dialog);
    const { tool, dialog } = found;
    const answers = tool.answers(call);
    const isUnanswered = (tool.mayPassUnasked && !dialog.wasShown) ||
      answers.every((answer) => answer === null);
    if (isUnanswered || !this.#isOn("bridge")) return this.#close(dialog, CLOSED);
    this.#dialogs.save({ ...dialog, hasReturned: true });
    try {
      if (JSON.stringify(answers) !== JSON.stringify(dialog.delivered)) {
        return await this.#record((recording) => recording.answer(dialog.questions, answers));
      }
      const [report] = await this.#finishDelivered(dialog);
      // An approval has no room for who gave it, nor for their note.
      if (tool.isPlan && report) return { context: spokenOf(report).note };
    } finally {
      this.#dialogs.remove(dialog);
    }
  }

  /** A prompt may hold answers, or be one in the person's own words. Gives what the model should know of that. */
  async prompted(prompt: string): Promise<string | undefined> {
    // Only a modal dialog has surely ended by now. A live one may be up, as a prompt can be sent during a turn.
    for (const dialog of this.#leftovers()) {
      if (questionTool(this.#client, dialog.tool)?.mode === "modal") await this.#close(dialog, CLOSED);
    }
    const replies = this.#isOn("bridge") ? codexRepliesIn(prompt) : [];
    return await this.#record(async (recording) => {
      for (const { name, index, words } of replies) {
        const question = this.#dialogs.get(name)?.questions[index];
        if (question !== undefined) await recording.answer([question], [{ words }]);
      }
      if (replies.length > 0) return undefined;
      const lines: string[] = [];
      for (const dialog of this.#dialogs.list().filter(({ outlivesTurn }) => outlivesTurn)) {
        const reports = await recording.reportsOf(dialog);
        const open = reports.filter(({ state }) => state === "open");
        if (reports.length > 0 && open.length === 0) this.#dialogs.remove(dialog);
        lines.push(...open.map(({ id, title }) => `- ${shortId(id)} ${oneLine(title)}`));
      }
      const heading =
        "These questions of yours are still open in idd. If this message settles one, `withdraw` it.";
      return lines.length === 0 ? undefined : [heading, ...lines].join("\n");
    });
  }

  /** Between turns no dialog is up, though no hook may have told of its end. */
  async closeLeftovers({ turnHasEnded = false } = {}): Promise<void> {
    for (const dialog of this.#leftovers()) {
      if (turnHasEnded && dialog.hasReturned) await this.#finishDelivered(dialog);
      await this.#close(dialog, CLOSED);
    }
  }

  #leftovers(): Dialog[] {
    return this.#dialogs.list().filter(({ outlivesTurn }) => !outlivesTurn);
  }

  #isOn(name: SwitchName): boolean {
    return settingsOf(this.#project)[name] === "on";
  }

  #find(call: ToolCall): { tool: QuestionTool; dialog: Dialog } | undefined {
    const tool = questionTool(this.#client, call.name);
    const dialog = tool && this.#dialogs.get(tool.nameOf(call));
    return dialog && { tool, dialog };
  }

  #record<T>(work: (recording: Recording) => Promise<T>): Promise<T> {
    return Recording.of(this.#project, this.#caller, work);
  }

  /** For a dialog that has ended without giving the model an answer. */
  #close(dialog: Dialog, note: string): Promise<void> {
    return this.#record(async (recording) => {
      const answered = (await recording.reportsOf(dialog)).filter(({ answer }) => answer !== undefined);
      // An approval that came too late is no work for an agent.
      if (questionTool(this.#client, dialog.tool)?.isPlan) await recording.finish(answered);
      else recording.leaveAsNews(answered);
      this.#dialogs.remove(dialog);
      await recording.withdrawOpen(dialog, note);
    });
  }

  /** An answer that has been corrected since is still work for the agent. */
  #finishDelivered(dialog: Dialog): Promise<QuestionReport[]> {
    return this.#record(async (recording) => {
      const reports = await recording.reportsOf(dialog);
      const delivered = reports.filter((report) => this.#agents.wasShown(this.#session, outcomeKey(report)));
      await recording.finish(delivered);
      return delivered;
    });
  }

  /** The dialog is gone, and its questions go on as any that the agent has asked through idd. */
  #leaveOpen(dialog: Dialog): void {
    this.#dialogs.save({ ...dialog, hasReturned: true, outlivesTurn: true });
  }

  async #deliver(
    tool: QuestionTool,
    call: ToolCall,
    dialog: Dialog,
    reports: QuestionReport[],
  ): Promise<HookReply | void> {
    // Nobody has approved a plan that was replaced, or sent it back, so it is left to the terminal.
    if (tool.isPlan && reports[0]!.state === "superseded") return this.#dialogs.remove(dialog);
    const reply = deliveryOf(tool, call.input, reports);
    if (reply.toolInput !== undefined) {
      // Only the hook that follows the tool knows that the terminal was not a moment faster.
      const delivered = tool.answers({ ...call, response: reply.toolInput });
      this.#dialogs.save({ ...dialog, wasShown: true, delivered });
      return reply;
    }
    if (tool.isPlan) {
      await this.#record((recording) => recording.finish(reports));
      await this.#close(dialog, "The agent is to propose it again.");
    } else if (reports.some(({ state }) => state === "open")) this.#leaveOpen(dialog);
    // Gemini CLI drops the reply if the person has pressed Esc, and tells no hook. Its turn then has no end.
    else this.#dialogs.save({ ...dialog, hasReturned: true });
    return reply;
  }

  async #answerFromInbox(tool: QuestionTool, call: ToolCall, dialog: Dialog): Promise<HookReply | void> {
    const hasEnded = endWatch(this.#agents, this.#session);
    const isBack = () => tool.mode === "modal" && !this.#isOn("away");
    const isOver = () => {
      const current = this.#dialogs.current(dialog);
      return !current || current.hasReturned || tool.isOutdated?.(call.input) || isBack() || hasEnded();
    };
    // The client may kill this process soon after asking it to stop, so the questions are withdrawn at once.
    let closing: Promise<void> | undefined;
    const { signal } = this.#caller;
    const onAbort = () => closing = this.#close(dialog, CLOSED).catch(() => {});
    signal.addEventListener("abort", onAbort);
    const reports = await answersFromInbox(this.#project, this.#caller, dialog, isOver);
    signal.removeEventListener("abort", onAbort);
    await closing;

    if (reports !== undefined && !isOver()) return this.#deliver(tool, call, dialog, reports);
    if (this.#dialogs.current(dialog)?.hasReturned) {
      return this.#record((recording) => Promise.resolve(recording.leaveAsNews(reports ?? [])));
    }
    // The questions of a client that was killed stay open, and the next agent on its branch gets the answers.
    if (hasEnded() && !tool.isPlan) return this.#leaveOpen(dialog);
    // The terminal's dialog comes up now, and its answer is recorded.
    if (isBack() && !signal.aborted) return;
    await this.#close(dialog, tool.isOutdated?.(call.input) ? "The plan has changed." : CLOSED);
  }
}
