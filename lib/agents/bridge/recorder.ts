// Records how a dialog ended: the terminal's answers, withdrawals, and which answers the model has already received.
// The agent is blocked while a hook runs, so nothing here uses the network, and a background process publishes.
import { CommandError } from "../../errors.ts";
import { outcomeKey } from "../../model/operations/offers.ts";
import type { QuestionReport } from "../../model/records/report.ts";
import type { Verdict } from "../../model/records/types.ts";
import { Wait } from "../../presence/wait.ts";
import { ask } from "../../questions/ask/ask.ts";
import { agentsOf } from "../../questions/offers.ts";
import type { Caller } from "../../project/caller.ts";
import type { Project } from "../../project/project.ts";
import { startBackgroundSync } from "../../sync/publish.ts";
import { Questionnaire } from "../../questions/questionnaire.ts";
import type { Dialog, DialogQuestion } from "./dialogs.ts";
import { type TerminalAnswer, toVerdict } from "./terminal_answers.ts";
import { LOCAL_PERSON } from "../../project/actor.ts";
import { reply } from "../../questions/reply.ts";

export class Recorder {
  readonly #project: Project;
  readonly #caller: Caller;
  readonly #session: string;
  readonly #questionnaire: Questionnaire;
  #needsPublishing = false;

  /** Runs `work` to its end, even in a hook that the client has asked to stop, and then starts publishing. */
  static async run<T>(
    project: Project,
    caller: Caller,
    work: (recorder: Recorder) => T | Promise<T>,
  ): Promise<T> {
    const recorder = new Recorder(project, caller);
    try {
      return await work(recorder);
    } finally {
      if (recorder.#needsPublishing && await project.store.remote()) startBackgroundSync(project.store);
    }
  }

  private constructor(project: Project, caller: Caller) {
    this.#project = project;
    this.#caller = { ...caller, signal: new AbortController().signal, isOffline: true };
    this.#session = caller.client!.session;
    this.#questionnaire = new Questionnaire(() => Promise.resolve(project), this.#caller);
  }

  /** The current state of the dialog's questions, leaving out those that are not recorded or have been replaced. */
  async reportsOf({ questions }: Dialog): Promise<QuestionReport[]> {
    const reports = await Promise.all(questions.map((question) => this.#reportOf(question)));
    return reports.filter((report) => report !== undefined);
  }

  async withdrawOpenQuestions(dialog: Dialog, note: string): Promise<void> {
    for (const report of await this.reportsOf(dialog)) await this.#withdrawIfOpen(report, note);
  }

  /** Takes these outcomes out of the inbox. The model has received them, so no agent needs to act on them. */
  async markDone(reports: readonly QuestionReport[]): Promise<void> {
    const questionIds = reports.filter(({ state }) => state !== "conflict").map(({ id }) => id);
    for (const item of await this.#questionnaire.inbox()) {
      const isUnclaimed = item.kind !== "conflict" && item.owner === null;
      if (!isUnclaimed || !questionIds.includes(item.dismisses ?? item.id)) continue;
      this.#needsPublishing = true;
      await this.#questionnaire.done(item.id);
    }
  }

  /** Notes that the model has not received these outcomes, so that a later hook tells it of them. */
  markUnseen(reports: readonly QuestionReport[]): Promise<void> {
    return agentsOf(this.#project, this.#caller).shownTo(this.#session).remove(reports.map(outcomeKey));
  }

  /** Records the questions, if they are new, and the terminal's answers. A question with no clear answer is withdrawn. */
  async recordAnswers(
    questions: readonly DialogQuestion[],
    answers: readonly TerminalAnswer[],
  ): Promise<void> {
    this.#needsPublishing = true;
    const asked = await ask(this.#project, this.#caller, questions, {
      session: this.#session,
      isSilent: true,
    });
    // While the session counts as waiting for them, no other hook wakes it with answers that it already has.
    const wait = new Wait(this.#project, this.#session);
    wait.deliverTo(this.#session, asked.map(({ id }) => id));
    try {
      for (const [index, question] of questions.entries()) {
        const report = await this.#reportOf(question);
        if (report === undefined) continue;
        const verdict = toVerdict(report, answers[index]!);
        if (verdict !== undefined) await this.#reply(report, verdict);
        else {await this.#withdrawIfOpen(
            report,
            "Skipped in the terminal, or answered there in a way that is unclear.",
          );}
      }
    } finally {
      await wait.end();
    }
  }

  /** The question, or its latest correction. Returns undefined if another question has replaced it. */
  async #reportOf({ key }: DialogQuestion): Promise<QuestionReport | undefined> {
    const report = await this.#questionnaire.byKey(key);
    return report?.key === key ? report : undefined;
  }

  async #reply(report: QuestionReport, verdict: Verdict): Promise<void> {
    const earlier = report.answer;
    if (earlier?.choice === verdict.choice && earlier.value === verdict.value && verdict.note === "") {
      // The viewer gave the same answer first. If it came with a note, the model has yet to see that.
      return earlier.note === "" ? this.markDone([report]) : this.markUnseen([report]);
    }
    try {
      // The hook runs for the agent, but it was the person at the terminal who answered.
      const person = { ...this.#caller, actor: LOCAL_PERSON };
      // With these options the reply also answers a withdrawn question, and conflicts with an earlier answer.
      const replied = await reply(this.#project, person, {
        id: report.id,
        ...verdict,
        change: true,
        saw: [],
      });
      if (replied.accepted) await this.markDone([replied]);
      else await this.markUnseen([replied]);
    } catch (error) {
      if (!(error instanceof CommandError)) throw error;
      await this.#withdrawIfOpen(report, "Answered in the terminal, with a text that idd does not store.");
    }
  }

  async #withdrawIfOpen({ id, state }: QuestionReport, note: string): Promise<void> {
    if (state !== "open") return;
    this.#needsPublishing = true;
    await this.#questionnaire.withdraw(id, { note });
  }
}
