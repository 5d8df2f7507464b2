// What each of the bridge's hooks works with: one agent's session, its saved dialogs, and the ways to end a dialog.
import { outcomeKey } from "../../model/operations/offers.ts";
import type { QuestionReport } from "../../model/records/report.ts";
import type { Agents } from "../../presence/agents.ts";
import { settingsOf, type SwitchName } from "../../project/clone_settings.ts";
import { agentsOf } from "../../questions/offers.ts";
import type { Caller } from "../../project/caller.ts";
import type { Project } from "../../project/project.ts";
import type { HookClient } from "../hooks/hooks.ts";
import { AGENT_TITLES } from "../names.ts";
import { type Dialog, Dialogs } from "./dialogs.ts";
import { Recorder } from "./recorder.ts";
import { findQuestionTool } from "./tools/mod.ts";
import type { QuestionTool } from "./tools/question_tool.ts";

/** The notes with which a dialog's questions are withdrawn. */
export const CLOSED_NOTE = "Closed in the terminal.";
export const CHANGED_NOTE = "It was changed after it was asked.";

/** What the client has told the running hook. */
export interface HookInput {
  client: HookClient;
  session: string;
  caller: Caller;
  subagent?: string;
  /** The path of the session's transcript. */
  transcript?: string;
}

export class BridgeSession {
  readonly project: Project;
  readonly hook: HookInput;
  readonly caller: Caller;
  readonly agents: Agents;
  readonly dialogs: Dialogs;

  constructor(project: Project, hook: HookInput) {
    const { client, session, caller } = hook;
    this.project = project;
    this.hook = hook;
    this.caller = { ...caller, session, client: { session, tool: AGENT_TITLES[client] } };
    this.agents = agentsOf(project, caller);
    this.dialogs = new Dialogs(this.agents, session);
  }

  toolNamed(name: string): QuestionTool | undefined {
    return findQuestionTool(this.hook.client, name);
  }

  isOn(name: SwitchName): boolean {
    return settingsOf(this.project)[name] === "on";
  }

  record<T>(work: (recorder: Recorder) => T | Promise<T>): Promise<T> {
    return Recorder.run(this.project, this.caller, work);
  }

  /** Ends a dialog that gave the model no answer from idd, and withdraws its open questions with this note. */
  close(dialog: Dialog, note: string): Promise<void> {
    return this.record(async (recorder) => {
      const answered = (await recorder.reportsOf(dialog)).filter(({ answer }) => answer !== undefined);
      // The model should still hear of a late answer, but must not act on a late approval of a plan.
      if (this.toolNamed(dialog.tool)?.isPlan) await recorder.markDone(answered);
      else await recorder.markUnseen(answered);
      this.dialogs.remove(dialog);
      await recorder.withdrawOpenQuestions(dialog, note);
    });
  }

  /** Ends a dialog and keeps its questions open, like any that the agent has asked through idd. */
  keepOpen(dialog: Dialog): void {
    this.dialogs.save({ ...dialog, hasReturned: true, outlivesTurn: true });
  }

  /** Marks the delivered outcomes as done, and returns them. An answer that was corrected since stays in the inbox. */
  markDeliveredDone(dialog: Dialog): Promise<QuestionReport[]> {
    return this.record(async (recorder) => {
      const reports = await recorder.reportsOf(dialog);
      const shown = this.agents.shownTo(this.hook.session);
      const delivered = reports.filter((report) => shown.has(outcomeKey(report)));
      await recorder.markDone(delivered);
      return delivered;
    });
  }
}
