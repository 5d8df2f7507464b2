// Recording how a dialog ended. The agent is waiting meanwhile, so another process publishes.
import { CommandError } from "../../errors.ts";
import { outcomeKey } from "../../model/offers.ts";
import type { QuestionReport } from "../../model/report.ts";
import type { Verdict } from "../../model/types.ts";
import { ask } from "../../service/ask.ts";
import { draftsFrom } from "../../service/drafts.ts";
import { agentsOf } from "../../service/offers.ts";
import type { Caller, Project } from "../../service/project.ts";
import { carryOnInBackground } from "../../service/publish.ts";
import { Questionnaire } from "../../service/questionnaire.ts";
import type { Dialog, Spoken } from "./dialogs.ts";
import { verdictFrom } from "./wording.ts";

export class Recording {
  readonly #project: Project;
  readonly #caller: Caller;
  readonly #session: string;
  readonly #questions: Questionnaire;
  #hasRecorded = false;

  /** `work` runs to its end, also in a hook that the client has asked to stop. */
  static async of<T>(
    project: Project,
    caller: Caller,
    work: (recording: Recording) => Promise<T>,
  ): Promise<T> {
    const recording = new Recording(project, caller);
    try {
      return await work(recording);
    } finally {
      if (recording.#hasRecorded && await project.store.remote()) carryOnInBackground(project.store);
    }
  }

  private constructor(project: Project, caller: Caller) {
    this.#project = project;
    this.#caller = { ...caller, signal: new AbortController().signal, isOffline: true };
    this.#session = caller.client!.session;
    this.#questions = new Questionnaire(() => Promise.resolve(project), this.#caller);
  }

  /** The question or its latest correction. Undefined once it is replaced, as the replacement is not the dialog's. */
  async #reportOf({ key }: { key: string }): Promise<QuestionReport | undefined> {
    const report = await this.#questions.byKey(key);
    return report?.key === key ? report : undefined;
  }

  /** Those that have been recorded and not replaced, as they stand. */
  async reportsOf({ questions }: Dialog): Promise<QuestionReport[]> {
    const reports = await Promise.all(questions.map((question) => this.#reportOf(question)));
    return reports.filter((report) => report !== undefined);
  }

  async withdrawOpen(dialog: Dialog, note: string): Promise<void> {
    for (const report of await this.reportsOf(dialog)) await this.#withdraw(report, note);
  }

  /** The model has been given these outcomes, so they need no agent to take them. */
  async finish(reports: readonly QuestionReport[]): Promise<void> {
    const ids = reports.filter(({ state }) => state !== "conflict").map(({ id }) => id);
    for (const { id, kind, owner, dismisses = id } of await this.#questions.inbox()) {
      if (kind === "conflict" || owner !== null || !ids.includes(dismisses)) continue;
      this.#hasRecorded = true;
      await this.#questions.done(id);
    }
  }

  /** The model has not been given these, so they are news for it. */
  leaveAsNews(reports: readonly QuestionReport[]): void {
    agentsOf(this.#project, this.#caller).unmarkShown(this.#session, reports.map(outcomeKey));
  }

  /** Records what a person answered in the terminal. A question that was skipped there is withdrawn. */
  async answer(questions: Dialog["questions"], answers: readonly (Spoken | null)[]): Promise<void> {
    const project = this.#project;
    const caller = this.#caller;
    const session = this.#session;
    this.#hasRecorded = true;
    const { drafts } = await draftsFrom(questions, project, caller);
    const asked = await ask(project, caller, drafts, { session });
    // No waker must take the model's own answer for news.
    const stopWaiting = agentsOf(project, caller).startWaiting(session, asked.map(({ id }) => id));
    try {
      for (const [index, question] of questions.entries()) {
        const report = await this.#reportOf(question);
        if (report === undefined) continue;
        const verdict = answers[index] && verdictFrom(report, answers[index]);
        if (verdict) await this.#reply(report, verdict);
        else await this.#withdraw(report, "Skipped in the terminal.");
      }
    } finally {
      stopWaiting();
    }
  }

  async #reply(report: QuestionReport, verdict: Verdict): Promise<void> {
    const { id, answer } = report;
    if (answer?.choice === verdict.choice && answer.value === verdict.value && verdict.note === "") {
      return answer.note === "" ? this.finish([report]) : this.leaveAsNews([report]);
    }
    try {
      // This answers a dismissed question too, and becomes a conflict with an answer that came first.
      const replied = await this.#questions.reply({ id, ...verdict, change: true, saw: [] });
      if (replied.accepted) await this.finish([replied]);
      else this.leaveAsNews([replied]);
    } catch (error) {
      if (!(error instanceof CommandError)) throw error;
      await this.#withdraw(report, "Answered in the terminal, with a text that idd does not store.");
    }
  }

  async #withdraw({ id, state }: QuestionReport, note: string): Promise<void> {
    if (state !== "open") return;
    this.#hasRecorded = true;
    await this.#questions.withdraw(id, { note });
  }
}
